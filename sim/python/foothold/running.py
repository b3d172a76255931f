import dataclasses
import json
from collections.abc import Iterable
from typing import Any

from foothold import _native
from foothold.errors import RunError
from foothold.scenario import AnyScenario, loaded
from foothold.strategy import AnyStrategy, Lineup, listed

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
    return _result(text)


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
        self._lineup, driver, others = _judges(strategy, shadows)
        with self._lineup:
            self._native = _native.Stepper(loaded(scenario)._native, seed, driver, others)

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
        return _result(self._native.result())


def _judges(
    strategy: AnyStrategy | None, shadows: AnyStrategy | Iterable[AnyStrategy]
) -> tuple[Lineup, str | None, list[str]]:
    """Returns the lineup, the driver's name and the shadows' names."""
    drivers = [] if strategy is None else [strategy]
    lineup = Lineup(drivers + listed(shadows))
    return lineup, (lineup.names[0] if drivers else None), lineup.names[len(drivers) :]


def _result(text: str) -> Result:
    fields = json.loads(text)
    if fields["status"] == "failed":
        raise RunError("; ".join(fields["failures"]))
    fields["seed"] = int(fields["seed"])
    return Result(**{field.name: fields[field.name] for field in dataclasses.fields(Result)})
