"""A city's Industry as it is raised, captured and bombed (US-980 to US-1130)."""

from balance.design.design import Design
from balance.design.numbers import scale
from balance.design.sections import need


class Plant:
    """`memory` is the highest Industry at which each player has held the city to a round's end."""

    def __init__(self, design: Design, industry: int, holder: str) -> None:
        self.design, self.industry, self.holder = design, industry, holder
        self.memory = {holder: industry}
        self._bombed: dict[int, int] = {}  # the turn on which each level was lost to a strike
        self._last_drop: int | None = None

    def end_round(self) -> None:
        self.memory[self.holder] = max(self.industry, self.memory.get(self.holder, 0))

    def upgrade(self) -> None:
        self.industry += 1
        self._bombed.pop(self.industry, None)

    def change_hands(self, taker: str, cap: int | None = None) -> None:
        design, remembered = self.design, self.memory.get(taker, 0)
        need(design, "conquest.levelsLost", "rules for capture")
        if remembered > self.industry and design["conquest.memory"] == "restores":
            self.industry = remembered
        elif remembered < self.industry:
            over = cap is not None and self.industry > cap
            if not (over and design["conquest.overCap"] == "kept"):
                self.industry = max(1, self.industry - design["conquest.levelsLost"])
        self.holder = taker
        # The cheap rebuild is for plant that one still holds (US-1080).
        self._bombed.clear()

    def bomb(self, turn: int) -> bool:
        """Lose a level, unless the city is at the bottom or lost one too lately (US-1120)."""
        last = self._last_drop
        if self.industry == 1 or (last is not None and turn - last < self.design["strikes.window"]):
            return False
        self._bombed[self.industry] = self._last_drop = turn
        self.industry -= 1
        return True

    def rebuild_price(self, level: int, price: int, turn: int) -> int:
        """The price of a level ordered on a turn: less if a strike lately took it (US-1070)."""
        if level not in self._bombed:
            return price
        in_time = turn - self._bombed[level] <= self.design["strikes.rebuildTurns"]
        return scale(price, self.design["strikes.rebuild"]) if in_time else price


def strike_effect(design: Design, striker: str, hits: int) -> str | None:
    """The last effect in the rules that a strike qualifies for (US-1110)."""
    for name in reversed(design.tables("strikeEffects")) if hits else ():
        effect = f"strikeEffects.{name}"
        if design[f"{striker}.cityStrike"] >= design[f"{effect}.grade"] and (
            hits >= design[f"{effect}.worksHits"]
        ):
            return name
    return None
