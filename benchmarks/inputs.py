"""What both sides of a comparison are asked. Each run gets numbers that no other has."""


def race_strengths(run):
    return 300 + 2 * run + 1, 700 - 2 * run - 1


def stack_dice(run):
    """The bombers' attack and the fighters' defence."""
    return 5 - run % 5, 4 - run // 5 % 4


STACK_ATTACKERS = {"infantry": 4, "artillery": 2, "armour": 2, "fighter": 1, "bomber": 1}
STACK_DEFENDERS = {"infantry": 7, "artillery": 1, "armour": 1, "fighter": 1}


def strike_chances(run):
    """In percent: the attacker's chance to hit, and the defender's."""
    return 30 + run, 80 - run


def least_damage(run):
    """The lowest of 13 values."""
    return 24 + run % 2


# Hits, and the damage of a strike.
STRIKERS = (33, 9), (32, 9)
