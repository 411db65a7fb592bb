"""Law 4: some unit uses every class, flag and movement class (US-760)."""

from balance.design.design import Design
from balance.design.errors import unknown
from balance.design.ranges import field_range


def choices(design: Design, field: str) -> tuple[str, ...]:
    """The closed vocabulary of a unit field, such as the 18 classes."""
    fields = design.schema.fields
    if not isinstance(field, str) or field not in fields or not field_range(design, field).choices:
        closed = [name for name in fields if field_range(design, name).choices]
        raise unknown("field with a closed list of values", str(field), closed)
    return field_range(design, field).choices


def unused(design: Design, field: str) -> list[str]:
    wanted, used = choices(design, field), set[str]()
    for unit in design.units:
        value = design[f"{unit}.{field}"]
        used.update(value if isinstance(value, tuple) else [value])
    return [choice for choice in wanted if choice not in used]
