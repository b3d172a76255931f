"""The reports' statistics against SciPy, from the rows of real runs."""

import json
import math

import pandas
import pytest
from foothold import _native
from scipy import stats

SMALL = [
    "world.grid.generate.width=32",
    "world.grid.generate.length=20",
    "crowds[0].count=4",
    "tick_rate_hz=15",
    "max_ticks=240",
]


def report(folder, *words):
    status, _, errors = _native.command([*words, "--out", str(folder)])
    assert status == 0, errors
    rows = {
        mode: pandas.read_csv(folder / name, float_precision="round_trip")
        for mode, name in (("closed_loop", "runs.csv"), ("shadow", "shadow.csv"))
    }
    return json.loads((folder / "summary.json").read_text()), rows


def by_seed(rows, strategy, metric):
    """One value a seed: the mean over the conditions."""
    return rows[rows["strategy"] == strategy].groupby("seed")[metric].mean()


def is_constant(values):
    return values.max() - values.min() <= 1e-9 * values.abs().max()


def holm(p_values):
    ordered = sorted(p_values)
    return [
        min(1, max((len(ordered) - i) * q for i, q in enumerate(ordered) if q <= p))
        for p in p_values
    ]


def check_difference(a, b, found, p, limit):
    """Returns whether it was a t-test."""
    if is_constant(a - b):
        wins = stats.binomtest(len(a), len(a)).pvalue
        assert p == pytest.approx(wins if (a - b).any() else 1)
        return False
    test = stats.ttest_rel(a, b)
    low, high = test.confidence_interval()
    assert p == pytest.approx(test.pvalue, rel=1e-6, abs=0)
    assert [found["low"], found["high"]] == pytest.approx([max(low, -limit), min(high, limit)])
    return True


def check_report(summary, rows):
    modes = {name: entry["mode"] for name, entry in summary["ranking"][0]["metrics"].items()}
    limits = {metric: 1 if metric == "arrival_rate" else math.inf for metric in modes}
    metrics = {pair["metric"] for pair in summary["pairs"]}
    tested = 0
    for metric in metrics:
        table = rows[modes[metric]]
        for place in summary["ranking"]:
            values, found = by_seed(table, place["strategy"], metric), place["metrics"][metric]
            assert found["mean"] == pytest.approx(values.mean())
            if not values.any():
                exact = stats.binomtest(0, len(values), alternative="less").proportion_ci()
                assert found["zero_event_bound"] == pytest.approx(exact.high)
            elif not is_constant(values):
                low, high = stats.ttest_1samp(values, 0).confidence_interval()
                expected = [max(low, 0), min(high, limits[metric])]
                assert [found["low"], found["high"]] == pytest.approx(expected)
        pairs = [pair for pair in summary["pairs"] if pair["metric"] == metric]
        assert len(pairs) == math.comb(len(summary["ranking"]), 2)
        for pair, corrected in zip(pairs, holm([pair["p"] for pair in pairs]), strict=True):
            a, b = (by_seed(table, pair[side], metric) for side in ("strategy", "baseline"))
            tested += check_difference(a, b, pair["difference"], pair["p"], limits[metric])
            assert pair["holm_p"] == pytest.approx(corrected, abs=0)
            assert pair["clear"] == (corrected <= 0.05)
    assert tested >= 6


@pytest.mark.parametrize("seeds", [2, 5, 30])
def test_a_comparison_agrees_with_scipy(tmp_path, seeds):
    words = ["compare", "scenarios/library/warehouse.txtpb", f"--seeds={seeds}"]
    words += ["--strategies=none,always,corridor", *(f"--set={setting}" for setting in SMALL)]
    check_report(*report(tmp_path, *words))


def test_a_sweep_and_its_levels_agree_with_scipy(tmp_path):
    summary, rows = report(tmp_path, "sweep", "scenarios/studies/tiny.txtpb")
    check_report(summary, rows)
    tested = 0
    for row in summary["level_differences"]:
        table = rows[summary["ranking"][0]["metrics"][row["metric"]]["mode"]]
        a, b = (
            by_seed(table[table[row["factor"]] == float(level)], row["strategy"], row["metric"])
            for level in (row["level"], row["baseline_level"])
        )
        tested += check_difference(a, b, row, row["p"], math.inf)
    assert tested >= 2
