"""The laws' sections of rules.toml. A game has only the laws that it lists."""

from pydantic import Field, model_validator

from balance.core.schema import FormulaText, Identifier, Record, bad_value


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


class LawRules(Record):
    buildTime: BuildTime | None = None
    power: PowerLaw | None = None
