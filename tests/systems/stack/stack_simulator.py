"""Fights a battle by rolling every die, unit by unit. It shares no code with the solver.

It reads the roster's and the rules' own tables, and takes losses in the order given.
"""

from collections import Counter, defaultdict
from fractions import Fraction


class Piece:
    def __init__(self, kind, fields, rank):
        self.kind, self.fields, self.rank = kind, fields, rank
        self.flags, self.domain = set(fields.get("flags", ())), fields.get("domain", "land")
        self.hits, self.doomed, self.away = fields.get("hits", 1), False, False

    @property
    def standing(self):
        return self.hits > 0 and not self.away


def standing(side):
    return [piece for piece in side if piece.standing]


def present(side):
    return [piece for piece in side if piece.standing or piece.doomed]


def troops(pieces):
    return [piece for piece in pieces if "infrastructure" not in piece.flags]


def having(flag, pieces):
    return [piece for piece in pieces if flag in piece.flags]


class Simulation:
    def __init__(self, units, rules, fight, rng):
        self.units, self.rules, self.rng = units, rules, rng
        self.combat = defaultdict(int, {"sides": 6} | rules.get("combat", {}))
        self.die, self.when, self.ships = self.combat["sides"], fight["when"], fight["support"]
        names = fight["attackers"], fight["defenders"]
        self.at_sea = any(units[kind].get("domain") == "sea" for side in names for kind in side)
        self.sides = [[Piece(k, units[k], side.index(k)) for k in side] for side in names]
        caps = self.combat["seaRounds" if self.at_sea else "landRounds"], fight["turns"]
        self.cap = min(filter(None, caps), default=0)

    def within_die(self, strength):
        return max(0, min(self.die, strength))

    def printed(self, piece, side):
        role = ("attack", "defense")[side]
        at_sea = piece.fields.get(f"sea{role.title()}") if self.at_sea else None
        return self.within_die(piece.fields.get(role, 0) if at_sea is None else at_sea)

    def unaided(self, piece, side):
        role, strength = ("attack", "defense")[side], self.printed(piece, side)
        own_value = self.at_sea and piece.fields.get(f"sea{role.title()}") is not None
        for name, terrain in self.rules.get("terrains", {}).items():
            if name in self.when and not own_value:
                strength += terrain.get(role, {}).get(piece.kind, 0)
        landed = "amphibious" in self.when and side == 0 and piece.domain == "land"
        return strength + piece.fields.get("marine", 0) * landed

    def rolls(self, piece, side):
        return piece.fields.get(("attackRolls", "defenseRolls")[side], 1)

    def given_by(self, piece, side, faction):
        for rule in self.rules.get("supports", {}).get(piece.kind, {}).values():
            if ("attack", "defense")[side] in rule["side"] and faction in rule["faction"]:
                yield rule

    def bonuses(self, side, strengths, effects):
        """Each piece's extra strength and dice. Every giver keeps its own tally."""
        extra = {piece: [0, 0] for piece in strengths}
        for source, faction in ((side, "allied"), (1 - side, "enemy")):
            offers = {}
            for giver in sorted(present(self.sides[source]), key=lambda piece: piece.rank):
                for rule in self.given_by(giver, source, faction):
                    if set(effects) & set(rule["dice"]):
                        offers.setdefault(id(rule), (rule, []))[1].append(rule["number"])
            ranked = sorted(
                offers.values(),
                key=lambda offer: (
                    not {"roll", "aaRoll"} & set(offer[0]["dice"]),
                    -abs(offer[0]["bonus"]),
                    len(offer[0]["to"]),
                ),
            )
            for piece in sorted(strengths, key=lambda one: (-strengths[one], one.rank)):
                taken = Counter()
                for rule, tallies in (offer for offer in ranked if piece.kind in offer[0]["to"]):
                    for giver in sorted(range(len(tallies)), key=lambda at: -tallies[at]):
                        if tallies[giver] and not 0 <= rule["limit"] <= taken[rule["label"]]:
                            tallies[giver] -= 1
                            taken[rule["label"]] += 1
                            for index, effect in enumerate(effects):
                                extra[piece][index] += rule["bonus"] * (effect in rule["dice"])
        return extra

    def score(self, hands):
        """Each hand is a strength, a number of dice, and whether only the best die counts."""
        hits = power = 0
        for strength, dice, best in hands:
            strength = self.within_die(strength)
            if dice <= 0 or not strength:
                continue
            scored = sum(self.rng.randint(1, self.die) <= strength for _ in range(dice))
            hits += min(scored, 1) if best else scored
            boosted = min(self.die, strength + (dice - 1) * max(1, self.die // 6))
            power += boosted if best else strength * dice
        if self.combat["lowLuck"]:
            return power // self.die + (self.rng.randint(1, self.die) <= power % self.die)
        return hits

    def best(self, piece):
        return "bestDie" in piece.flags or self.combat["bestDie"]

    def striker(self, piece, side):
        return "firstStrike" in piece.flags or (side == 0 and "firstStrikeOnAttack" in piece.flags)

    def may_hit(self, piece, target, side, found):
        if target.flags & {"infrastructure", ("suicideOnDefense", "suicideOnAttack")[side]}:
            return False
        if target.kind in piece.fields.get("cannotTarget", ()):
            return False
        if "cannotHitAir" in piece.flags and target.domain == "air":
            return False
        unseen = piece.kind in target.fields.get("cannotBeTargetedBy", ())
        return found or not (unseen or ("hiddenFromAir" in target.flags and piece.domain == "air"))

    def assign(self, side, kinds, hits, *, outright=False, answer=False):
        for _ in range(hits):
            legal = [piece for piece in standing(self.sides[side]) if piece.kind in kinds]
            if self.combat["transportsLast"]:
                legal = [piece for piece in legal if "defenceless" not in piece.flags] or legal
            if legal:
                sturdy = [piece for piece in legal if piece.hits > 1 and not outright]
                victim = (sturdy or legal)[0]
                victim.hits = 0 if outright else victim.hits - 1
                victim.doomed = answer and not victim.hits

    def ranks_of(self, side, kinds):
        return sorted({piece.rank for piece in self.sides[side] if piece.kind in kinds})

    def volleys(self, side, firers):
        own = present(self.sides[side])
        strengths = {piece: self.unaided(piece, side) for piece in own}
        extra, groups = self.bonuses(side, strengths, ("strength", "roll")), defaultdict(list)
        found, enemies = having("destroyer", own), standing(self.sides[1 - side])
        for piece in firers:
            kinds = frozenset(e.kind for e in enemies if self.may_hit(piece, e, side, found))
            spends = (piece.rank, piece.kind) if "suicideOnHit" in piece.flags else (-1, None)
            ranks = tuple(self.ranks_of(1 - side, kinds))
            more, dice = extra[piece]
            hand = strengths[piece] + more, self.rolls(piece, side) + dice, self.best(piece)
            if kinds:
                late = not self.striker(piece, side)
                groups[late, len(kinds), ranks, spends, kinds].append(hand)
        return [(key[4], key[3][1], groups[key]) for key in sorted(groups, key=lambda k: k[:4])]

    def use_up(self, side, kind, count):
        for piece in [one for one in standing(self.sides[side]) if one.kind == kind][:count]:
            piece.hits = 0

    def exchange(self, firers, answered):
        for side, volleys in enumerate([self.volleys(side, firers[side]) for side in (0, 1)]):
            for kinds, spends, hands in volleys:
                self.assign(1 - side, kinds, hits := self.score(hands), answer=answered[side])
                self.use_up(side, spends, hits)
        for side, flag in enumerate(("suicideOnAttack", "suicideOnDefense")):
            for piece in having(flag, firers[side]):
                piece.hits = 0

    def guns(self, side, number):
        role, enemies, aims = ("Attack", "Defense")[side], standing(self.sides[1 - side]), {}
        for piece in present(self.sides[side]):
            listed, last = piece.fields.get("aaTargets"), piece.fields.get("aaRounds", 1)
            kinds = {e.kind for e in enemies if (e.kind in listed if listed else e.domain == "air")}
            silent = any(e.kind in piece.fields.get("aaSilencedBy", ()) for e in enemies)
            if kinds and piece.fields.get(f"aa{role}") and not silent and not 0 <= last < number:
                aims[piece] = frozenset(kinds)
        dice = {piece: piece.fields.get(f"aa{role}Sides") or self.die for piece in aims}
        strengths = {piece: min(dice[piece], piece.fields[f"aa{role}"]) for piece in aims}
        groups = defaultdict(list)
        for piece, (more, extra) in self.bonuses(side, strengths, ("aaStrength", "aaRoll")).items():
            chance = Fraction(max(0, min(dice[piece], strengths[piece] + more)), dice[piece])
            shots = piece.fields.get("aaShots", -1)
            shots = None if shots < 0 else max(0, shots + extra)
            spends = (piece.rank, piece.kind) if "suicideOnHit" in piece.flags else (-1, None)
            if chance and shots != 0:
                key, kinds = (piece.fields.get("aaType", "AA"), spends), aims[piece]
                guns = [(chance, shots, piece.flags)]
                for other in [one for one in groups if one[0] == key and one[1] & kinds]:
                    kinds, guns = kinds | other[1], guns + groups.pop(other)
                groups[key, kinds] = guns
        order = sorted(groups, key=lambda one: (one[0], self.ranks_of(1 - side, one[1])))
        return [(kinds, key[1][1], groups[key, kinds]) for key, kinds in order]

    def flak(self, side, kinds, guns):
        targets = [piece for piece in standing(self.sides[1 - side]) if piece.kind in kinds]
        dice, on_top = [], []
        for chance, shots, flags in guns if targets else ():
            stacks = shots is not None and "aaOverstacks" in flags
            (on_top if stacks else dice).extend([chance] * (shots or len(targets)))
        dice = sorted(dice, reverse=True)[: len(targets)] + on_top
        hits = sum(self.rng.random() < chance for chance in dice)
        if low_luck := self.combat["lowLuck"] or self.combat["lowLuckAA"]:
            hits = int(sum(dice)) + (self.rng.random() < sum(dice) % 1)
        outright = not all("aaDamages" in flags for *_, flags in guns)
        if self.combat["chooseAACasualties"]:
            self.assign(1 - side, kinds, hits, outright=outright)
            return hits
        sure, pool, left = [], [(piece.kind, piece.hits) for piece in targets], hits
        if low_luck and len(dice) == len(targets) and len(set(dice)) == 1 == dice[0].numerator:
            for alike, count in Counter(pool).items():
                for _ in range(count // dice[0].denominator):
                    sure.append(alike)
                    for _ in range(dice[0].denominator):
                        pool.remove(alike)
        while left and targets:
            picked = sure + self.rng.sample(pool, min(left - len(sure), len(pool)))
            victims = []
            for alike in picked:
                same = (one for one in targets if (one.kind, one.hits) == alike)
                victims.append(next(one for one in same if one not in victims))
            for victim in victims:
                victim.hits = 0 if outright else victim.hits - 1
            left, targets = left - len(victims), standing(targets)
            pool = [(piece.kind, piece.hits) for piece in targets]
        return hits

    def bombard(self):
        def hand(ship):
            strength = ship.fields.get("bombard") or ship.fields.get("attack", 0)
            return self.within_die(strength), self.rolls(ship, 0), self.best(ship)

        ships = [Piece(kind, self.units[kind], 0) for kind in self.ships]
        if self.combat["bombardCap"]:
            landed = sum(piece.domain == "land" for piece in self.sides[0])
            ships = sorted(ships, key=lambda ship: -hand(ship)[0])[:landed]
        if ships:
            kinds = {one.kind for one in self.sides[1] if self.may_hit(ships[0], one, 0, False)}
            hits = self.score(map(hand, ships))
            self.assign(1, kinds, hits, answer=bool(self.combat["bombardReturnFire"]))

    def leavers(self, side):
        enemies = present(self.sides[1 - side])
        if not self.combat["submerge"] or having("destroyer", enemies):
            return []
        if any(piece.domain != "air" for piece in troops(enemies)):
            return []
        evaders = having("evades", standing(self.sides[side]))
        return [
            p for p in evaders if "hiddenFromAir" in p.flags or p.fields.get("cannotBeTargetedBy")
        ]

    def armed(self, piece, side):
        for source, faction in ((side, "allied"), (1 - side, "enemy")):
            kinds = {one.kind for one in self.sides[source]}
            if any(kinds & set(rule["to"]) for rule in self.given_by(piece, side, faction)):
                return True
        strength = max(self.printed(piece, side), self.unaided(piece, side))
        return strength > 0 and self.rolls(piece, side) > 0

    def clear_helpless(self):
        able = [
            p for p in present(self.sides[1]) if self.armed(p, 1) and "defenceless" not in p.flags
        ]
        threat = any(self.armed(piece, 0) for piece in standing(self.sides[0]))
        if self.combat["transportsLast"] and threat and not able and self.fighting():
            for piece in troops(standing(self.sides[1])):
                piece.hits = 0

    def fighting(self):
        return all(troops(present(side)) for side in self.sides)

    def stand_off(self, side):
        leavers, enemies = self.leavers(side), standing(self.sides[1 - side])
        able = any(self.may_hit(one, enemy, side, False) for one in leavers for enemy in enemies)
        return leavers and leavers == troops(standing(self.sides[side])) and not able

    def play_round(self, number):
        sneaks = [
            (side == 0 or self.combat["defendersStrikeFirst"])
            and not having("destroyer", present(self.sides[1 - side]))
            for side in (0, 1)
        ]
        for side, volleys in enumerate([self.guns(side, number) for side in (0, 1)]):
            for kinds, spends, guns in volleys:
                self.use_up(side, spends, self.flak(side, kinds, guns))
        if number == 1 and self.fighting():
            self.bombard()
        if self.fighting():
            for piece in self.leavers(0) + self.leavers(1):
                piece.away = True
        self.clear_helpless()
        always = self.combat["strikeFirstAlways"]
        for early in (True, False):
            firers = [
                [
                    p
                    for p in present(own)
                    if early == bool(self.striker(p, at) and (always or sneaks[at]))
                ]
                for at, own in enumerate(self.sides)
            ]
            if self.fighting():
                self.exchange(firers, [early and not sneak for sneak in sneaks])
        for piece in self.sides[0] + self.sides[1]:
            piece.doomed = False
        self.clear_helpless()

    def run(self, patience=60):
        """The result, and the units of each type that each side loses."""
        number, quiet, before = 1, 0, None
        while self.fighting() and not 0 < self.cap < number and quiet < patience:
            if number > 1 and (self.stand_off(0) or self.stand_off(1)):
                break
            self.play_round(number)
            now = [piece.hits for side in self.sides for piece in side]
            number, quiet, before = number + 1, (quiet + 1) * (now == before), now
        attacking, defending = (troops(standing(side)) for side in self.sides)
        anyone = any(piece.hits for side in self.sides for piece in troops(side))
        if attacking:
            result = "undecided" if defending else "win"
        else:
            result = "loss" if anyone or not troops(self.sides[0]) else "both_destroyed"
        return result, [Counter(p.kind for p in side if not p.hits) for side in self.sides]
