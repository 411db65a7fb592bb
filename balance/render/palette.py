"""One palette, after Okabe and Ito, that stays distinct under colour blindness."""

BLUE = "#0072b2"
SKY = "#56b4e9"
VERMILION = "#d55e00"
ORANGE = "#e69f00"
GREEN = "#009e73"
PURPLE = "#cc79a7"
INK = "#1f2933"
GREY = "#6b7580"
RULE = "#d9dee3"
WASH = "#e8f2f8"

MARKS = {"": BLUE, "assumed": ORANGE, "edited": PURPLE}
SERIES = (BLUE, VERMILION, GREEN, PURPLE, SKY, ORANGE)

# The ends are light enough for dark text on every cell.
_LOW, _MIDDLE, _HIGH = (238, 150, 85), (238, 238, 238), (88, 166, 218)


def heat(level: float) -> str:
    """
    >>> heat(0.5), heat(1)
    ('#eeeeee', '#58a6da')
    """
    end, weight = _HIGH if level > 0.5 else _LOW, min(1, abs(level - 0.5) * 2)
    mixed = (round(m + (e - m) * weight) for m, e in zip(_MIDDLE, end, strict=True))
    return "#" + "".join(f"{part:02x}" for part in mixed)
