import concurrent.futures
import threading

import foothold
import pytest

BUSY = foothold.load("warehouse").edit({"crowds[0].count": 5, "max_ticks": 300})
DOOR = foothold.load("door_closes")


class Cells(foothold.Strategy):
    sound = True

    def __init__(self):
        self.cells = {}

    def on_applied(self, agent, path):
        self.cells[agent] = set(path.cells())

    def on_dropped(self, agent):
        del self.cells[agent]

    def judge(self, now):
        for agent, cells in self.cells.items():
            if cells.intersection(now.changes):
                now.flag(agent)


def calling(function):
    class Calling(foothold.Strategy):
        def judge(self, now):
            function(now)

    return Calling


def test_a_twin_of_cell_scores_and_drives_as_cell_does():
    rows = foothold.compare(BUSY, [Cells, "cell"], seeds=2, jobs=2)
    for found, column in ((rows.rows, "state_hash"), (rows.shadow_rows, "false_alarms")):
        ours, theirs = (
            [row[column] for row in found if row["strategy"] == name] for name in ("Cells", "cell")
        )
        assert ours == theirs
        assert any(ours)


def test_a_class_can_be_a_contender_with_settings():
    ours = foothold.Contender(Cells, {"planner": "jps", "no_guard": True})
    theirs = "cell:planner=jps:no_guard=true"
    rows = foothold.compare(BUSY, [ours, theirs, Cells], seeds=1).rows
    hashes = {row["strategy"]: row["state_hash"] for row in rows}
    assert hashes["Cells:planner=jps:no_guard=true"] == hashes[theirs] != hashes["Cells"]
    assert foothold.run(BUSY, strategy=ours).state_hash == hashes[theirs]
    with pytest.raises(foothold.InputError, match="belongs in a factor"):
        foothold.run(BUSY, strategy="cell:max_ticks=5")


def test_the_sweep_finds_the_door_where_it_is():
    distances = []
    foothold.run(
        DOOR,
        strategy="none",
        shadows=calling(
            lambda now: distances.extend(
                now.progress(agent) + ahead
                for agent in now.agents
                if (ahead := now.distance_to_hazard(agent)) is not None
            )
        ),
    )
    # From x = 1.5 to the cell at x = 12, less the footprint of 0.33 m.
    assert distances[0] == pytest.approx(10.17, abs=1e-3)


def test_check_passes_a_good_one_and_finds_a_forgetful_one():
    class Forgetful(Cells):
        def restore(self, state):
            self.cells.clear()

        def on_dropped(self, agent):
            self.cells.pop(agent, None)

    assert foothold.check(Cells, DOOR, seeds=1)
    verdict = foothold.check(Forgetful, DOOR, seeds=1)
    assert not verdict
    assert "save and restore  FAILED" in verdict.table


@pytest.mark.parametrize(
    "use",
    [
        lambda strategy: foothold.run(DOOR, strategy=strategy),
        lambda strategy: foothold.Simulation(DOOR, shadows=[strategy]).step(5),
        lambda strategy: foothold.compare(DOOR, strategy, seeds=3, jobs=2),
    ],
)
def test_its_exception_reaches_the_caller_once(use):
    with pytest.raises(ZeroDivisionError):
        use(calling(lambda now: 1 / 0))
    use(calling(lambda now: None))


def test_one_that_cannot_be_copied_troubles_no_later_call():
    locked = Cells()
    locked.lock = threading.Lock()
    with pytest.raises(TypeError, match="pickle"):
        foothold.run(DOOR, strategy=locked)
    assert foothold.run(DOOR, strategy=Cells).metrics["arrived"] == 1


def test_threads_share_a_class_and_keep_their_own_exceptions():
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        broken = pool.submit(foothold.compare, DOOR, calling(lambda now: 1 / 0), seeds=3)
        runs = [pool.submit(foothold.run, DOOR, strategy=Cells) for _ in range(6)]
    assert isinstance(broken.exception(), ZeroDivisionError)
    assert {run.result().state_hash for run in runs} == {
        foothold.run(DOOR, strategy="cell").state_hash
    }


def test_a_kept_path_is_saved_with_its_strategy():
    class Keeper(foothold.Strategy):
        def on_applied(self, agent, path):
            self.path = path

        def judge(self, now):
            if now.agents and set(self.path.cells()).intersection(now.changes):
                now.flag(0)

    assert foothold.check(Keeper, DOOR, seeds=1)


def test_misuse_raises_and_crashes_nothing():
    kept = []
    foothold.Simulation(DOOR, strategy=calling(kept.append)).step()
    with pytest.raises(foothold.StaleError):
        kept[0].flag(0)
    with pytest.raises(ValueError, match="no path"):
        foothold.run(DOOR, strategy=calling(lambda now: now.flag(99)))
    with pytest.raises(ValueError, match="not on the map"):
        foothold.run(DOOR, strategy=calling(lambda now: now.cost((-1, 0))))

    simulation = foothold.Simulation(DOOR, strategy=calling(lambda now: simulation.step()))
    with pytest.raises(foothold.RefusedError, match="middle of a tick"):
        simulation.step()
    with pytest.raises(foothold.RunError):
        simulation.result()
