"""A unit set may name only what the economy has, and every unit must be buildable."""

import pytest

import balance
from balance.design.errors import BadInput

BREAKS = [
    ("requiresTraits", ["shipwork"], "US-730", "the rules have shipworks"),
    ("minCityClass", "village", "US-730", 'no city class "village"'),
    ("buildables", ["road", "moat"], "US-730", 'no construction "moat"'),
    ("minIntegration", 101, "US-750", "Integration ends at 100"),
]


def spoil(unit, field, value):
    (unit if field in unit else unit["buildRequirements"])[field] = value


def faults():
    with pytest.raises(BadInput) as caught:
        balance.load()
    return [str(fault) for fault in caught.value.faults]


@pytest.mark.parametrize(("field", "value", "rule", "cause"), BREAKS)
def test_a_fault_has_its_line_and_rule(workspace, field, value, rule, cause):
    workspace.change_roster(lambda _, units: spoil(units["scout"], field, value))
    lines = workspace.roster.read_text(encoding="utf-8").splitlines()
    line = next(n for n, text in enumerate(lines, 1) if f'"{field}"' in text)
    (fault,) = faults()
    assert all(part in fault for part in (f"line {line},", "scout.", field, rule, cause))


def test_all_are_reported_in_one_pass(workspace):
    def change(_, units):
        units["infantry"]["hits"] = 0
        for field, value, *_ in BREAKS:
            spoil(units["infantry"], field, value)

    workspace.change_roster(change)
    assert len(faults()) == len(BREAKS) + 1


def test_a_unit_beyond_the_ladder(workspace):
    text = workspace.rules.read_text(encoding="utf-8")
    text = text[: text.index("[ladder.arsenal]")] + text[text.index("[traits.") :]
    workspace.rules.write_text(text.replace("cap = 4", "cap = 3"), encoding="utf-8")
    found = faults()
    assert len(found) == 6
    assert all("US-750" in fault and "ends at Industry 3" in fault for fault in found)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"scout.minIntegration": 101}, "no city can build it"),
        ({"economy.constructions": "road"}, "engineer.buildables"),
        ({"traits.shipworks.classes": "carier"}, 'Did you mean "carrier"'),
        ({"presets.outpost.cap": 5}, "above the ladder"),
    ],
)
def test_an_edit_is_held_to_the_same_rules(game, edit, message):
    with pytest.raises(BadInput, match=message):
        game.edit(edit)
