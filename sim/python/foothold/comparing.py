"""Calls the program's own `compare` and `check`, so that Python gets the same numbers."""

import contextlib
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
from foothold.commands import INCOMPLETE, checked, options_for, ranking_in, read_rows
from foothold.errors import RunError
from foothold.running import Row
from foothold.scenario import AnyScenario, FileName, Scenario, loaded
from foothold.strategy import AnyStrategy, Lineup, listed

_MOVED_ASIDE = "the earlier results were moved to"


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
        return ranking_in(self.summary)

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
        options = options_for(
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
            if status == INCOMPLETE:
                raise RunError(messages)
        for line in messages.splitlines():
            if _MOVED_ASIDE in line:
                print(line, file=sys.stderr)
        named: Row = {"scenario": scenario.name}  # The files escape its control characters.
        return Comparison(
            table,
            [row | named for row in read_rows(folder / "runs.csv")],
            [row | named for row in read_rows(folder / "shadow.csv")],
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
        words = ["check", *options_for(strategy=name, seeds=seeds, seed=first_seed, jobs=1)]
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


def _command(words: list[str]) -> tuple[int, str, str]:
    return checked(*_native.command(words))
