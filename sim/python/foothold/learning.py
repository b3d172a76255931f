"""A Gymnasium environment whose actions are a strategy's decisions. See docs/learning.md.

Importing this module registers the id "foothold/Decisions-v0". Only it needs Gymnasium and NumPy.
"""

import copy
import operator
from collections.abc import Iterable
from typing import Any, Self, SupportsIndex

import gymnasium
import numpy
from numpy.typing import NDArray

from foothold import _native
from foothold._native import Decision
from foothold.running import Result, result_from
from foothold.scenario import AnyScenario, loaded

__all__ = ["DecisionEnv"]

type Features = NDArray[numpy.float32]

_MOST_OBSTACLES = 1000
_DECISIONS = list(Decision)


class DecisionEnv(gymnasium.Env[Features, SupportsIndex]):
    """An episode is a run. A step is one Decision, for one agent whose path is invalid as believed.

    The rewards of an episode sum to the run's score. The policy's own computation is not charged.
    """

    features: list[str]
    """The name of each number in an observation."""

    def __init__(
        self,
        scenario: AnyScenario = "warehouse",
        *,
        ask_every_seconds: float = 0.5,
        obstacles: int = 3,
        kinds: Iterable[str] = (),
        detours: bool = False,
        render_mode: None = None,
    ) -> None:
        """
        ask_every_seconds: how soon an agent is asked again, if its path stays invalid.
        obstacles: how many an observation describes, nearest to the hazard first.
        kinds: the kinds of obstacle that an observation tells apart.
        detours: whether to search for the way round before each step, which is charged as work.
        """
        if not 0 < ask_every_seconds <= 1e6:
            raise ValueError("ask_every_seconds must be above 0, and at most 1000000")
        if not 0 <= operator.index(obstacles) <= _MOST_OBSTACLES:
            raise ValueError(f"obstacles must be from 0 to {_MOST_OBSTACLES}")
        if render_mode is not None:
            raise ValueError("there is no render mode")
        kinds = [kinds] if isinstance(kinds, str) else list(kinds)
        self._scenario = loaded(scenario)
        self._settings = (float(ask_every_seconds), operator.index(obstacles), kinds, bool(detours))
        self._episode: _native.Episode | None = None
        self._ended = False

        names, lows, highs = zip(*_native.Questioning(*self._settings).features(), strict=True)
        self.features = list(names)
        self.observation_space = gymnasium.spaces.Box(
            numpy.array(lows, numpy.float32), numpy.array(highs, numpy.float32)
        )
        self.action_space = gymnasium.spaces.Discrete(len(Decision))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        """Begins the run with that seed, or else with one drawn from `np_random`."""
        if options:
            raise ValueError("reset() has no options")
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**63))
        elif seed >= 2**64:
            raise ValueError("a seed must fit in 64 bits")
        questioning = _native.Questioning(*self._settings)
        self._episode = _native.Episode(self._scenario._native, seed, questioning)
        self._ended = False
        self._episode.advance()
        return self._observe(self._episode)

    def step(self, action: SupportsIndex) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        """Decides for the agent that was last observed, and runs on until one must be asked."""
        episode = self._episode
        if episode is None or self._ended:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset()")
        number = operator.index(action)
        if not 0 <= number < len(_DECISIONS):
            raise ValueError(f"{number} is not a Decision: give 0 to {len(_DECISIONS) - 1}")
        episode.answer(_DECISIONS[number])
        episode.advance()
        observation, info = self._observe(episode)
        self._ended = "agent" not in info
        return observation, episode.take_reward(), self._ended, False, info

    def result(self) -> Result:
        """The run's result so far. The scenario's expectations are not checked."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("no episode has begun: call reset()")
        return result_from(self._episode.result())

    def copy(self) -> Self:
        """Returns an independent environment in the same state, as copy.deepcopy() does."""
        return copy.deepcopy(self)

    __copy__ = copy

    def _observe(self, episode: _native.Episode) -> tuple[Features, dict[str, Any]]:
        agent, tick, features = episode.question()
        if agent is None:
            if episode.failed():
                self.result()
            return numpy.zeros(len(self.features), numpy.float32), {"tick": tick}
        return numpy.frombuffer(features).astype(numpy.float32), {"agent": agent, "tick": tick}


gymnasium.register("foothold/Decisions-v0", entry_point="foothold.learning:DecisionEnv")
