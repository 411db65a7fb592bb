"""Fights a battle by rolling every die, unit by unit. It shares no code with the solver.

It reads the roster's and the rules' own tables, and takes losses in the order given.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product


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
        names = fight["attackers"] + fight.get("second_wave", []), fight["defenders"]
        self.at_sea = any(units[kind].get("domain") == "sea" for side in names for kind in side)
        self.sides = [[Piece(k, units[k], side.index(k)) for k in side] for side in names]
        self.first_wave = self.sides[0][: len(fight["attackers"])]
        self.divers = {"attackers": [0], "defenders": [1], "both": [0, 1], None: []}[
            fight.get("submerge")
        ]
        caps = self.combat["seaRounds" if self.at_sea else "landRounds"], fight["turns"]
        self.cap = min(filter(None, caps), default=0)
        self.quirks, self.retreat = self.combat["engineQuirks"], fight["retreat"] or 0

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

    def takes_part(self, piece, side):
        lasting = piece.fields.get("aaRounds", 1) not in (0, 1)
        return not self.quirks or troops([piece]) or self.armed(piece, side) or lasting

    def rolls(self, piece, side):
        if not self.takes_part(piece, side):
            return 0
        return piece.fields.get(("attackRolls", "defenseRolls")[side], 1)

    def given_by(self, piece, side, faction):
        for rule in self.rules.get("supports", {}).get(piece.kind, {}).values():
            if ("attack", "defense")[side] in rule["side"] and faction in rule["faction"]:
                yield rule

    def precedence(self, rule, giver, faction):
        if not self.quirks:
            return not {"roll", "aaRoll"} & set(rule["dice"]), -abs(rule["bonus"]), len(rule["to"])
        role = "defense" if "defense" in rule["side"] else "attack"
        power = self.within_die(giver.fields.get(role, 0)) * giver.fields.get(f"{role}Rolls", 1)
        bonus = rule["bonus"] if faction == "enemy" else -rule["bonus"]
        return "roll" not in rule["dice"], bonus, len(rule["to"]), -power

    def bonuses(self, side, strengths, effects, among=None):
        """Each piece's extra strength and dice. Every giver keeps its own tally."""
        extra = {piece: [0, 0] for piece in strengths}
        pools = [[effect] for effect in effects] if self.quirks else [effects]
        for (source, faction), pool in product(((side, "allied"), (1 - side, "enemy")), pools):
            offers = {}
            for giver in sorted(present(self.sides[source]), key=lambda piece: piece.rank):
                for rule in self.given_by(giver, source, faction):
                    if set(pool) & set(rule["dice"]) and (among is None or giver in among):
                        first = self.precedence(rule, giver, faction)
                        offers.setdefault(id(rule), (first, rule, []))[2].append(rule["number"])
            ranked = sorted(offers.values(), key=lambda offer: offer[0])
            for piece in sorted(strengths, key=lambda one: (-strengths[one], one.rank)):
                taken = Counter()
                for _, rule, tallies in (one for one in ranked if piece.kind in one[1]["to"]):
                    label, limit = rule["label"], rule["limit"]
                    if self.quirks and taken[label] < limit:
                        limit += taken[label]
                    for giver in sorted(range(len(tallies)), key=lambda at: -tallies[at]):
                        if tallies[giver] and not 0 <= limit <= taken[label]:
                            tallies[giver] -= 1
                            taken[label] += 1
                            for effect in set(pool) & set(rule["dice"]):
                                extra[piece][effects.index(effect)] += rule["bonus"]
        return extra

    def hands(self, side, pieces, sharing, among=None):
        strengths = {piece: self.unaided(piece, side) for piece in sharing}
        extra = self.bonuses(side, strengths, ("strength", "roll"), among)
        return [
            (strengths[p] + extra[p][0], self.rolls(p, side) + extra[p][1], self.best(p))
            for p in pieces
        ]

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

    def targets(self, piece, side):
        finders = having("destroyer", present(self.sides[side]))
        if self.quirks:
            finders = [p for p in finders if self.striker(p, side) == self.striker(piece, side)]
        enemies = standing(self.sides[1 - side])
        return frozenset(e.kind for e in enemies if self.may_hit(piece, e, side, finders))

    def hides(self, piece):
        return "hiddenFromAir" in piece.flags or piece.fields.get("cannotBeTargetedBy")

    def volleys(self, side, firers):
        groups = defaultdict(list)
        for piece in firers:
            spends = (piece.rank, piece.kind) if "suicideOnHit" in piece.flags else (-1, None)
            if kinds := self.targets(piece, side):
                groups[not self.striker(piece, side), kinds, spends].append(piece)
        hidden = {p.kind for p in self.sides[1 - side] if self.hides(p) and p.domain == "sea"}

        def place(key):
            late, kinds, spends = key
            planes = self.quirks and {p.domain for p in groups[key]} == {"air"}
            first = planes and not kinds & hidden
            return late, not first, len(kinds), self.ranks_of(1 - side, kinds), spends

        everyone = present(self.sides[side])
        return [
            (
                key[1],
                key[2][1],
                self.hands(side, groups[key], groups[key] if self.quirks else everyone),
            )
            for key in sorted(groups, key=place)
        ]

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
        groups, supplies, aided = defaultdict(list), defaultdict(dict), {}
        for piece in aims:
            volley = piece.fields.get("aaType"), "suicideOnHit" in piece.flags and piece.kind
            supplies[self.quirks and volley][piece] = strengths[piece]
        for sharing in supplies.values():
            aided |= self.bonuses(side, sharing, ("aaStrength", "aaRoll"))
        for piece, (more, extra) in aided.items():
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
        if self.quirks and not outright and any(piece.hits > 1 for piece in targets):
            points = [piece for piece in targets for _ in range(piece.hits)]
            drawn = Counter(self.rng.sample(points, min(hits, len(points))))
            # Of units that are alike, the first in the order of loss are the worst hit.
            alike = defaultdict(list)
            for piece in targets:
                alike[piece.kind, piece.hits].append(piece)
            for pieces in alike.values():
                for piece, count in zip(
                    pieces, sorted(map(drawn.__getitem__, pieces))[::-1], strict=True
                ):
                    piece.hits -= count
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
            landed = sum(piece.domain == "land" for piece in self.first_wave)
            ships = sorted(ships, key=lambda ship: -hand(ship)[0])[:landed]
        if ships:
            kinds = {one.kind for one in self.sides[1] if self.may_hit(ships[0], one, 0, False)}
            if self.quirks:
                kinds = {one.kind for one in troops(self.sides[1])}
            hits = self.score(map(hand, ships))
            self.assign(1, kinds, hits, answer=bool(self.combat["bombardReturnFire"]))

    def leavers_in_engine(self):
        for side in (1, 0):
            enemies = [p for p in standing(self.sides[1 - side]) if self.takes_part(p, 1 - side)]
            leavers = list(filter(self.hides, having("evades", standing(self.sides[side]))))
            if self.combat["submerge"] and leavers and {p.domain for p in enemies} == {"air"}:
                return leavers
        return []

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

    def diving(self):
        """Those who leave by choice."""
        for side in self.divers:
            enemies = self.sides[1 - side]
            prey = self.combat["transportsLast"] and not side
            prey = prey and standing(enemies) == having("defenceless", standing(enemies))
            if not having("destroyer", present(enemies)) and not prey:
                yield from having("evades", standing(self.sides[side]))

    def armed(self, piece, side):
        if self.quirks:
            return self.printed(piece, side) or piece.kind in self.rules.get("supports", {})
        for source, faction in ((side, "allied"), (1 - side, "enemy")):
            kinds = {one.kind for one in self.sides[source]}
            if any(kinds & set(rule["to"]) for rule in self.given_by(piece, side, faction)):
                return True
        strength = max(self.printed(piece, side), self.unaided(piece, side))
        return strength > 0 and self.rolls(piece, side) > 0

    def clear_helpless_in_engine(self):
        attackers, defenders = map(standing, self.sides)
        can_sink = any(self.unaided(p, 0) > 0 or self.has_gun(p) for p in attackers)
        sunk = can_sink and having("defenceless", defenders) == defenders
        threat = any(self.armed(piece, 0) for piece in attackers)
        if sunk or (threat and not any(self.armed(piece, 1) for piece in defenders)):
            for piece in troops(defenders) if self.combat["transportsLast"] else ():
                piece.hits = 0

    def has_gun(self, piece):
        listed = piece.fields.get("aaTargets")
        aimed = (e.kind in listed if listed else e.domain == "air" for e in self.sides[1])
        return piece.fields.get("aaAttack") and any(aimed)

    def stalemate(self):
        able = [
            [p for p in standing(own) if self.targets(p, at)] for at, own in enumerate(self.sides)
        ]
        hands = (h for at in (0, 1) for h in self.hands(at, able[at], able[at], able[0] + able[1]))
        return not any(strength > 0 and dice > 0 for strength, dice, _ in hands)

    def clear_helpless(self):
        if self.quirks:
            self.clear_helpless_in_engine()
            return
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
            and any(self.striker(piece, side) for piece in present(self.sides[side]))
            for side in (0, 1)
        ]
        for side, volleys in enumerate([self.guns(side, number) for side in (0, 1)]):
            for kinds, spends, guns in volleys:
                self.use_up(side, spends, self.flak(side, kinds, guns))
        if number == 1 and (self.quirks or self.fighting()):
            self.bombard()
        if self.fighting() or self.quirks:
            leaving = [] if self.quirks else self.leavers(0) + self.leavers(1)
            for piece in leaving + list(self.diving() if self.combat["submergeBeforeFire"] else ()):
                piece.away = True
        self.clear_helpless()
        for piece in self.leavers_in_engine() if self.quirks else ():
            piece.away = True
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
            if self.quirks or self.fighting():
                self.exchange(firers, [early and not sneak for sneak in sneaks])
            for side, flag in enumerate(("suicideOnAttack", "suicideOnDefense")):
                for piece in self.sides[side] if early and self.quirks else ():
                    if sneaks[1 - side] or (sneaks[side] and not always):
                        piece.doomed = False
                    if flag in piece.flags and self.striker(piece, side) and piece.standing:
                        piece.hits = 0
        for piece in self.sides[0] + self.sides[1]:
            piece.doomed = False
        self.clear_helpless()

    def fight_wave(self, wave, patience=60):
        for piece in self.sides[0] + self.sides[1]:
            piece.away = piece in self.sides[0] and piece not in wave
        number, quiet, before = 1, 0, None
        while self.fighting() and not 0 < self.cap < number and quiet < patience:
            drawn = self.stalemate() if self.quirks else self.stand_off(0) or self.stand_off(1)
            if number > 1 and (drawn or len(troops(standing(self.sides[0]))) <= self.retreat):
                break
            if number > 1 and not self.combat["submergeBeforeFire"]:
                for piece in list(self.diving()):
                    piece.away = True
                if not self.fighting():
                    break
            self.play_round(number)
            now = [piece.hits for side in self.sides for piece in side]
            number, quiet, before = number + 1, (quiet + 1) * (now == before), now
        return [troops(standing(side)) for side in self.sides]

    def run(self):
        """The result, and the units of each type that each side loses."""
        attacking, defending = self.fight_wave(self.first_wave)
        if (reserve := self.sides[0][len(self.first_wave) :]) and (defending or not attacking):
            self.ships = []
            attacking, defending = self.fight_wave(reserve)
        anyone = any(piece.hits for side in self.sides for piece in troops(side))
        if attacking:
            result = "undecided" if defending else "win"
        else:
            result = "loss" if anyone or not troops(self.sides[0]) else "both_destroyed"
        return result, [Counter(p.kind for p in side if not p.hits) for side in self.sides]
