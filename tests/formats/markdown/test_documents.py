"""Keeping the figures of a Markdown document true."""

import json

import pytest

import balance
from project import PROJECT

DOCUMENT = """# Café  \r
A lone assault wins **{}**<!-- claim: assault-odds -->, or {} <!--claim:assault-odds-->.\r
\r
> {}<!-- claim: assault-share --> is its share, against 9,375<!-- claim: assault-defence -->.
The raid wins {}<!-- claim: four-bombers-can -->; round-{}<!-- claim: run-share -->.
Write `1%<!-- claim: example -->` to tag one.

```
2%<!-- claim: example -->
```"""
BEFORE = DOCUMENT.format("7.7%", "0.077", "299", "96 %", "588")
AFTER = DOCUMENT.format("0.3%", "0.003", "154", "99 %", "671")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_stale_figures_are_found_by_line_and_fixed_in_place(workspace, cli, encoding):
    file = workspace / "design.md"
    file.write_bytes(BEFORE.encode(encoding))
    assert cli("check", "--doc", file).exit_code == 0
    result = cli("check", "--doc", file, "--variant", "squared", "--json")
    assert result.exit_code == 1
    assert [one["line"] for one in json.loads(result.stdout)["stale"]] == [2, 2, 4, 5, 5]
    assert file.read_bytes() == BEFORE.encode(encoding)
    assert cli("check", "--doc", file, "--variant", "squared", "--fix").exit_code == 0
    assert file.read_bytes() == AFTER.encode(encoding)


@pytest.mark.parametrize(
    ("printed", "now"), [("is >99%", "is >99%"), ("is &lt;5%", "is 99.9%"), ("is 50%", "is 99.9%")]
)
def test_a_near_certainty_is_never_reprinted_as_certain(game, tmp_path, printed, now):
    file, tag = tmp_path / "d.md", "<!-- claim: submarine-sinks-transport -->"
    file.write_text(printed + tag)
    game.check_documents(file, fix=True)
    assert file.read_text() == now + tag


def test_bad_tags_are_all_named_and_nothing_is_fixed(game, tmp_path):
    tags = (("1%", "assault-odds"), ("2%", "asault-odds"), ("rarely", "run-share"))
    text = "".join(f"{figure}<!-- claim: {claim} -->\n" for figure, claim in tags)
    (file := tmp_path / "d.md").write_text(text)
    with pytest.raises(balance.BadInput) as error:
        game.check_documents(file, fix=True)
    second, third = str(error.value).splitlines()
    assert 'line 2: no claim "asault-odds". Did you mean "assault-odds"?' in second
    assert "line 3: the tag for run-share follows no figure" in third
    assert file.read_text() == text


def test_a_figure_with_no_value_stays_stale(game, tmp_path):
    (file := tmp_path / "d.md").write_text("7.7%<!-- claim: assault-odds -->")
    assert not game.edit({"infantry.atkLand": 0}).check_documents(file, fix=True).passed


def test_the_projects_own_documents_are_tagged(game):
    """`make test` checks that they are true; this keeps that check from being empty."""
    assert len(game.check_documents(PROJECT / "README.md").figures) >= 5


@pytest.mark.parametrize(
    "tag",
    [
        "<!-- claim assault-odds -->",
        "<!-- claim: assault-odds (US-1820) -->",
        "<!--\nclaim:\nassault-odds-->",
    ],
)
def test_a_loosely_typed_tag_still_counts(game, tmp_path, tag):
    (file := tmp_path / "d.md").write_text(f"It wins 9%{tag}.")
    assert [one.now for one in game.check_documents(file).stale] == ["8%"]


@pytest.mark.parametrize(
    "text",
    ["7.7<!-- claim: assault-odds -->%", "1 in 13<!-- claim: assault-odds -->", "9%<!-- claim: x"],
)
def test_a_figure_that_cannot_be_read_is_never_rewritten(game, tmp_path, text):
    (file := tmp_path / "d.md").write_text(text)
    with pytest.raises(balance.BadInput, match="line 1"):
        game.check_documents(file, fix=True)
    assert file.read_text() == text
