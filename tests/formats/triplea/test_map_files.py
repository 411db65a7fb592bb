"""The XML itself: how it may be saved, and how it may be wrong."""

import pytest
from triplea_map import Read, game_xml, line_of, production, support, tag, terrain, unit, variables

from balance import BadInput

XML = game_xml({"Jäger": "attack=2"})
DOCTYPE = '<!DOCTYPE game SYSTEM "game.dtd">'


def declaring(encoding):
    return XML.replace('version="1.0"', f'version="1.0" encoding="{encoding}"')


@pytest.mark.parametrize(
    "data",
    [
        XML.encode("utf-8-sig"),
        XML.encode("utf-16"),
        XML.encode("utf-16-be"),
        XML.encode("cp1252"),
        declaring("UTF-8").encode("utf-16"),
        declaring("UTF-16").encode(),
        declaring("ISO-8859-1").encode("latin-1"),
        declaring("macintosh").encode("mac-roman"),
        declaring("GB18030").encode("gb18030"),
        declaring("no-such").encode(),
        XML.replace("\n", "\r\n").encode(),
        XML.replace("\n", "\r").encode(),
        XML.replace(DOCTYPE, "").encode(),
        XML.replace('.dtd">', '.dtd" []>').encode(),
        XML.replace("ä", "&#228;").encode(),
        f"\n\n {XML}\x1a".encode(),
    ],
    ids=range(16),
)
def test_a_map_reads_however_it_was_saved(data):
    assert Read(data).units == {"jäger": {"id": "jäger", "name": "Jäger", "cost": 3, "attack": 2}}


def test_a_dtd_is_never_opened(tmp_path):
    (tmp_path / "game.dtd").write_text("<!ATTLIST option count CDATA '9'> not a DTD")
    xml = XML.replace('"game.dtd">', f'"{(tmp_path / "game.dtd").as_uri()}">')
    assert Read(xml)["jäger"]["attack"] == 2


@pytest.mark.parametrize(
    "entity", ['<!ENTITY a "aa">', '<!ENTITY a SYSTEM "notes.txt">', '<!ENTITY % a "aa">']
)
def test_an_entity_is_refused(entity):
    with pytest.raises(BadInput, match="line 2: it declares an entity"):
        Read(XML.replace(DOCTYPE, f"<!DOCTYPE game [{entity}]>"))


def test_an_undeclared_entity_is_not_dropped():
    with pytest.raises(BadInput, match="not valid XML: undefined entity"):
        Read(XML.replace("ä", "&auml;"))


MAN = {"man": ""}
TWO = variables(A=["man", "man"], B=["1"])


@pytest.mark.parametrize(
    ("xml", "where", "message"),
    [
        (XML.replace("</unitList>", "</unitlist>"), "</unitlist>", "not valid XML: mismatched"),
        (XML.replace("Test map", "A & B"), "A & B", "write & as &amp;"),
        ("<html>\n</html>", "<html", "not a TripleA game"),
        (game_xml({"man": "attack=1.5"}), '"1.5"', 'attack is "1.5", not a whole number'),
        (game_xml({"man": "isAir=yes"}), '"yes"', "Write true or false"),
        (game_xml({"man": "targetsAA=mann"}), '"mann"', 'Did you mean "man"'),
        (game_xml(MAN, unit("Man", "")), '"Man"', 'no unit "Man" is declared'),
        (game_xml(MAN, terrain("Bog", "")), '"Bog"', 'no territory effect "Bog"'),
        (game_xml(MAN, support("man", "unitType=man side=both")), '"both"', "side cannot be"),
        (
            game_xml(MAN, prices=production(Red=[("1 PUs", "1 elf")])),
            '"elf"',
            "no unit or resource",
        ),
        (game_xml(MAN, prices=production(Red=[("x PUs", "1 man")])), '"x"', "not a whole number"),
        (game_xml(MAN, more=tag("diceSides", value=0)), "<diceSides", "the die has 0 sides"),
        (game_xml(MAN, unit("man", "", foreach="$C$"), more=TWO), '"$C$"', "no variable"),
        (game_xml(MAN, unit("man", "", foreach="$A$:$B$"), more=TWO), '"$A$:', "differ in length"),
        (game_xml(MAN, unit("man", "", foreach="$A$^$A$^$A$"), more=TWO), '"$A$^', "more than one"),
        (XML.replace('<unit name="Jäger"', "<unit"), "<unit>", "<unit> has no name"),
        (game_xml(MAN, more="<a>" * 300 + "</a>" * 300), "<a>", "nest over 200 deep"),
    ],
    ids=range(17),
)
def test_a_fault_names_its_line(xml, where, message):
    with pytest.raises(BadInput) as caught:
        Read(xml.replace("\n", "\r\n"))
    assert str(caught.value).startswith(f"line {line_of(xml, where)}: ")
    assert message in str(caught.value)


def test_a_map_needs_units():
    with pytest.raises(BadInput, match="it has no units"):
        Read("<game/>")
    with pytest.raises(BadInput, match="it is empty"):
        Read("\n")


@pytest.mark.parametrize(
    ("lists", "attachment"),
    [
        ({"v0": ["man"]} | {f"v{n + 1}": [f"$v{n}$"] * 10 for n in range(30)}, ""),
        ({"A": ["man"] * 1000}, unit("man", "attack=1", foreach="$A$^$A$")),
        ({"A": ["x" * 10_000]}, unit("man", "typeAA=" + "$A$" * 10_000)),
        ({"A": ["man"] * 1000}, unit("man", "typeAA=" + "x" * 100_000, foreach="$A$")),
    ],
    ids=["splices", "product", "value", "repeats"],
)
def test_growth_is_capped(lists, attachment):
    with pytest.raises(BadInput, match="variables and foreach grow past"):
        Read(game_xml(MAN, attachment, more=variables(**lists)))


def test_shorthands_that_multiply_are_capped():
    with pytest.raises(BadInput, match="lists of units come to over"):
        Read(game_xml({f"u{n}": "isSuicide=true" for n in range(1001)}, prices=""))
