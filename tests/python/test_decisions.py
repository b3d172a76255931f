import copy
import pickle

import foothold
import pytest
from foothold import Decision

# The way is 10 m, and the way round 16 m. A box blocks the way from 1 s to 5 s.
BOX = foothold.Scenario.from_text("""
    max_ticks: 200 tick_rate_hz: 10
    world {
      grid {
        rows: ["#############", "#...........#", "#.#########.#", "#.#########.#", "#...........#"]
      }
      bodies { name: "box" box { x: 1 y: 1 z: 2 } position { x: 8.5 y: 1.5 z: 1 } absent: true }
    }
    agents { name: "a" start { x: 1.5 y: 1.5 } goal { x: 11.5 y: 1.5 } }
    events { tick: 10 spawn: "box" }
    events { tick: 50 remove: "box" }""")
LASTING_BOX = BOX.edit({"events": [{"tick": 10, "spawn": "box"}]})


class Always(foothold.Strategy):
    def __init__(self, decision):
        self.decision = decision
        self.waiting = {}
        self.obstacles = {}

    def judge(self, now):
        self.waiting[now.tick] = now.waiting
        self.obstacles[now.tick] = now.obstacles
        for agent in now.agents:
            if now.distance_to_hazard(agent) is not None:
                now.decide(agent, self.decision)


def watched(scenario, decision):
    simulation = foothold.Simulation(scenario, strategy=Always(decision))
    simulation.step(10**6)
    return simulation


@pytest.mark.parametrize(
    ("decision", "response"),
    [
        (Decision.FLAG, "REVALIDATE"),
        (Decision.RECHECK, "REVALIDATE"),
        (Decision.REPAIR, "REPAIR"),
        (Decision.REPLAN, "REPLAN"),
        (Decision.WAIT, "WAIT"),
    ],
)
def test_a_decision_does_what_the_response_of_its_name_does(decision, response):
    ours = foothold.run(BOX, strategy=Always(decision))
    assert ours.agents == foothold.run(BOX, strategy=f"corridor:response={response}").agents
    assert (ours.metrics["distance"] < 10.01) == (decision == Decision.WAIT)


def test_deferring_is_no_flag():
    metrics = foothold.run(BOX, strategy=Always(Decision.DEFER)).metrics
    assert (metrics["detected"], metrics["missed"], metrics["guard_stops"]) == (0, 1, 1)


def test_a_strategy_sees_the_obstacle_and_who_waits_for_it():
    seen = watched(BOX, Decision.WAIT).strategy
    assert [tick for tick, listed in seen.obstacles.items() if listed] == list(range(10, 50))
    assert [tick for tick, agents in seen.waiting.items() if agents == [0]] == list(range(11, 51))
    (box,) = seen.obstacles[35]
    assert (box.id, box.kind, box.velocity) == (1, "box", (0, 0, 0))
    assert box.age_seconds == pytest.approx(2.5)
    assert [*box.extent[0], *box.extent[1]] == pytest.approx([8, 1, 0, 9, 2, 2], abs=1e-6)
    assert pickle.loads(pickle.dumps(box)) == copy.deepcopy(box) == box != seen.obstacles[36][0]


def test_obstacles_are_as_believed():
    seen = watched(BOX.edit({"knowledge.delay_seconds": 1}), Decision.WAIT).strategy
    assert min(tick for tick, listed in seen.obstacles.items() if listed) == 20


def test_a_moving_obstacle_has_its_velocity():
    trolley = foothold.load("tests/acceptance/moving/crossing_trolley.txtpb")
    simulation = foothold.Simulation(trolley, strategy=Always(Decision.WAIT))
    simulation.step(10)
    assert simulation.strategy.obstacles[9][0].velocity == pytest.approx((0, 1.5, 0))


def test_a_path_gives_the_agents_place():
    class Locator(foothold.Strategy):
        def judge(self, now):
            for agent in now.agents:
                self.path = now.path(agent)
                self.place = self.path.point_at(now.progress(agent))

    simulation = foothold.Simulation(BOX, strategy=Locator)
    simulation.step(5)
    place = simulation.agents()["a"].position
    simulation.step()
    assert simulation.strategy.place == pytest.approx(place, abs=1e-3)
    assert simulation.strategy.path.point_at(99) == (11.5, 1.5, 0)


def test_check_passes_one_that_waits_for_ever_and_not_one_that_defers():
    assert watched(LASTING_BOX, Decision.WAIT).result().metrics["arrived"] == 0
    assert foothold.check(Always(Decision.WAIT), LASTING_BOX, seeds=1)
    verdict = foothold.check(Always(Decision.DEFER), LASTING_BOX, seeds=1)
    assert not verdict
    assert "flagged 0 at once and missed 1. It raised 0 false alarms" in verdict.table


@pytest.mark.parametrize(
    ("agent", "decision", "error", "message"),
    [
        (7, Decision.WAIT, ValueError, "no path"),
        (0, "wait", TypeError, "Decision"),
        (0, 17, TypeError, "Decision"),
        (0, None, TypeError, "Decision"),
    ],
)
def test_a_bad_decision_raises(agent, decision, error, message):
    class Bad(foothold.Strategy):
        def judge(self, now):
            if now.agents:
                now.decide(agent, decision)

    with pytest.raises(error, match=message):
        foothold.run(BOX, strategy=Bad)
