"""How a sampled figure is written, with its interval."""

from balance.mechanics.campaign.metrics import Metric, is_in_turns
from balance.render.blocks import Cell, Text

MODEL_NOTE = Text(
    "Sampled, with 95% intervals. This is a small model, and not the game: two simple players on "
    "a graph of cities.",
    "note",
)


def metric_cell(
    metric: Metric | None, name: str = "", *, change: bool = False, places: int = 0
) -> Cell:
    """The interval goes under the figure."""
    if metric is None:
        return Cell("-")
    scale, unit = (1, "") if is_in_turns(name) else (100, " pts" if change else "%")
    value, low, high = (
        f"{end * scale:{'+z' if change else ''}.{places}f}"
        for end in (metric.value, *metric.interval)
    )
    return Cell(value + unit, detail=f"{low} to {high}")


def metric_text(
    metric: Metric | None, name: str = "", *, change: bool = False, places: int = 0
) -> str:
    """The interval goes beside the figure."""
    cell = metric_cell(metric, name, change=change, places=places)
    return f"{cell.text} ({cell.detail})" if metric else cell.text
