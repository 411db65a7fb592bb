"""Finding a grid's header, its names, and the field that each column holds."""

from collections.abc import Sequence
from dataclasses import replace

from balance.design.errors import Fault, quote
from balance.formats.table import cells, stat_words
from balance.formats.table.columns import (
    AND,
    ASSUMED,
    IGNORE,
    NAMES,
    Column,
    Dialect,
    Layout,
    ask,
    is_numeric,
    stat_name,
)
from balance.formats.table.grid import Grid, key, letters
from balance.formats.table.headers import Header, headers_at

_HEADER_WITHIN = 60
# With more rows than this, they are units and not stats.
_MOST_STATS_DOWN = 1_000


def layout_of(grid: Grid, dialect: Dialect) -> Layout | None:
    """The better of the two ways round; None if the grid does not hold units."""

    def understood(one: Layout) -> int:
        stats = [c for c in one.columns if dialect.takes_any and key(c.header) in stat_words.KNOWN]
        return len(one.fields) + len(stats)

    ways = (grid, grid.transposed()) if len(grid.rows) <= _MOST_STATS_DOWN else (grid,)
    found = (_upright(one, dialect) for one in ways if one.rows)
    return max(filter(None, found), key=understood, default=None)


def _upright(grid: Grid, dialect: Dialect) -> Layout | None:
    if (top := _header_row(grid, dialect)) is None:
        if grid.turned or len(grid.rows) < 2:
            return None
        grid, top = _with_a_header(grid), 0
    top, headers = headers_at(grid.rows, top, lambda text: bool(dialect.meanings(text)))
    columns, faults, taken = _columns(grid, top, headers, dialect)
    faults += _doubts_of_groups(grid, top, headers, dialect, taken)
    is_doubted = bool(faults)
    if not (dialect.takes_any or faults or taken - {*NAMES, IGNORE, ASSUMED} or taken >= {*NAMES}):
        return None
    columns = _with_names(grid, top, columns, faults)
    numeric = {c.index for c in columns if is_numeric(_body(grid, top, c.index))}
    if dialect.takes_any:
        is_table = bool(numeric) or len(taken) > 1
    else:
        # A list of claims or of terms can have a word such as "flags" in it by chance.
        wordy = [c for c in columns if c.field not in ("", *NAMES) and c.index not in numeric]
        unknown = [column for column in columns if not column.field]
        is_table = is_doubted or len(wordy) < len(taken - {*NAMES}) or len(unknown) <= len(wordy)
    is_named = any(column.field in NAMES for column in columns)
    return Layout(grid, top, tuple(columns), tuple(faults)) if is_table and is_named else None


def _header_row(grid: Grid, dialect: Dialect) -> int | None:
    """The row with the most known headers. None if the table starts straight in on its units."""
    rows = grid.rows[:_HEADER_WITHIN]
    known = [{meant for cell in row if (meant := dialect.meanings(cell))} for row in rows]
    if not dialect.takes_any:
        return max(range(len(rows)), key=lambda row: len(known[row]))
    sizes = [sum(map(bool, row)) for row in rows]
    is_data = [
        size > 1 and any(map(cells.is_plain, row)) for row, size in zip(rows, sizes, strict=True)
    ]
    first_data = is_data.index(True) if any(is_data) else len(rows)

    def score(row: int) -> tuple[int, int]:
        stats = sum(key(cell) in stat_words.KNOWN for cell in rows[row])
        is_header = sizes[row] > 1 and (not is_data[row] or ("name",) in known[row] or stats > 1)
        words = len(known[row]) + stats if is_header else 0
        return words, sizes[row] if sizes[row] > 1 and row < first_data else 0

    best = max(range(len(rows)), key=score)
    return best if any(score(best)) else None


def _with_a_header(grid: Grid) -> Grid:
    headers = [f"Column {letters(index)}" for index in range(max(map(len, grid.rows)))]
    warning = f"{grid.place} has no header row, so each column is named by its letter."
    rows, numbers = [headers, *grid.rows], [grid.numbers[0], *grid.numbers]
    return replace(grid, rows=rows, numbers=numbers, warning=grid.warning or warning)


def _columns(
    grid: Grid, top: int, headers: Sequence[Header], dialect: Dialect
) -> tuple[list[Column], list[Fault], set[str]]:
    """Each column with the field that its header means, any doubts, and all the fields meant."""
    meanings = [dialect.meanings(header.text) for header in headers]
    sure = [meant[0] for meant in meanings if len(meant) == 1]
    taken = {field for one in sure for field in (*dialect.filled_by(one), *one.split(AND))}
    fields, faults, first = dict[int, str](), [], dict[str, str]()

    def plainest(index: int) -> tuple[bool, bool]:
        word = key(headers[index].text)
        return word not in dialect.chosen, (word,) != tuple(map(key, meanings[index]))

    for index in sorted(range(len(headers)), key=plainest):
        header, meant, place = headers[index].text, meanings[index], grid.of_cell(top, index)
        field = meant[0] if len(meant) == 1 else ""
        if len(meant) > 1 and not taken.issuperset(meant):
            cause = f"the header {quote(header)} could mean {' or '.join(meant)}"
            free = next(one for one in meant if one not in taken)
            faults.append(ask(place, cause, "Say which:", {header: free}))
        elif field in first and field != IGNORE:
            is_ruled = key(first[field]) in dialect.chosen and key(header) not in dialect.chosen
            is_aside = field in NAMES or (dialect.is_new and field not in dialect.needed)
            if not (is_ruled or is_aside):
                both = sorted((first[field], header), key=[h.text for h in headers].index)
                cause = f"both {quote(both[0])} and {quote(both[1])} could mean {field}"
                likelier = header if key(header) == "hp" else first[field]
                faults.append(ask(place, cause, "Say which:", {likelier: field}))
            field = "" if is_ruled or is_aside else IGNORE
        elif field:
            first |= dict.fromkeys(field.split(AND), header)
        fields[index] = field
    return [Column(i, header.text, fields[i]) for i, header in enumerate(headers)], faults, taken


def _doubts_of_groups(
    grid: Grid, top: int, headers: Sequence[Header], dialect: Dialect, taken: set[str]
) -> list[Fault]:
    """Stats that come once for each of several groups, such as Base and Upgraded."""
    meant = {field for one in headers if one.group for field in dialect.meanings(one.bare)}
    if not any(field in dialect.needed and field not in taken for field in meant):
        return []
    groups = list(dict.fromkeys(header.group for header in headers if header.group))
    cause = f"its stats come in groups, {' and '.join(map(quote, groups))}, and a game has one set"
    rulings = {one.text: stat_name(one.bare) for one in headers if one.group == groups[0]}
    lead = f"To fight with {quote(groups[0])} and keep the rest as other stats, add"
    return [ask(grid.of_row(top), cause, lead, rulings)]


def _body(grid: Grid, top: int, index: int) -> list[str]:
    return [row[index] for row in grid.rows[top + 1 :] if index < len(row) and row[index]]


def _with_names(grid: Grid, top: int, columns: list[Column], faults: list[Fault]) -> list[Column]:
    """Row numbers are not ids; and with no header for names, a column of words has them."""
    texts = {column.index: _body(grid, top, column.index) for column in columns}
    wordy = {index for index, its in texts.items() if its and not is_numeric(its)}
    columns = [
        replace(c, field=IGNORE) if c.field == "id" and c.index not in wordy else c for c in columns
    ]
    unclaimed = [column for column in columns if not column.field and column.index in wordy]
    if not unclaimed or any(column.field in NAMES for column in columns):
        return columns
    variety = {column.index: len(set(texts[column.index])) for column in unclaimed}
    first, second = unclaimed[0], unclaimed[1:2]
    is_beside = [column.index for column in second] == [first.index + 1]
    if is_beside or variety[first.index] < len(texts[first.index]):
        # Prose is as varied as names are, but longer.
        short = [c for c in unclaimed if sum(map(len, texts[c.index])) < 30 * len(texts[c.index])]
        titled = [column for column in short if "name" in key(column.header)]
        first = max(titled or short[:3] or unclaimed, key=lambda column: variety[column.index])
        rivals = [
            c for c in short[:2] if c is not first and variety[c.index] == variety[first.index]
        ]
        if is_beside and rivals and not titled:
            cause = f"the names could be under {quote(first.header)} or {quote(rivals[0].header)}"
            place = grid.of_cell(top, first.index)
            named = first if first.header else rivals[0]
            faults.append(ask(place, cause, "Say which:", {named.header: "name"}))
    columns[first.index] = replace(first, field="name")
    return columns
