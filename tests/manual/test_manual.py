"""The manual's examples run, and its links lead somewhere. Those with `>>>` are doctests."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import typer

import balance
from balance.cli import app
from balance.store.workspace import SHIPPED_GAMES
from project import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
# These start servers or kernels, and have tests of their own, so only their options are checked.
ONLY_PARSED = {"lab", "report", "--scheduler"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def having(language, among=PAGES):
    pages = [page for page in among if any(">>>" not in one for one in blocks(page, language))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


@pytest.fixture
def readers_files(workspace):
    """The files that the manual supposes its reader to have."""
    shutil.copy(Path(__file__).with_name("my_map.xml"), workspace.root)
    (workspace / "games").mkdir()
    shutil.copy(workspace / "my_map.xml", workspace / "games")
    table = {"Name": ["Spear", "Horse"], "Cost": [10, 20], "Attack": [1, 3], "Defence": [2, 1]}
    pd.DataFrame(table | {"HP": [6, 6]}).to_excel(workspace / "units.xlsx", index=False)
    (workspace / "real.csv").write_text("Unit,HP\nArmour,11\n")
    (workspace / "front.txt").write_text(blocks(PROJECT / "docs/games/supply.md", "text")[0])


def test_the_readmes_first_example_prints_what_it_shows(workspace, cli):
    readme = PAGES[0]
    rule, change = blocks(readme, "toml")
    (workspace / "units.csv").write_text(blocks(readme, "csv")[0])
    (workspace / "rule.toml").write_text(rule)
    (workspace / "rules/mine/variants").mkdir(parents=True)
    (workspace / "rules/mine/variants/soak.toml").write_text(change)
    results = [cli(*shlex.split(line)[1:]) for line in blocks(readme, "sh")[0].splitlines()]
    assert [result.exit_code for result in results] == [0, 0, 0]
    printed = " ".join(results[1].stdout.split())
    assert [line for line in blocks(readme, "text")[0].splitlines() if line not in printed] == []
    assert "Guard,11,26,8,48" in (workspace / "new.csv").read_text()


@having("sh", PAGES[1:])
def test_the_commands_run(page, cli, readers_files):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    for line in (line for line in lines if line.startswith("balance ")):
        _, name, *words = shlex.split(line, comments=True)
        if ONLY_PARSED & {name, *words}:
            COMMANDS[name].make_context(name, words)
        else:
            result = cli(name, *words)
            assert result.exit_code == 0, f"{line}\n{result.output}"


@having("python")
def test_the_python_runs(page, readers_files):
    names = {"balance": balance}
    for block in (block for block in blocks(page, "python") if ">>>" not in block):
        exec(block, names)


@having("toml")
def test_the_toml_parses(page):
    assert all(map(tomllib.loads, blocks(page, "toml")))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_every_page_and_command_is_listed(cli):
    readme, commands = (
        page.read_text("utf-8") for page in (PAGES[0], PROJECT / "docs/reference/commands.md")
    )
    assert [page.name for page in PAGES[1:] if f"/{page.name}" not in readme] == []
    assert [name for name in COMMANDS if not re.search(f"`{name}[ `]", commands)] == []


def listed(result):
    return set(re.findall(r"^  ([a-z][a-z-]+)  ", result.stdout, re.M))


def test_the_help_is_short_and_each_game_lists_its_own_commands(cli):
    everyday = listed(cli("--help"))
    assert len(everyday) == 12
    city, world, grid = (listed(cli("--commands", game)) for game in SHIPPED_GAMES)
    assert everyday <= city & world & grid
    assert city | world | grid == set(COMMANDS)
    assert [{"supply", "raid", "points"} & one for one in (city, world, grid)] == [
        {"supply"},
        {"raid"},
        {"points"},
    ]
