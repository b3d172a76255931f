"""Prints the environment's steps for each second of CPU time, resets included."""

import argparse
import pathlib
import time
from collections.abc import Callable

import foothold.learning
import gymnasium


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenario", nargs="?", default=pathlib.Path(__file__).with_name("maze.txtpb")
    )
    parser.add_argument("--episodes", type=int, default=50)
    given = parser.parse_args()

    env = gymnasium.make("foothold/Decisions-v0", scenario=given.scenario, detours=True)
    env.action_space.seed(0)
    policies: dict[str, Callable[[], object]] = {
        "random": env.action_space.sample,
        "always wait": lambda: foothold.Decision.WAIT,
        "always replan": lambda: foothold.Decision.REPLAN,
    }
    for name, policy in policies.items():
        steps, began = 0, time.process_time()
        for seed in range(given.episodes):
            env.reset(seed=seed)
            ended = False
            while not ended:
                _, _, ended, _, _ = env.step(policy())
                steps += 1
        print(f"{name:14} {steps / (time.process_time() - began):7,.0f} steps a second")


if __name__ == "__main__":
    main()
