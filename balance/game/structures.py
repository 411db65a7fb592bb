"""Questions about structures, ships built in phases, merchants and strategic bombing."""

from balance.combat.fight import Words
from balance.game.base import GameBase
from balance.mechanics.structures.bombing import Raid, Raids, RaidTable, raid, raids
from balance.mechanics.structures.levels import Structures, structures
from balance.mechanics.structures.merchants import MerchantIncome, merchants
from balance.mechanics.structures.shipyard import Shipyard, shipyard


class Building(GameBase):
    def structures(self) -> Structures:
        """Each structure's costs, unlocks, income and payback, and what its capture leaves."""
        return structures(self.design)

    def phases(self) -> Shipyard:
        """The ships that are built in phases, and the damage that destroys each unfinished one."""
        return shipyard(self.design)

    def merchants(self) -> MerchantIncome:
        """What a merchant ship earns each nation, and how soon it pays for itself."""
        return merchants(self.design)

    def raid(self, bombers: Words, target: str, *, damage: int = 0) -> Raid:
        """Strategic bombing of one target, such as "factory3", that has taken `damage` so far."""
        return raid(self.design, RaidTable(bombers=bombers, target=target, damage=damage))

    def raids(self, bombers: Words) -> Raids:
        """The same bombers against every target in turn."""
        return raids(self.design, bombers)
