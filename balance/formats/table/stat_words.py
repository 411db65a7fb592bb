"""What designers call the stats that starter rules read. Each list has the likeliest first."""

from collections.abc import Mapping

# The spellings of one word. Two columns from one of these lists are a real doubt.
ATTACK = ("attack", "atk", "att", "offence", "offense", "angriff", "attaque", "ataque", "атака")
DAMAGE = ("damage", "dmg", "schaden", "degats", "dano", "урон")
DEFENCE = ("defence", "defense", "def", "dfn", "verteidigung", "defensa", "defesa", "защита")
ARMOUR = ("armour", "armor", "arm", "rustung", "armure", "armadura", "броня")
STRENGTH = ("strength", "str", "combatstrength")
ONE_WORD = (ATTACK, DAMAGE, DEFENCE, ARMOUR, STRENGTH)

_BLOW = ("attackdamage", "attackpower", "power", "might", "melee", *STRENGTH, "攻击", "攻撃")

MEANINGS: Mapping[str, tuple[str, ...]] = {
    "attack": (*ATTACK, *DAMAGE, *_BLOW),
    "damage": (*DAMAGE, *ATTACK, *_BLOW),
    "armour": (*ARMOUR, *DEFENCE, "防御"),
    "defence": (*DEFENCE, *ARMOUR, "防御"),
    "strength": (*STRENGTH, "combat", "power", "s"),
    "accuracy": ("acc", "hitchance", "chancetohit"),
    "cooldown": ("reload", "reloadtime", "attackcooldown", "attackinterval", "attackperiod"),
    "strikes": ("attacks", "swings"),
    "attacks": ("a",),
    "skill": ("skl", "ws", "weaponskill", "bs"),
    "toughness": ("t",),
    "save": ("sv",),
    "ap": ("armourpen", "armorpen"),
    "power": ("pow", *STRENGTH),
    "speed": ("spd",),
    "luck": ("lck",),
    "might": ("mt",),
}
KNOWN = frozenset(w for stat, words in MEANINGS.items() for w in (stat, *words) if len(w) > 1)

HITS = ("hp", "health", "hitpoints", "hits", "life", "wounds")
RESOURCES = (
    "gold", "coins", "money", "credits", "food", "grain", "wood", "lumber", "stone", "ore", "iron",
    "metal", "minerals", "gas", "vespene", "oil", "crystal", "gems",
)  # fmt: skip
# Words that make "Air attack" or "Upgrade cost" something other than the plain stat.
ASIDES = frozenset((
    "air", "sea", "naval", "bonus", "upgrade", "upgraded", "upkeep", "maintenance", "repair",
    "regen", "growth", "per", "type", "range", "speed", "delay", "time", "rate", "move", "movement",
    "license", "licence", "research", "supply", "population", "factor", "multiplier", "id",
))  # fmt: skip
