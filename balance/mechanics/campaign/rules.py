"""The campaign's section of rules.toml. A game may leave it out."""

from typing import Annotated

from pydantic import Field

from balance.design.design import Design
from balance.design.errors import bad_input, unknown
from balance.design.numbers import PER_MILLE
from balance.design.schema import Identifier, Line, Record, Sections
from balance.mechanics.campaign import RANDOM

Share = Annotated[int, Field(ge=0, le=PER_MILLE)]
Count = Annotated[int, Field(ge=0, le=1_000)]
Tiles = Annotated[int, Field(ge=2, le=200)]
Units = Annotated[list[Identifier], Field(max_length=50)]


class PlayerSettings(Record):
    """See docs/games/campaign.md for each key."""

    says: Line
    payback: Count
    top: int = Field(ge=1, le=1_000)
    between: Count
    odds: int = Field(ge=100, le=10_000)
    guard: int = Field(ge=0, le=10_000)
    guns: Share
    air: Share
    navy: Share


class CampaignSection(Record):
    turns: int = Field(ge=1, le=1_000)
    conquest: int = Field(gt=PER_MILLE // 2, le=PER_MILLE)
    leaderTurn: int = Field(ge=1, le=1_000)
    cities: int = Field(ge=12, le=24, multiple_of=2)
    spacing: Tiles
    crossing: Tiles
    roughLinks: Share
    army: Units
    neutrals: Units
    manpower: int = Field(ge=0, le=1_000_000)
    levy: dict[Identifier, Count]
    taken: Count
    integrates: Count
    suppliesAt: Count
    seaSupply: Count
    frontage: int = Field(ge=1, le=100)
    players: dict[Identifier, PlayerSettings] = Field(min_length=1)


class CampaignRules(Record):
    campaign: CampaignSection | None = None


def _vet(design: Design) -> None:
    if "campaign.turns" not in design:
        return
    classes = design.tables("cities")
    for path in design.rule_paths:
        if path.startswith("campaign.levy.") and (name := path.split(".")[2]) not in classes:
            raise unknown("city class", name, classes, path)
    if RANDOM in design.tables("campaign.players"):
        cause = "that is the player who acts by chance"
        raise bad_input(f"campaign.players.{RANDOM}", cause, "Choose another name.")


SECTIONS = Sections(CampaignRules, vet=_vet)
