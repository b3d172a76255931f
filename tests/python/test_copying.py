import copy
import gc
import weakref

import foothold
import pytest

MAZE = foothold.load("examples/learning/maze.txtpb").edit({"max_ticks": 60, "crowds[0].count": 6})


class Alternating(foothold.Strategy):
    """Its decisions depend on all that it has seen, and it cannot be pickled."""

    def __init__(self):
        self.hazards = 0
        self.applied = []
        self.choose = lambda count: (foothold.Decision.WAIT, foothold.Decision.REPLAN)[count % 2]

    def on_applied(self, agent, path):
        self.applied.append(path)

    def judge(self, now):
        for agent in now.agents:
            if now.distance_to_hazard(agent) is not None:
                self.hazards += 1
                now.decide(agent, self.choose(self.hazards // 5 + len(self.applied)))


def finish(simulation):
    simulation.step(10**6)
    return simulation.result()


@pytest.mark.parametrize("copier", [foothold.Simulation.copy, copy.copy, copy.deepcopy])
@pytest.mark.parametrize("ticks", [0, 25, 60])
def test_a_copy_goes_on_as_the_original_does(copier, ticks):
    judges = {"strategy": Alternating, "shadows": ["cell", Alternating]}
    original = foothold.Simulation(MAZE, **judges)
    original.step(ticks)
    twin = copier(original)
    assert (twin.ticks, twin.state_hash) == (ticks, original.state_hash)
    assert len(twin.strategy.applied) == len(original.strategy.applied)
    assert finish(twin.copy()) == finish(twin) == foothold.run(MAZE, **judges)
    assert original.ticks == ticks
    assert finish(original) == twin.result()
    assert twin.strategy.hazards == original.strategy.hazards > 0


def test_a_change_to_the_live_strategy_acts_on_its_own_run_alone():
    given = Alternating()
    original = foothold.Simulation(MAZE, strategy=given)
    original.step(10)
    twin = original.copy()
    twin.strategy.choose = lambda count: foothold.Decision.DEFER
    assert finish(twin).state_hash != finish(original).state_hash
    assert original.result() == foothold.run(MAZE, strategy=given)
    assert given.hazards == 0 < original.strategy.hazards


def test_the_driver_and_the_shadows_are_told_apart():
    shadowed = foothold.Simulation(MAZE, strategy="cell", shadows=["world", Alternating])
    assert (shadowed.strategy, list(shadowed.shadows)) == (None, ["Alternating"])
    driver = foothold.Contender(Alternating, {"planner": "jps"})
    both = foothold.Simulation(MAZE, strategy=driver, shadows=Alternating).copy()
    assert isinstance(both.strategy, Alternating)
    assert both.strategy is not both.shadows["Alternating"]


def test_a_dropped_simulation_frees_its_strategy():
    strategy = weakref.ref(foothold.Simulation(MAZE, strategy=Alternating).copy().strategy)
    gc.collect()
    assert strategy() is None


def test_a_run_is_not_copied_in_a_tick_or_once_it_has_failed():
    class Copier(foothold.Strategy):
        def judge(self, now):
            simulation.copy()

    simulation = foothold.Simulation(MAZE, strategy=Copier)
    with pytest.raises(foothold.RefusedError, match="middle of a tick"):
        simulation.step()
    with pytest.raises(foothold.RunError):
        simulation.copy()
