"""Calls the program's own `compare` and `check`, so that Python gets the same numbers."""

import contextlib
import csv
import dataclasses
import hashlib
import json
import os
import pathlib
import sys
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

from foothold import _native
from foothold.errors import InputError, RunError
from foothold.running import Row
from foothold.scenario import AnyScenario, FileName, Scenario, loaded
from foothold.strategy import AnyStrategy, Lineup, listed

_BAD_INPUT = 2
_INCOMPLETE = 3
_MOVED_ASIDE = "the earlier results were moved to"
_TEXT_COLUMNS = {"strategy", "driver", "status", "state_hash", "failures"}


@dataclasses.dataclass(frozen=True, repr=False)
class Comparison:
    table: str
    """The ranking, as the program prints it."""
    rows: list[Row]
    """The rows of runs.csv: one for each strategy and seed, with that strategy driving."""
    shadow_rows: list[Row]
    """The rows of shadow.csv: one for each strategy and seed, all judged on the same paths."""
    summary: dict[str, Any]
    """The contents of summary.json, which has the intervals."""

    @property
    def ranking(self) -> list[Row]:
        """A row for each contender, the best first: its rank, notes and the mean of each metric."""
        return [
            {key: place[key] for key in ("rank", "strategy", "failed_runs")}
            | {"notes": "; ".join(place["notes"])}
            | {metric: estimate["mean"] for metric, estimate in place["metrics"].items()}
            for place in self.summary["ranking"]
        ]

    def __repr__(self) -> str:
        return self.table


@dataclasses.dataclass(frozen=True, repr=False)
class Check:
    passed: bool
    table: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.table


def compare(
    scenario: AnyScenario,
    strategies: AnyStrategy | Iterable[AnyStrategy] = (),
    *,
    seeds: int = 10,
    first_seed: int | None = None,
    driver: AnyStrategy = "none",
    rank_by: str | None = None,
    jobs: int | None = None,
    out: FileName | None = None,
    force: bool = False,
) -> Comparison:
    """Ranks the strategies (default: all but `oracle`), and writes the report to `out` if given.

    Earlier results in `out` are moved aside, with a line on stderr, unless `force` replaces them.
    """
    scenario = loaded(scenario)
    lineup = Lineup([driver, *listed(strategies)])
    driver_name, *names = lineup.names
    with lineup, tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(os.path.abspath(out or scratch))
        options = _options(
            strategies=",".join(names) or None,
            seeds=seeds,
            seed=first_seed,
            driver=driver_name,
            rank_by=rank_by,
            jobs=jobs,
            out=folder,
        )
        if force:
            options.append("--force")
        with _saved_in(folder, scenario) as file:
            status, table, messages = _command(["compare", str(file), *options])
            if status == _INCOMPLETE:
                raise RunError(messages)
        for line in messages.splitlines():
            if _MOVED_ASIDE in line:
                print(line, file=sys.stderr)
        return Comparison(
            table,
            _rows(folder / "runs.csv", scenario.name),
            _rows(folder / "shadow.csv", scenario.name),
            json.loads((folder / "summary.json").read_bytes()),
        )


def check(
    strategy: AnyStrategy,
    scenario: AnyScenario | None = None,
    *,
    seeds: int | None = None,
    first_seed: int | None = None,
    allow_misses: bool = False,
) -> Check:
    """Tests a strategy for determinism, save and restore, and misses. See docs/plugins.md."""
    with Lineup([strategy]) as lineup, tempfile.TemporaryDirectory() as scratch:
        (name,) = lineup.names
        # One job, since Python runs one thread at a time.
        words = ["check", *_options(strategy=name, seeds=seeds, seed=first_seed, jobs=1)]
        if allow_misses:
            words.append("--allow-misses")
        if scenario is not None:
            words.append(os.path.join(scratch, "scenario.txtpb"))
            loaded(scenario).save(words[-1])
        status, table, messages = _command(words)
    # The program's command could not repeat a Python class.
    return Check(status == 0, table.partition("To repeat")[0] + messages)


@contextlib.contextmanager
def _saved_in(folder: pathlib.Path, scenario: Scenario) -> Iterator[pathlib.Path]:
    """Saves the scenario for the report's commands, under a name derived from its contents."""
    digest = hashlib.sha256(scenario._native.text(folder).encode()).hexdigest()
    file = folder / f"scenario_{digest[:8]}.txtpb"
    is_new = not file.exists()
    folder.mkdir(parents=True, exist_ok=True)
    scenario.save(file)
    try:
        yield file
    except BaseException:
        if is_new:
            file.unlink()
        raise


def _options(**values: object) -> list[str]:
    given = {name: value for name, value in values.items() if value is not None}
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]


def _command(words: list[str]) -> tuple[int, str, str]:
    status, out, err = _native.command(words)
    messages = err.removeprefix("foothold: ").strip()
    if status == _BAD_INPUT:
        raise InputError("usage", messages)
    if not out:
        raise RunError(messages)
    return status, out, messages


def _rows(file: pathlib.Path, scenario_name: str) -> list[Row]:
    def value(column: str, text: str) -> str | float | None:
        if column == "scenario":
            return scenario_name  # The file guards it against spreadsheets.
        if column in _TEXT_COLUMNS:
            return text
        try:
            number: float | None = json.loads(text) if text else None
        except ValueError:
            return text  # In a column that the user added.
        return number

    with file.open(encoding="utf-8", newline="") as lines:
        return [
            {column: value(column, text) for column, text in row.items()}
            for row in csv.DictReader(lines)
        ]
