import copy
import itertools
import pathlib
import runpy
import subprocess
import sys
import warnings

import foothold
import gymnasium
import numpy
import pytest
from foothold import Decision
from foothold.learning import DecisionEnv
from gymnasium.utils.env_checker import check_env
from test_decisions import BOX

MAZE = foothold.load("examples/learning/maze.txtpb").edit({"max_ticks": 100, "crowds[0].count": 10})


def play(env, actions):
    """Returns what each step gave, up to the end of the episode or of the actions."""
    steps = []
    for action in actions:
        observation, reward, ended, truncated, info = env.step(action)
        assert observation in env.observation_space
        assert not truncated
        steps.append((observation.tolist(), reward, info))
        if ended:
            break
    return steps


def random_actions(seed):
    return numpy.random.default_rng(seed).integers(len(Decision), size=10_000)


def named(env, observation):
    return dict(zip(env.features, observation, strict=True))


@pytest.mark.parametrize("scenario", [MAZE, BOX, "door_opens"])
def test_gymnasiums_checker_has_no_complaint(scenario):
    with warnings.catch_warnings(action="error"):
        env = gymnasium.make("foothold/Decisions-v0", scenario=scenario, detours=True, kinds=["a"])
        check_env(env.unwrapped)


def test_only_its_own_module_imports_gymnasium():
    code = "import foothold, sys; sys.exit('gymnasium' in sys.modules or 'numpy' in sys.modules)"
    subprocess.run([sys.executable, "-B", "-c", code], check=True)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"warmup_ticks": 30},
        {"crowds[0].on_arrival": "LEAVE", "navigation.ghost_agents": False},
        {"knowledge": {"loss": 0.3, "sensing": {"range": 4, "false_obstacles_per_second": 0.1}}},
        {"churn": None},
    ],
)
def test_the_rewards_sum_to_the_score(changes):
    env = DecisionEnv(MAZE.edit(changes), detours=True)
    for seed in range(3):
        env.reset(seed=seed)
        total = sum(reward for _, reward, _ in play(env, random_actions(seed)))
        assert 0 < total == pytest.approx(env.result().metrics["score"], abs=1e-12)


def test_the_observation_has_the_worked_values():
    env = DecisionEnv(BOX, obstacles=2, kinds=["box", "trolley"], detours=True)
    observation, info = env.reset(seed=0)
    assert info == {"agent": 0, "tick": 11}
    seen = named(env, observation)
    x = 11.5 - seen["distance_left"]
    assert x == pytest.approx(3.5, abs=0.15)
    # Back to the start and round is 16 m between the centres of cells.
    assert seen.pop("detour") == pytest.approx((x - 1.5) + 16 - (11.5 - x), abs=1)
    expected = {
        "hazard_distance": 8 - 0.33 - x,
        "distance_left": 11.5 - x,
        "speed": 2,
        "seconds_run": 1,
        "obstacle0.present": 1,
        "obstacle0.gap": 0.33,
        "obstacle0.ahead": 8.5 - x,
        "obstacle0.length": 1,
        "obstacle0.width": 1,
        "obstacle0.height": 2,
        "obstacle0.is_box": 1,
    }
    assert seen == pytest.approx(dict.fromkeys(seen, 0) | expected, abs=0.01)

    seen = named(env, play(env, [Decision.WAIT] * 2)[-1][0])
    times = ("waiting", "seconds_invalid", "obstacle0.age_seconds", "seconds_waited")
    assert [seen[name] for name in times] == pytest.approx([1, 1, 1, 0.9])


def test_a_trolley_from_the_right_moves_to_the_left():
    # Without the guard the path does not swing wide, so "ahead" is along X.
    crossing = foothold.load("tests/acceptance/moving/crossing_trolley.txtpb")
    env = DecisionEnv(crossing.edit({"navigation.no_guard": True}))
    seen = named(env, env.reset(seed=0)[0])
    assert seen["obstacle0.left"] < 0
    names = ("velocity_ahead", "velocity_left", "length", "width")
    assert [seen[f"obstacle0.{name}"] for name in names] == pytest.approx([0, 1.5, 1, 3], abs=1e-3)


def test_nothing_is_asked_before_it_is_believed():
    env = DecisionEnv(BOX.edit({"knowledge.delay_seconds": 1}))
    assert env.reset(seed=0)[1]["tick"] == 21


def test_an_agent_is_asked_again_while_it_waits():
    env = DecisionEnv(BOX, ask_every_seconds=1)
    env.reset(seed=0)
    steps = play(env, itertools.repeat(Decision.WAIT))
    assert [info["tick"] for _, _, info in steps[:-1]] == [21, 31, 41]
    assert env.result().agents == foothold.run(BOX, strategy="corridor:response=WAIT").agents


def test_a_detour_is_paid_for_at_once():
    behind = {"name": "b", "start": {"x": 1.5, "y": 3.5}, "goal": {"x": 9.5, "y": 1.5}}
    agents = [*BOX.to_dict()["agents"], behind]
    env = DecisionEnv(BOX.edit({"agents": agents, "navigation.cooldown_ticks": 0}))
    env.reset(seed=0)
    waited, replanned = (
        play(env.copy(), [first, Decision.WAIT])[-1][1]
        for first in (Decision.WAIT, Decision.REPLAN)
    )
    # About 10 m more at 2 m/s, out of two agents' 20 s.
    assert waited - replanned == pytest.approx(5 / 40, abs=0.02)


def test_the_search_for_a_way_round_is_charged():
    metrics = []
    for detours in (False, True):
        env = DecisionEnv(BOX, detours=detours)
        env.reset(seed=0)
        steps = len(play(env, itertools.repeat(Decision.WAIT)))
        metrics.append(env.result().metrics)
    without, searched = metrics
    assert searched["work_searches"] == without["work_searches"] + steps
    assert searched["work_astar_expansions"] > without["work_astar_expansions"]
    assert searched["efficiency"] == without["efficiency"]
    assert searched["score"] < without["score"]


@pytest.mark.parametrize("copier", [DecisionEnv.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_on_as_the_original_does(copier):
    env = DecisionEnv(MAZE, detours=True)
    for steps in range(8):
        env.reset(seed=1)
        play(env, random_actions(0)[:steps])
        twin, other = copier(env), copier(env)
        strayed = play(other, random_actions(2))
        assert play(twin, random_actions(1)) == play(env, random_actions(1)) != strayed
        assert twin.result() == env.result()
    assert twin.reset()[0].tolist() == env.reset()[0].tolist()
    assert play(copier(env), random_actions(1)) == play(env, random_actions(1))


def test_environments_that_end_at_different_steps_form_a_vector():
    envs = gymnasium.make_vec("foothold/Decisions-v0", 2, scenario=BOX)
    envs.reset(seed=0)
    ends = sum(envs.step([Decision.WAIT, Decision.REPLAN])[2] for _ in range(10))
    assert 0 < ends[0] < ends[1]


def test_a_seed_is_the_runs_seed():
    env = DecisionEnv(MAZE.edit({"churn": None}))
    assert env.reset(seed=5)[1] == {"tick": 100}
    ours = env.result()
    assert ours.metrics == foothold.run(MAZE.edit({"churn": None}), seed=5).metrics
    env.reset()
    assert env.result().agents != ours.agents


def test_misuse_raises():
    env = DecisionEnv(BOX)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    for action, error in ((6, ValueError), (-1, ValueError), (0.5, TypeError)):
        with pytest.raises(error):
            env.step(action)
    play(env, itertools.repeat(Decision.REPLAN))
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    for bad in ({"ask_every_seconds": float("nan")}, {"obstacles": -1}):
        with pytest.raises(ValueError, match=next(iter(bad))):
            DecisionEnv(BOX, **bad)


def test_the_manuals_example_runs():
    manual = pathlib.Path("docs/learning.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.split("```python\n")[1].partition("```")[0], names)
    assert names["score"] > 0


def test_the_measurement_of_speed_runs(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["speed.py", "--episodes=1"])
    runpy.run_path("examples/learning/speed.py", run_name="__main__")
    assert capsys.readouterr().out.count("steps a second") == 3


def test_a_short_training_beats_waiting_and_replanning(monkeypatch, capsys):
    options = ["--generations=4", "--candidates=10", "--runs=1", "--test-seeds=12"]
    monkeypatch.setattr(sys, "argv", ["train.py", *options])
    runpy.run_path("examples/learning/train.py", run_name="__main__")  # Exits unless it does.
    assert capsys.readouterr().out.count("learned is ahead by 0.") == 2
