"""The laws' sections of rules.toml. A game has only the laws that it lists."""

from pydantic import Field, model_validator

from balance.design.schema import FormulaText, Identifier, Line, Record, Sections, bad_value


class BuildTime(Record):
    least: int = Field(ge=1, le=1_000)
    most: int = Field(ge=1, le=1_000)
    step: int = Field(default=1, ge=1, le=1_000_000)
    exempt: list[Identifier] = Field(default_factory=list)

    @model_validator(mode="after")
    def _band_is_a_range(self) -> "BuildTime":
        if self.least > self.most:
            raise bad_value(f"least ({self.least}) is above most ({self.most})", "Lower it.")
        return self


class PowerLaw(Record):
    index: FormulaText


class Domination(Record):
    """Fields that must match, those where less is better, and those where more is."""

    same: list[Identifier] = Field(default_factory=list)
    less: list[Identifier] = Field(default_factory=list)
    more: list[Identifier] = Field(default_factory=list)
    restrictive: list[Identifier] = Field(default_factory=list)


class LawRules(Record):
    buildTime: BuildTime | None = None
    power: PowerLaw | None = None
    domination: Domination | None = None
    coverage: dict[Identifier, Line] = Field(default_factory=dict)


SECTIONS = Sections(LawRules)
