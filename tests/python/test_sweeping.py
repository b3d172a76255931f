import pathlib

import foothold
import pytest

DOOR = pathlib.Path("scenarios/library/door_closes.txtpb").absolute()


def study(folder, strategies):
    file = folder / "doors.txtpb"
    file.write_text(f"""
        scenarios {{ file: "{DOOR}" name: "=door" }}
        strategies: {strategies}
        factors {{ name: "closes at" field: "events[0].tick" numbers: [30, 60] }}
        factors {{ field: "navigation.no_guard" values: "false" }}
        seeds: 2""")
    return file


def test_a_sweep_has_the_rows_of_single_runs_and_resumes(tmp_path):
    file, out = study(tmp_path, ["none", "corridor"]), tmp_path / "out"
    swept = foothold.sweep(file, jobs=1, out=out)
    assert len(swept.rows) == len(swept.shadow_rows) == 8
    for row in swept.rows:
        door = foothold.load(DOOR).edit({"events[0].tick": row["closes at"]})
        single = foothold.run(door, strategy=row["strategy"], seed=row["seed"])
        assert row.items() >= single.metrics.items()
        assert (row["scenario"], row["state_hash"]) == ("=door", single.state_hash)
        assert row["navigation.no_guard"] == "false"
    assert [place["strategy"] for place in swept.ranking] == ["corridor", "none"]
    scores = [row["score"] for row in swept.rows if row["strategy"] == "corridor"]
    assert swept.ranking[0]["score"] == pytest.approx(sum(scores) / 4)

    journal = (out / "journal").read_bytes()
    assert foothold.sweep(file, out=out) == swept
    assert (out / "journal").read_bytes() == journal
    with pytest.raises(foothold.RunError, match="the study has changed"):
        foothold.sweep(study(tmp_path, ["none", "cell"]), out=out)


def test_a_python_strategy_is_refused_with_the_reason(tmp_path):
    with pytest.raises(foothold.InputError, match=r"(?s)'Nearby'.*cannot name a Python strategy"):
        foothold.sweep(study(tmp_path, ["none", "Nearby"]))
    with pytest.raises(foothold.InputError, match="did you mean 'tiny'"):
        foothold.sweep("tinyy")
