"""Technologies and triggers become variants."""

import json
from pathlib import Path

import pytest
from triplea_map import attachment, imported, production, read, support, tag, terrain, trigger

import balance
from balance.render.blocks import whole_card

ARMY = {
    "man": "attack=1 defense=2 artillerySupportable=true",
    "gun": "artillery=true",
    "jet": "isAir=true attack=3 defense=4",
    "bomber": "isAir=true isStrategicBomber=true attack=4",
    "flak": "isAA=true",
    "sub": "isSea=true isSub=true attack=2 defense=1",
}
STANDARD = ["heavy-bombers", "jet-power", "radar", "super-submarines", "improved-artillery"]


def variants(*attachments, **options):
    found = read(ARMY, *attachments, **options).map.variants
    return {
        name: {k: v for k, v in its.items() if k != "says" and v} for name, its in found.items()
    }


def holds(options):
    return attachment("TechAttachment", "techAttachment", "Red", options)


def test_the_five_standard_technologies():
    assert variants() == {
        "heavy-bombers": {"bomber": {"attackRolls": 2}},
        "jet-power": {"jet": {"defense": 5, "airDefense": 1}},
        "radar": {"flak": {"aaDefense": 2, "aaAttack": 1}},
        "super-submarines": {"sub": {"attack": 3}},
        "improved-artillery": {"supports": {"gun": {"artillery": {"number": 2}}}},
    }
    rules = {"WW2V3 Tech Model": "true", "LHTR Heavy Bombers": "true"}
    found = variants(
        properties=rules | {"Heavy Bomber Dice Rolls": 3, "Super Sub Defence Bonus": 1}
    )
    assert found["heavy-bombers"] == {"bomber": {"attackRolls": 3, "defenseRolls": 3}}
    assert found["jet-power"] == {"jet": {"attack": 4, "airAttack": 1}}
    assert found["super-submarines"] == {"sub": {"attack": 3, "defense": 2}}


def test_what_the_player_starts_with_is_applied_and_is_no_variant():
    red, blue = (
        read(ARMY, holds("jetPower=true superSub=false"), player=p) for p in ("Red", "Blue")
    )
    assert [one["jet"]["defense"] for one in (red, blue)] == [5, 4]
    assert ["jet-power" in one.map.variants for one in (red, blue)] == [False, True]
    assert (red["sub"]["attack"], "unmodelled" in red["jet"]) == (2, False)


def test_shipyards_is_a_variant_of_prices_where_the_map_uses_it():
    now, later = ([("3 PUs", "1 man"), (f"{pus} PUs", "1 sub")] for pus in (6, 5))
    prices, rules = production(Red=now, RedShipyards=later), {"Tech Development": "true"}
    assert "shipyards" not in variants(prices=prices, properties=rules)
    found = read(ARMY, prices=prices, properties=rules | {"Use Shipyards": "true"})
    assert found.map.variants["shipyards"]["sub"] == {"cost": 5, "batch": 1}
    assert "man" not in found.map.variants["shipyards"]
    assert "unmodelled" not in found["sub"]


def test_a_maps_own_abilities_make_a_technology_or_replace_a_standard_one():
    def ability(to, options):
        return attachment("TechAbilityAttachment", "techAbilityAttachment", to, options)

    tree = tag("technology", tag("technologies", tag("techname", name="Big", tech="heavyBomber")))
    own = (
        ability("drill", "attackBonus=1*man movementBonus=1*jet"),
        ability("Big", "attackBonus=1*bomber"),
    )
    found = variants(*own, more=tree)
    assert found["drill"] == {"man": {"attack": 2}}
    assert found["heavy-bombers"] == {"bomber": {"attack": 5}}
    assert read(ARMY, *own, holds("drill=true"))["man"]["attack"] == 2


def test_each_trigger_that_sets_battle_values_is_a_variant_that_loads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bog = "territoryEffects=Bog territoryEffectProperty="
    game = imported(
        ARMY | {"flak": "isAA=true targetsAA=jet"},
        support("jet", "unitType=man"),
        terrain("Bog", "combatDefenseEffect=1*gun"),
        trigger("unitType=man:gun unitProperty=3*attack", name="Rifles"),
        trigger("unitType=man:gun unitProperty=3*attack", "Blue", name="BlueRifles"),
        trigger("unitType=man unitProperty=1*attack unitProperty=2*movement", name="Undo"),
        trigger("unitType=flak unitProperty=-reset-*targetsAA", name="Wide"),
        trigger("unitType=sub unitProperty=true*isDestroyer", name="Sonar"),
        trigger("support=supportAttachmentAid", name="Cover"),
        trigger(f"{bog}-reset-2:man*combatDefenseEffect", name="Rain"),
        terrains=["Bog"],
    ).game
    made = {file.stem for file in Path("rules/map/variants").iterdir()} - {"low-luck", *STANDARD}
    assert made == {f"trigger-{name}" for name in ("rifles", "wide", "sonar", "cover", "rain")}

    def after(name):
        return balance.load("map").variant(f"trigger-{name}")

    assert (after("rifles").design["gun.attack"], game.design["man.unmodelled"]) == (3, ())
    assert after("wide").design["flak.aaTargets"] is None
    assert {"destroyer", "evades"} <= set(after("sonar").design["sub.flags"])
    kills = [
        one.fight("man, jet", "3 man", turns=1).defender.units_lost
        for one in (game, after("cover"))
    ]
    assert kills == pytest.approx([4 / 6, 5 / 6])
    assert [after("rain").design[f"terrains.bog.defense.{u}"] for u in ("man", "gun")] == [2, 0]


def test_a_new_import_renews_a_variant_unless_it_was_edited(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imported(ARMY)
    edited = Path("rules/map/variants/jet-power.toml")
    edited.write_text(edited.read_text("utf-8").replace("defense = 5", "defense = 6"), "utf-8")
    imported(ARMY | {"sub": "isSea=true isSub=true attack=4", "jet": "isAir=true"}, force=True)
    assert balance.load("map").variant("super-submarines").design["sub.attack"] == 5
    assert balance.load("map").variant("jet-power").design["jet.defense"] == 6


def test_the_map_makers_notebook_runs_on_the_maps_own_units(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imported({"man": ARMY["man"], "gun": "artillery=true attack=2 defense=2"})
    cells = json.loads(Path("notebooks/map/12-map-maker.ipynb").read_text("utf-8"))["cells"]
    code, names = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code"), {}
    exec(code, names)
    assert [offer.id for offer in names["buys"].offers] == ["man", "gun"]
    assert all(word in code for word in ("mixed=True", "best_buy"))
    changed = names["upgrades"].changes
    assert [(one.variant, one.unit) for one in changed] == [("improved-artillery", "gun")]


def test_a_unit_that_nobody_fields_stays_out_of_a_diff_and_of_mixed_armies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    units = {"man": "attack=1 defense=2", "ghost": "attack=5 defense=5 tuv=1"}
    game = imported(units, prices=production(Red=[("3 PUs", "1 man")])).game
    assert "ghost" not in repr(game.diff(game.edit({"man.attack": 2})))
    assert [*game.metagame(mixed=True, size=1).contests[0].picks] == ["man"]


def test_the_notebook_buys_armies_from_the_players_own_units(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    units = {"man": "attack=1 defense=2", "giant": "attack=5 defense=5"}
    imported(units, prices=production(Red=[("3 PUs", "1 man")], Blue=[("3 PUs", "1 giant")]))
    cells = json.loads(Path("notebooks/map/12-map-maker.ipynb").read_text("utf-8"))["cells"]
    code, names = ["".join(c["source"]) for c in cells if c["cell_type"] == "code"], {}
    exec(f"{code[0]}\n{code[-3]}", names)
    (bought,) = eval(code[-2], names).purchases
    assert {one.unit for one in bought.army} == {"man"}


def test_no_finding_calls_aircraft_or_carriers_mispriced_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    units = {
        "sloop": "isSea=true attack=2 defense=2",
        "frigate": "isSea=true attack=4 defense=4",
        "flattop": "isSea=true attack=1 defense=1 carrierCapacity=2",
        "plane": "isAir=true attack=5 defense=5",
    }
    game = imported(units).game
    results = game.buys("3 sloop").prices(), game.metagame(mixed=True, size=1)
    prices, (leader, *_) = (whole_card(one).findings for one in results)
    assert [one.says.split()[0] for one in prices] == ["frigate"]
    assert (leader.kind, "need no carrier" in leader.says) == ("fact", True)
