import abc
import contextlib
import copy
import dataclasses
import functools
import pickle
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Self

from foothold import _native


class Strategy(abc.ABC):
    """An invalidation strategy. Each run works with a deep copy of the object that it is given.

    `Simulation.strategy` is that copy.
    """

    name: str = ""
    """A name made of letters, digits and '_'. Default: the name of the class."""

    sound: bool = False
    """Whether the strategy flags every path on the tick that the path becomes invalid."""

    @abc.abstractmethod
    def judge(self, now: _native.Observation) -> None:
        """Called on each tick, once the map is up to date. Flags and decides through `now`."""

    def on_applied(self, agent: int, path: _native.Path) -> None:  # noqa: B027
        """Called when the agent starts to follow a path, which is valid at that moment."""

    def on_dropped(self, agent: int) -> None:  # noqa: B027
        """Called when the agent gives up its path, always before on_applied() for the next one."""

    def save(self) -> bytes:
        """Returns the state, for check(). Override this and restore() if it cannot be pickled."""
        return pickle.dumps(vars(self))

    def restore(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


@dataclasses.dataclass(frozen=True)
class Contender:
    """A strategy with settings. A named strategy can also be written "corridor:planner=jps"."""

    strategy: str | Strategy | type[Strategy]
    settings: Mapping[str, str | float | bool]
    """Such as {"planner": "jps"}: parameters, and fields of `navigation` and of `profiles`."""


type AnyStrategy = str | Strategy | type[Strategy] | Contender
type Maker = Callable[[str, Strategy], Strategy]  # From a name and the object that was given.


# The engine knows strategies by name, so threads that use the same name take turns.
_TURNS: dict[str, threading.RLock] = {}


class Lineup:
    """Registers strategies with the engine for a `with` block, then re-raises their exceptions."""

    def __init__(self, strategies: Iterable[AnyStrategy]) -> None:
        contenders = [
            one if isinstance(one, Contender) else Contender(one, {}) for one in strategies
        ]
        given = [contender.strategy for contender in contenders]
        models = {id(one): _model_of(one) for one in given if not isinstance(one, str)}
        self._models = [(_name_of(model), model) for model in models.values()]
        self._make: Maker = lambda name, model: copy.deepcopy(model)
        self._admissions: list[_native.Admission] = []
        self.names = [
            (one if isinstance(one, str) else _name_of(models[id(one)]))
            + "".join(f":{key}={_text_of(value)}" for key, value in contender.settings.items())
            for one, contender in zip(given, contenders, strict=True)
        ]

    def making(self, make: Maker) -> Self:
        """Returns a lineup of the same strategies, whose runs get their objects from `make`."""
        lineup = copy.copy(self)
        lineup._make, lineup._admissions = make, []
        return lineup

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            for name, model in sorted(self._models, key=lambda named: named[0]):
                stack.enter_context(_TURNS.setdefault(name, threading.RLock()))
                factory = functools.partial(self._make, name, model)
                self._admissions.append(_native.Admission(name, model.sound, factory))
                stack.callback(self._admissions[-1].dismiss)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()
        self.raise_what_was_thrown()

    def raise_what_was_thrown(self) -> None:
        for admission in self._admissions:
            admission.raise_what_was_thrown()


def _model_of(strategy: Strategy | type[Strategy]) -> Strategy:
    model = strategy() if isinstance(strategy, type) else strategy
    if not isinstance(model, Strategy):
        raise TypeError(f"{strategy!r} is neither a strategy's name nor a foothold.Strategy")
    return model


def _name_of(model: Strategy) -> str:
    return model.name or type(model).__name__


def _text_of(value: str | float | bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    needs_quotes = not text.startswith(("[", "{")) and (":" in text or "," in text)
    return f'"{text}"' if needs_quotes else text


def listed(strategies: AnyStrategy | Iterable[AnyStrategy]) -> list[AnyStrategy]:
    """Wraps a single strategy in a list, so that a name is not split into letters."""
    if isinstance(strategies, str | Strategy | type | Contender):
        return [strategies]
    return list(strategies)
