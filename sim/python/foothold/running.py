import copy
import dataclasses
import json
from collections.abc import Iterable
from typing import Any, Self

from foothold import _native
from foothold.errors import RunError
from foothold.scenario import AnyScenario, loaded
from foothold.strategy import AnyStrategy, Lineup, Strategy, listed

type Point = tuple[float, float, float]
type Metrics = dict[str, float | None]
type Row = dict[str, str | float | None]


@dataclasses.dataclass(frozen=True)
class Result:
    """What `foothold run --json` prints. docs/metrics.md defines the metrics."""

    scenario: str
    strategy: str
    seed: int
    status: str
    """Either ok or expectation_failed."""
    failures: list[str]
    ticks: int
    state_hash: str
    metrics: Metrics
    shadow: dict[str, Metrics]
    agents: dict[str, dict[str, Any]]

    @property
    def row(self) -> Row:
        """This result as a row with the columns of runs.csv."""
        keys = ("scenario", "strategy", "seed", "status", "state_hash")
        ending: Row = {"ticks": self.ticks, "failures": " | ".join(self.failures)}
        return {key: getattr(self, key) for key in keys} | self.metrics | ending


@dataclasses.dataclass(frozen=True)
class Agent:
    position: Point
    arrived: bool
    path: list[Point]
    """The remaining path. Empty if the agent has no path."""


def run(
    scenario: AnyScenario,
    *,
    strategy: AnyStrategy | None = None,
    shadows: AnyStrategy | Iterable[AnyStrategy] = (),
    seed: int | None = None,
) -> Result:
    """Runs a scenario to its end. It supplies the defaults, and its own shadows are scored too."""
    lineup, driver, others = _judges(strategy, shadows)
    with lineup:
        text = _native.run(loaded(scenario)._native, seed, driver, others)
    return result_from(text)


class Simulation:
    """A run that you step yourself. It takes the arguments of run(), but is not audited."""

    def __init__(
        self,
        scenario: AnyScenario,
        *,
        strategy: AnyStrategy | None = None,
        shadows: AnyStrategy | Iterable[AnyStrategy] = (),
        seed: int | None = None,
    ) -> None:
        # The engine makes the driver first. `make` must not hold `self`: the cycle would pass
        # through native code, where the garbage collector cannot see it.
        live: list[tuple[str, Strategy]] = []

        def make(name: str, model: Strategy) -> Strategy:
            live.append((name, copy.deepcopy(model)))
            return live[-1][1]

        lineup, driver, others = _judges(strategy, shadows)
        self._lineup = lineup.making(make)
        self._live = live
        with self._lineup:
            self._native = _native.Stepper(loaded(scenario)._native, seed, driver, others)
        driver_name = self._native.driver().partition(":")[0]
        self._python_drives = any(name == driver_name for name, _ in live)

    @property
    def strategy(self) -> Strategy | None:
        """The run's own copy of its driver, to read or change. None unless that is in Python."""
        return self._live[0][1] if self._python_drives else None

    @property
    def shadows(self) -> dict[str, Strategy]:
        """The run's own copies of its Python shadows, by name."""
        return dict(self._live[1:] if self._python_drives else self._live)

    def copy(self) -> Self:
        """Returns an independent run in the same state, with deep copies of its strategies."""
        return copy.deepcopy(self)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        if self._native.failed():
            self.result()
        twin = memo[id(self)] = object.__new__(type(self))
        shared = {"_lineup", "_native"}
        own = {name: value for name, value in vars(self).items() if name not in shared}
        vars(twin).update(copy.deepcopy(own, memo))
        copies = iter(twin._live)
        twin._lineup = self._lineup.making(lambda name, model: next(copies)[1])
        with twin._lineup:
            twin._native = _native.Stepper(self._native)
        return twin

    def step(self, ticks: int = 1) -> None:
        """Advances by `ticks`, or until the run finishes. Raises RunError if the run has failed."""
        self._native.step(ticks)
        self._lineup.raise_what_was_thrown()
        if self._native.failed():
            self.result()

    @property
    def finished(self) -> bool:
        return self._native.finished()

    @property
    def ticks(self) -> int:
        return self._native.ticks()

    @property
    def state_hash(self) -> str:
        return f"{self._native.hash():016x}"

    def agents(self) -> dict[str, Agent]:
        return {
            name: Agent(position, arrived, path)
            for name, position, arrived, path in self._native.agents()
        }

    def result(self) -> Result:
        """The result so far. Expectations are checked only once the run has finished."""
        return result_from(self._native.result())


def _judges(
    strategy: AnyStrategy | None, shadows: AnyStrategy | Iterable[AnyStrategy]
) -> tuple[Lineup, str | None, list[str]]:
    """Returns the lineup, the driver's name and the shadows' names."""
    drivers = [] if strategy is None else [strategy]
    lineup = Lineup(drivers + listed(shadows))
    return lineup, (lineup.names[0] if drivers else None), lineup.names[len(drivers) :]


def result_from(text: str) -> Result:
    """Reads a run's JSON. Raises RunError if the run failed."""
    fields = json.loads(text)
    if fields["status"] == "failed":
        raise RunError("; ".join(fields["failures"]))
    fields["seed"] = int(fields["seed"])
    return Result(**{field.name: fields[field.name] for field in dataclasses.fields(Result)})
