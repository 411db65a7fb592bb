"""What both sides of a comparison are asked. Each run gets numbers that no other has."""


def race_strengths(run):
    return 300 + 2 * run + 1, 700 - 2 * run - 1


def stack_dice(run):
    """The bombers' attack and the fighters' defence."""
    return 5 - run % 5, 4 - run // 5 % 4


STACK_ATTACKERS = {"infantry": 4, "artillery": 2, "armour": 2, "fighter": 1, "bomber": 1}
STACK_DEFENDERS = {"infantry": 7, "artillery": 1, "armour": 1, "fighter": 1}
