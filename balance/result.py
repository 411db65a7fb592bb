"""The base of every result: frozen data that draws itself through `render`."""

from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


def _render() -> ModuleType:
    # The one upward import. It is lazy so that computing never pays for drawing.
    import balance.render

    return balance.render


class Result:
    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        raise NotImplementedError

    @property
    def unmodelled(self) -> tuple[str, ...]:
        """What the real game does to the units involved that this result leaves out."""
        basis = getattr(self, "basis", None)
        return basis.unmodelled if basis else ()

    def table(self) -> "DataFrame":
        """The result as a pandas table of plain numbers."""
        return cast("DataFrame", _render().table(self))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw on `ax`, or on a new figure, and return the axes."""
        return cast("Axes", _render().plot(self, ax))

    def markdown(self) -> str:
        """The result's text and tables as Markdown."""
        return str(_render().as_markdown(self))

    def _picture(self, kind: str) -> bytes:
        """The plot as the contents of a PNG, SVG or PDF file."""
        return bytes(_render().picture(self, kind))

    def _repr_html_(self) -> str:
        return str(_render().html(self))

    def __repr__(self) -> str:
        return str(_render().text(self))
