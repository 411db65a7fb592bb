"""Which of TripleA's unit options reach a battle, and what each kind of value is."""

NUMBERS = {
    "attack": "attack",
    "defense": "defense",
    "attackRolls": "attackRolls",
    "defenseRolls": "defenseRolls",
    "hitPoints": "hits",
    "airAttack": "airAttack",
    "airDefense": "airDefense",
    "isMarine": "marine",
    "bombard": "bombard",
    "offensiveAttackAA": "aaAttack",
    "attackAA": "aaDefense",
    "offensiveAttackAAmaxDieSides": "aaAttackSides",
    "attackAAmaxDieSides": "aaDefenseSides",
    "maxAAattacks": "aaShots",
    "maxRoundsAA": "aaRounds",
}
LISTS = {
    "canNotTarget": "cannotTarget",
    "canNotBeTargetedBy": "cannotBeTargetedBy",
    "targetsAA": "aaTargets",
    "willNotFireIfPresent": "aaSilencedBy",
}
FLAGS = {
    "isInfrastructure": "infrastructure",
    "chooseBestRoll": "bestDie",
    "canBombard": "bombards",
    "isFirstStrike": "firstStrike",
    "canEvade": "evades",
    "isDestroyer": "destroyer",
    "isSuicideOnAttack": "suicideOnAttack",
    "isSuicideOnDefense": "suicideOnDefense",
    "isSuicideOnHit": "suicideOnHit",
    "mayOverStackAA": "aaOverstacks",
    "damageableAA": "aaDamages",
}
# Each sets other options there and then, so that a later one can undo it.
SHORTHANDS = {
    "isFactory": ("isInfrastructure",),
    "isAA": ("isAAforCombatOnly", "isInfrastructure", "canNotMoveDuringCombatMove"),
    "isAAmovement": ("canNotMoveDuringCombatMove",),
}
SWITCHES = {
    *FLAGS, *SHORTHANDS, "isAir", "isSea", "isSub", "isSuicide", "isTwoHit", "isCombatTransport",
    "isAAforCombatOnly", "artillery", "artillerySupportable", "isStrategicBomber", "canAirBattle",
    "canNotMoveDuringCombatMove",
}  # fmt: skip
COUNTS = {*NUMBERS, "transportCapacity", "unitSupportCount", "tuv", "movement", "carrierCapacity"}
# These say who may attack and break ties in the order of loss, and no variant is made for them.
MOVING = {"movement", "isAAmovement", "canNotMoveDuringCombatMove", "carrierCapacity"}
CHANGES_INTO = "whenHitPointsDamagedChangesInto"

# What a result says of each option that can change a battle, and that the odds leave out.
UNMODELLED = {
    "canRetreatOnStalemate": "it has its own rule for retreating from a stalemate",
    "attackingLimit": "only so many of it may attack at once",
    "canBeCapturedOnEnteringBy": "some players capture it without a fight",
}

# Movement, transport, placement, production, repair, capture and bombing raids.
IDLE = {
    "blockade", "bombingBonus", "bombingMaxDieSides", "bombingTargets", "canBeDamaged",
    "canBeGivenByTerritoryTo", "canBeMovedThroughByEnemies", "canBlitz",
    "canDieFromReachingMaxDamage", "canEscort", "canIntercept", "canInvadeOnlyFrom",
    "canMoveThroughEnemies", "canOnlyBePlacedInTerritoryValuedAtX",
    "canProduceUnits", "canProduceXUnits", "canScramble", "carrierCost",
    "constructionType", "constructionsPerTerrPerTypePerTurn", "createsResourcesList",
    "createsUnitsList", "destroyedWhenCapturedBy", "destroyedWhenCapturedFrom", "fuelCost",
    "fuelFlatCost", "giveUnitControl", "givesMovement", "isAAforBombingThisUnitOnly",
    "isAAforFlyOverOnly", "isAirBase", "isAirTransport", "isAirTransportable",
    "isConstruction", "isInfantry", "isKamikaze", "isLandTransport", "isLandTransportable",
    "isMechanized", "isParatroop", "isRocket", "maxBuiltPerPlayer",
    "maxConstructionsPerTypePerTerr", "maxDamage", "maxInterceptCount", "maxOperationalDamage",
    "maxScrambleCount", "maxScrambleDistance", "movementLimit", "placementLimit",
    "repairsUnits", "requiresAirBaseToIntercept", "requiresAirbaseToIntercept", "requiresUnits",
    "requiresUnitsToMove", "special", "takeUnitControl", "transportCost",
    "unitPlacementOnlyAllowedIn", "unitPlacementRestrictions", "whenCapturedChangesInto",
    "whenCapturedSustainsDamage", "whenHitPointsRepairedChangesInto",
    # Of these two the engine knows only effects on carrier landings and on blitzing.
    "whenCombatDamaged", "receivesAbilityWhenWith",
}  # fmt: skip

ANTI_AIR = {name for name in (*COUNTS, *LISTS, *SWITCHES) if "AA" in name} | {
    "typeAA",
    "willNotFireIfPresent",
}
