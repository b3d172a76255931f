import abc
import contextlib
import copy
import functools
import pickle
from collections.abc import Iterable, Iterator

from foothold import _native


class Strategy(abc.ABC):
    """An invalidation strategy. Each run works with a deep copy of the object that it is given."""

    name: str = ""
    """Of letters, digits and '_'. Default: the class's."""

    sound: bool = False
    """Whether it flags every invalid path on the tick that it becomes so."""

    @abc.abstractmethod
    def judge(self, now: _native.Observation) -> None:
        """Called on each tick, once the map is up to date. Flags paths through `now`."""

    def on_applied(self, agent: int, path: _native.Path) -> None:  # noqa: B027
        """The agent has taken on a path, which is valid."""

    def on_dropped(self, agent: int) -> None:  # noqa: B027
        """The agent has given its path up. This always comes before it takes on another."""

    def save(self) -> bytes:
        """Its state, for check(). Override this and restore() if it cannot be pickled."""
        return pickle.dumps(vars(self))

    def restore(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


type AnyStrategy = str | Strategy | type[Strategy]


@contextlib.contextmanager
def admitted(strategies: Iterable[AnyStrategy]) -> Iterator[list[str]]:
    """Makes the engine know these for a while, and gives the name of each."""
    with contextlib.ExitStack() as stack:
        names: dict[int, str] = {}
        given = list(strategies)
        for strategy in given:
            if id(strategy) not in names:
                names[id(strategy)] = _admit(strategy, stack)
        yield [names[id(strategy)] for strategy in given]


def _admit(strategy: AnyStrategy, stack: contextlib.ExitStack) -> str:
    if isinstance(strategy, str):
        return strategy
    model = strategy() if isinstance(strategy, type) else strategy
    if not isinstance(model, Strategy):
        raise TypeError(f"{strategy!r} is neither a strategy's name nor a foothold.Strategy")
    name = model.name or type(model).__name__
    admission = _native.Admission(name, model.sound, functools.partial(copy.deepcopy, model))
    stack.callback(admission.dismiss)
    return name


def listed(strategies: AnyStrategy | Iterable[AnyStrategy]) -> list[AnyStrategy]:
    """One strategy stands for a list of one, and not for a list of letters."""
    return [strategies] if isinstance(strategies, str | Strategy | type) else list(strategies)
