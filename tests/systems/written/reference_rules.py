"""Eight real games' fights as written rules. Each takes a case's inputs and gives its figures."""

from fractions import Fraction

from balance.combat import scripted
from balance.combat.fight import read_fight
from balance.combat.outcome import SIDES
from written_games import design_of, outcome, starter_rules


def script(text, **combat):
    return {"combat": {"round": text, **combat}}


def figures(found):
    told = {}
    for side in SIDES:
        hits = found.by(lambda ending, side=side: ending.hits_left(side))
        told[f"{side}_hp"] = {str(left): chance for left, chance in hits.items()}
        told[f"{side}_dies"] = hits.get(0, 0)
        told[f"{side}_mean_hp"] = told[f"{side}_hp_left"] = sum(n * p for n, p in hits.items())
    return told


def wesnoth(inputs):
    """The starter `strikes`, unchanged."""

    def unit(given):
        traits = [word for word in ("fearless", "steadfast") if given.get(word)]
        return {
            "hits": given["max_hp"],
            "damage": given["damage"],
            "strikes": given["strikes"],
            "alignment": given.get("alignment", "neutral"),
            "race": "undead" if given.get("undrainable") else "human",
            "specials": (*given.get("specials", ()), *traits),
            "hit_on_flat": given["chance_to_be_hit"] / 100,
            "type": "blade",
            "blade": given.get("resistance", 0) / 100,
        }

    ours, theirs = inputs["attacker"], inputs["defender"]
    design = design_of(starter_rules("strikes"), a=unit(ours), d=unit(theirs))
    when = {25: "day", 0: "", -25: "night"}[inputs.get("lawful_bonus", 0)]
    fight = read_fight(design, f"a@{ours['hp']}", f"d@{theirs['hp']}", when=when, turns=1)
    found = figures(scripted.solve(design, fight))
    ends = scripted.final_states(design, fight)
    for index, side in enumerate(SIDES):
        # The game does not count the dead as poisoned.
        states = ((units[index], chance) for units, chance in ends)
        found[f"{side}_poisoned"] = sum(p for one, p in states if one["poisoned"] and one["hp"])
    return found | {"design": design, "fight": fight}


def wesnoth_strike(found, side):
    """A strike's damage, number and chance, read from a fight with a target that cannot die."""
    design, fight = found["design"], found["fight"]
    striker, target, foe = ("a", "d", "defender") if side == "attacker" else ("d", "a", "attacker")
    wounded = fight.side(side)[0].hits
    specials = tuple(word for word in design[f"{striker}.specials"] if word != "berserk")
    calm = tuple(word for word in design[f"{target}.specials"] if word != "berserk")
    changes = {f"{target}.hits": 5000, f"{target}.strikes": 0, f"{target}.specials": calm}
    design = design.edit(changes | {f"{striker}.specials": specials})
    sides = [f"{one}@{wounded}" if one == striker else one for one in "ad"]
    dealt = outcome(design, *sides, when=fight.when, turns=1).by(lambda e: 5000 - e.hits_left(foe))
    damage = min(amount for amount in dealt if amount)
    strikes = design[f"{striker}.strikes"] if len(dealt) == 1 else len(dealt) - 1
    damage //= strikes if len(dealt) == 1 else 1
    mean = sum(amount * chance for amount, chance in dealt.items())
    return {"damage": damage, "strikes": strikes, "hit": 100 * mean / damage / strikes}


UNCIV = """
def total(striker, scale):
    scale = scale * (1 - (100 - striker.hp) / 300)
    if combat.fixed > 0:
        return round((24 + 12 * combat.fixed) * scale)
    low, high = 24 * scale, 36 * scale
    values = [n for n in range(round(low), round(high) + 1)]
    return pick(values, [min(high, n + 1/2) - max(low, n - 1/2) for n in values])

ours = max(1, attacker.strength * (1 + attacker.bonus / 100))
theirs = max(1, defender.strength * (1 + defender.bonus / 100))
edge = (((max(ours, theirs) / min(ours, theirs) + 3) / 4)^4 + 1) / 2
dealt = total(attacker, edge if ours > theirs else 1 / edge)
taken = 0 if attacker.ranged else total(defender, 1 / edge if ours > theirs else edge)
if dealt < defender.hp and taken < attacker.hp:
    defender.hp -= dealt
    attacker.hp -= taken
    stop()
for point in range(100):
    if dealt + taken == 0 or attacker.hp == 0 or defender.hp == 0:
        break
    if chance(dealt / (dealt + taken)):
        dealt -= 1
        defender.hp -= 1
    else:
        taken -= 1
        attacker.hp -= 1
"""


def unciv(inputs):
    get = inputs.get
    common = {"hits": 100, "ranged": get("ranged", False)}
    design = design_of(
        script(UNCIV, rounds=1, fixed=float(get("random", 0))),
        a=common | {"strength": get("attack"), "bonus": get("attack_percent", 0)},
        d=common | {"strength": get("defense"), "bonus": get("defense_percent", 0)},
    )
    return figures(outcome(design, f"a@{get('attacker_hp', 100)}", f"d@{get('defender_hp', 100)}"))


ADVANCE_WARS = """
def blow(striker, target):
    if striker.hp > 0:
        damage = (striker.base * striker.attack / 100 + between(0, 9)) * ceil(striker.hp / 10) / 10
        damage = damage * (200 - target.defense - target.stars * ceil(target.hp / 10)) / 100
        striker.dealt = floor(ceil(20 * damage) / 20)
        target.hp -= striker.dealt

blow(attacker, defender)
blow(defender, attacker)
"""


def advance_wars(inputs):
    usual = {"hits": 100, "attack": 100, "defense": 100, "stars": 0}
    a, d = (usual | {k: v for k, v in inputs[side].items() if k != "hp"} for side in SIDES)
    design = design_of(script(ADVANCE_WARS, rounds=1, state={"dealt": 0}), a=a, d=d)
    fight = read_fight(design, f"a@{inputs['attacker']['hp']}", f"d@{inputs['defender']['hp']}")
    found, ends = figures(scripted.solve(design, fight)), scripted.final_states(design, fight)
    for index, name in enumerate(("damage_range", "counter_range")):
        dealt = [units[index]["dealt"] for units, _ in ends]
        found[name] = [min(dealt), max(dealt)]
    return found


FIRE_EMBLEM = """
def pace(unit):
    return max(0, unit.speed - max(0, unit.weight - unit.con))

def attack(striker, target):
    shown = striker.hit + 2 * striker.skill + striker.luck // 2 + 15 * striker.triangle
    shown -= 2 * pace(target) + target.luck + target.terrain_avoid
    might = (striker.might + striker.triangle) * striker.effective
    damage = max(0, might + striker.power - target.defence)
    for blow in range(0 if striker.out_of_range else 2 if striker.brave else 1):
        if striker.hp > 0 and target.hp > 0 and (roll(2, 100) - 2) // 2 < shown:
            critical = max(0, striker.crit + striker.skill // 2 - target.luck)
            target.hp -= 3 * damage if chance(critical / 100) else damage

attack(attacker, defender)
attack(defender, attacker)
if pace(attacker) >= pace(defender) + 4:
    attack(attacker, defender)
elif pace(defender) >= pace(attacker) + 4:
    attack(defender, attacker)
"""


def fire_emblem(inputs):
    if "displayed" in inputs:
        # The starter's closed form, where the script above rolls the two numbers.
        plain = dict.fromkeys(("power", "skill", "speed", "luck", "defence", "might", "hit"), 0)
        plain |= {"hits": 1}
        design = design_of(starter_rules("hit-and-crit"), a=plain | {"might": 1}, d=plain)
        fights = {str(h): outcome(design.edit({"a.hit": h}), turns=1) for h in inputs["displayed"]}
        return {"true_hit": {shown: one.results["win"] for shown, one in fights.items()}}
    usual = {"triangle": 0, "terrain_avoid": 0, "effective": 1}
    usual |= {"brave": False, "out_of_range": False}
    a, d = (
        usual | {"hits" if k == "hp" else k: v for k, v in inputs[side].items()} for side in SIDES
    )
    return figures(outcome(design_of(script(FIRE_EMBLEM, rounds=1), a=a, d=d)))


def risk(inputs):
    """The starter `highest-dice`, with one line changed where ties go to nobody."""
    design = design_of(starter_rules("highest-dice"), a={"hits": 1})
    dice = inputs.get("attacker_dice", 3), inputs.get("defender_dice", 2)
    design = design.edit({"combat.attacking": dice[0], "combat.defending": dice[1]})
    if inputs.get("ties") == "nobody":
        rule = design["combat.round"].replace("else:", "elif ours[n] < theirs[n]:")
        design = design.edit({"combat.round": rule})
    if "up_to" in inputs:
        sides = [f"{count + 1} a" for count in range(inputs["up_to"])]
        wins = [[outcome(design, a, d).results["win"] for d in sides] for a in sides]
        return {"attacker_wins": wins}
    if "attackers" in inputs:
        return figures(outcome(design, f"{inputs['attackers']} a", f"{inputs['defenders']} a"))
    roll = outcome(design, f"{dice[0]} a", f"{dice[1]} a", turns=1)
    return {"defender_loses": roll.by(lambda ending: str(ending.defenders.count(0)))}


WARHAMMER = """
def harm(saves):
    if count(defenders) > 0:
        target = defenders[0]
        needed = min(target.save + attacker.ap, target.invulnerable)
        if not saves or roll(1, 6) < max(2, needed):
            target.hp -= successes(roll(attacker.damage), (target.feel_no_pain - 1) / 6)

def wound():
    s, t = attacker.strength, defender.toughness
    die = roll(1, 6)
    if die >= (2 if s >= 2 * t else 3 if s > t else 4 if s == t else 6 if 2 * s <= t else 5):
        harm(not (die == 6 and attacker.devastating))

for n in range(roll(attacker.attacks)):
    die = roll(1, 6)
    if die < attacker.skill and attacker.reroll_hits:
        die = roll(1, 6)
    if die == 6 and attacker.lethal:
        harm(True)
    elif die >= attacker.skill:
        wound()
    for extra in range(attacker.sustained if die == 6 else 0):
        wound()
"""


def warhammer(inputs):
    def dice(name, rolled):
        sides = inputs.get(rolled)
        return f"d{sides[0]}+{inputs[name]}" if sides else str(inputs[name])

    usual = {"invulnerable": 7, "feel_no_pain": 7, "sustained": 0, "hits": inputs["wounds"]}
    usual |= dict.fromkeys(("lethal", "devastating", "reroll_hits"), False)
    unit = usual | {stat: value for stat, value in inputs.items() if type(value) is not list}
    unit |= {"attacks": dice("attacks", "attack_dice"), "damage": dice("damage", "damage_dice")}
    found = outcome(design_of(script(WARHAMMER, rounds=1), a=unit), "a", f"{inputs['models']} a")
    slain = found.by(lambda ending: str(ending.defenders.count(0)))
    return {"slain": slain, "mean_slain": found.losses("defender").units_lost}


POLYTOPIA = """
ours = attacker.strength * attacker.hp / attacker.hits
theirs = defender.strength * defender.hp / defender.hits * combat.bonus
defender.hp -= round(4.5 * attacker.strength * ours / (ours + theirs))
if defender.hp > 0:
    attacker.hp -= round(4.5 * defender.strength * theirs / (ours + theirs))
"""


def polytopia(inputs):
    design = design_of(
        script(POLYTOPIA, rounds=1, bonus=float(Fraction(inputs["bonus"]))),
        a={"hits": inputs["attacker_max_hp"], "strength": inputs["attack"]},
        d={"hits": inputs["defender_max_hp"], "strength": inputs["defense"]},
    )
    return figures(outcome(design, f"a@{inputs['attacker_hp']}", f"d@{inputs['defender_hp']}"))


HEROES = """
def rolled(n, low, high):
    return roll(n, high - low + 1) + n * (low - 1)

def blow(striker, target):
    n, gap = ceil(striker.hp / striker.health), striker.attack - target.defense
    factor = 1 + min(3, gap / 20) if gap > 0 else 1 - min(0.7, -gap / 40)
    rolls = min(10, n)
    if combat.scales_first:
        low, high = floor(n * striker.least * factor), floor(n * striker.most * factor)
        target.hp -= rolled(rolls, max(1, low), max(1, high)) // rolls
    else:
        target.hp -= max(1, floor(rolled(rolls, striker.least, striker.most) * n // rolls * factor))

blow(attacker, defender)
if defender.hp > 0 and combat.answers:
    blow(defender, attacker)
"""


def heroes(inputs):
    def stack(given):
        least, most = given["damage"]
        stats = {stat: given[stat] for stat in ("health", "attack", "defense")}
        return stats | {"hits": given["count"] * given["health"], "least": least, "most": most}

    rules = script(
        HEROES,
        rounds=1,
        scales_first=inputs.get("dice") == "vcmi",
        answers=inputs.get("retaliates", True),
    )
    a, d = (stack(inputs[side]) for side in SIDES)
    return figures(outcome(design_of(rules, a=a, d=d)))


GAMES = {
    "wesnoth": wesnoth,
    "unciv": unciv,
    "aw": advance_wars,
    "fe": fire_emblem,
    "risk": risk,
    "40k": warhammer,
    "polytopia": polytopia,
    "heroes": heroes,
}
