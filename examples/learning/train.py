"""Learns when to wait and when to go round, by the cross-entropy method. See docs/learning.md."""

import argparse
import pathlib
from collections.abc import Callable, Iterable

import numpy
from foothold import Decision
from foothold.learning import DecisionEnv
from numpy.typing import NDArray

type Array = NDArray[numpy.floating]
type Policy = Callable[[Array], Decision]

SCENARIO = pathlib.Path(__file__).with_name("maze.txtpb")
# The features that the policy reads, each with a typical size. These boxes' lifetimes are
# exponential, so their age tells nothing. For others, add "obstacle0.age_seconds".
INPUTS = {"detour": 10, "hazard_distance": 20}
FIRST_TRAINING_SEED = 1_000_000  # The test seeds begin at 0.


def linear_policy(env: DecisionEnv, weights: Array) -> Policy:
    """Waits if a weighted sum of the inputs is positive. The last weight is the constant term."""
    slopes = numpy.zeros(len(env.features))
    for (name, size), weight in zip(INPUTS.items(), weights[:-1], strict=True):
        slopes[env.features.index(name)] = weight / size
    return lambda seen: Decision.WAIT if slopes @ seen + weights[-1] > 0 else Decision.REPLAN


def scores(env: DecisionEnv, policy: Policy, seeds: Iterable[int]) -> Array:
    totals = []
    for seed in seeds:
        observation, _ = env.reset(seed=seed)
        total, ended = 0.0, False
        while not ended:
            observation, reward, ended, _, _ = env.step(policy(observation))
            total += reward
        totals.append(total)
    return numpy.array(totals)


def train(env: DecisionEnv, generations: int, candidates: int, runs: int, seed: int) -> Array:
    """Fits a Gaussian over the weights to the best quarter of each generation."""
    random = numpy.random.default_rng(seed)
    mean, spread = numpy.zeros(len(INPUTS) + 1), numpy.ones(len(INPUTS) + 1)
    for generation in range(generations):
        # All candidates meet the same mazes and boxes, which takes most of the noise away.
        first = FIRST_TRAINING_SEED + generation * runs
        seeds = range(first, first + runs)
        drawn = random.normal(mean, spread, (candidates, len(mean)))
        fitness = numpy.array([scores(env, linear_policy(env, one), seeds).mean() for one in drawn])
        elite = drawn[numpy.argsort(-fitness, kind="stable")[: max(2, candidates // 4)]]
        # Without the added noise the search would settle too soon.
        mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.3 / (generation + 1)
        print(f"generation {generation + 1}: mean score {fitness.mean():.3f}", flush=True)
    return mean


def interval(differences: Array) -> Array:
    """The 95% percentile bootstrap interval of the mean."""
    resampled = numpy.random.default_rng(0).choice(differences, (10_000, len(differences)))
    return numpy.quantile(resampled.mean(axis=1), [0.025, 0.975])


def beats_fixed_policies(env: DecisionEnv, policy: Policy, seeds: range) -> bool:
    learned = scores(env, policy, seeds)
    print(f"\nOn {len(seeds)} unseen seeds:\nlearned        {learned.mean():.3f}")
    plain = DecisionEnv(SCENARIO, obstacles=0)  # The rivals do not pay for what they do not read.
    rivals: dict[str, Policy] = {
        "always wait": lambda _: Decision.WAIT,
        "always replan": lambda _: Decision.REPLAN,
    }
    lows = []
    for name, rival in rivals.items():
        theirs = scores(plain, rival, seeds)
        low, high = interval(learned - theirs)
        lows.append(low)
        print(
            f"{name:14} {theirs.mean():.3f}  learned is ahead by {(learned - theirs).mean():.3f}"
            f" (95% interval {low:.3f} to {high:.3f})"
        )
    return bool(min(lows) > 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=8)
    parser.add_argument("--candidates", type=int, default=20, help="in each generation")
    parser.add_argument("--runs", type=int, default=4, help="for each candidate")
    parser.add_argument("--test-seeds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the search for weights")
    given = parser.parse_args()
    if min(given.generations, given.runs) < 1 or min(given.candidates, given.test_seeds) < 2:
        parser.error("give at least 1 generation and run, and 2 candidates and test seeds")

    env = DecisionEnv(SCENARIO, obstacles=1, detours=True)
    weights = train(env, given.generations, given.candidates, given.runs, given.seed)
    terms = (
        f"{weight / size:+.3f} {name}"
        for (name, size), weight in zip(INPUTS.items(), weights[:-1], strict=True)
    )
    print(f"\nWait if {' '.join(terms)} {weights[-1]:+.3f} > 0")
    if not beats_fixed_policies(env, linear_policy(env, weights), range(given.test_seeds)):
        raise SystemExit("The learned policy is not clearly ahead of both.")


if __name__ == "__main__":
    main()
