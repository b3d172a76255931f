import json
import pickle
import shutil

import foothold
import pandas
import pytest

# 10 m at 2 m/s, on an open floor.
WALK = """
    world { grid { open { columns: 14 rows: 5 } } }
    agents { name: "a" start { x: 1.5 y: 2.5 } goal { x: 11.5 y: 2.5 } }"""


def test_a_run_has_the_worked_distance():
    result = foothold.run(foothold.Scenario.from_text(WALK), seed=7, shadows="cell")
    assert result.metrics["distance"] == pytest.approx(9.9, abs=0.04)
    assert (result.seed, result.status, list(result.shadow)) == (7, "ok", ["cell"])


def test_stepping_gives_what_running_gives():
    door = foothold.load("door_closes")
    simulation = foothold.Simulation(door)
    simulation.step(30)
    assert simulation.ticks == 30
    assert simulation.agents()["a"].path[-1] == (15.5, 1.5, 0)
    simulation.step(10**9)
    assert simulation.finished
    assert simulation.result() == foothold.run(door)
    assert simulation.state_hash == simulation.result().state_hash


def test_an_edit_leaves_the_original_and_a_bad_one_names_its_place():
    walk = foothold.Scenario.from_text(WALK)
    shorter = walk.edit({"agents[0].goal.x": 6.5, "navigation.no_guard": True})
    assert foothold.run(shorter).metrics["distance"] == pytest.approx(4.9, abs=0.04)
    assert walk.to_dict()["agents"][0]["goal"]["x"] == 11.5
    with pytest.raises(foothold.InputError, match="did you mean 'max_ticks'"):
        walk.edit({"max_tick": 3})
    with pytest.raises(foothold.InputError, match="did you mean 'warehouse'"):
        foothold.load("warehous")


def test_a_default_follows_the_edited_field_that_it_depends_on():
    scenario = foothold.Scenario.from_text('profiles { name: "p" }').edit({"max_ticks": 5})
    for copy in (scenario, pickle.loads(pickle.dumps(scenario))):
        profile = copy.edit({"profiles[0].height": 0.9}).to_dict()["profiles"][0]
        assert profile["step_height"] == pytest.approx(0.3)


def test_an_edit_takes_pythons_own_values():
    agents = [{"name": 'é "b"', "start": {"x": 2.5, "y": 2.5}}]
    changes = {"agents": agents, "churn": None, "navigation.shadow": ["cell", "world"]}
    fields = foothold.load("warehouse").edit(changes).to_dict()
    assert (fields["agents"], fields["navigation"]["shadow"]) == (agents, ["cell", "world"])
    assert "churn" not in fields


def test_files_are_still_found_from_elsewhere(tmp_path, monkeypatch):
    shutil.copytree("scenarios/library", tmp_path / "café")
    monkeypatch.chdir(tmp_path)
    scenario = foothold.load("café/graph_reloaded.txtpb")
    expected = foothold.run(scenario)
    monkeypatch.chdir("/")
    scenario.save(tmp_path / "saved.txtpb")
    for copy in (
        scenario.edit({}),
        pickle.loads(pickle.dumps(scenario)),
        tmp_path / "saved.txtpb",
        foothold.Scenario.from_dict(scenario.to_dict()),
        foothold.load(tmp_path / "saved.txtpb"),
    ):
        assert foothold.run(copy) == expected


def test_a_comparison_has_the_rows_of_single_runs_and_suits_pandas(tmp_path):
    door = foothold.Scenario.from_dict(
        foothold.load("door_closes").to_dict() | {"name": "=1+1", "expect": []}
    )
    comparison = foothold.compare(door, ["none", "chunk:size=4"], seeds=2, out=tmp_path / "out")
    singles = [
        foothold.run(door, strategy=strategy, seed=seed).row
        for strategy in ("none", "chunk:size=4")
        for seed in (0, 1)
    ]
    assert (
        sorted(comparison.rows, key=lambda row: (row["strategy"] != "none", row["seed"])) == singles
    )
    misses = pandas.DataFrame(comparison.shadow_rows).groupby("strategy")["missed"].sum()
    assert misses.to_dict() == {"chunk:size=4": 0, "none": 2}
    assert {row["strategy"]: row["missed"] for row in comparison.ranking} == (misses / 2).to_dict()
    assert json.loads((tmp_path / "out/summary.json").read_text()) == comparison.summary
    (saved,) = (tmp_path / "out").glob("scenario_*.txtpb")
    assert saved.name in (tmp_path / "out/manifest.json").read_text()
    with pytest.raises(foothold.InputError, match="did you mean 'cell'"):
        foothold.compare(door, "cel")


def test_a_second_comparison_keeps_the_first(tmp_path, capsys):
    foothold.compare("door_closes", "none", seeds=2, out=tmp_path)
    first = (tmp_path / "runs.csv").read_bytes()
    foothold.compare("door_closes", "none", seeds=1, out=tmp_path)
    assert str(tmp_path / "earlier-1") in capsys.readouterr().err
    assert (tmp_path / "earlier-1/runs.csv").read_bytes() == first
    foothold.compare("door_closes", "cell", seeds=1, out=tmp_path, force=True)
    assert not (tmp_path / "earlier-2").exists()


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    with open("docs/python.md", encoding="utf-8") as manual:
        blocks = [part.partition("```")[0] for part in manual.read().split("```python\n")[1:]]
    assert len(blocks) == 5
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "manual"}
    for block in blocks:
        exec(block, names)
