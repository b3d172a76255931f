"""Calls the program's own `sweep`, so that Python gets the same numbers and the same folder."""

import dataclasses
import json
import os
import pathlib
import subprocess
import sys
import tempfile
from collections.abc import Iterable

from foothold import _native
from foothold.commands import BAD_INPUT, INCOMPLETE, checked, options_for, read_rows
from foothold.comparing import Comparison
from foothold.errors import RunError
from foothold.running import Row
from foothold.scenario import FileName

_NO_PYTHON_STRATEGIES = """
A study cannot name a Python strategy: its runs are made in other processes, and its journal could
not tell that the code had changed. Call compare() for each condition, or write a plugin."""


@dataclasses.dataclass(frozen=True, repr=False)
class Sweep(Comparison):
    """A comparison with rows for each condition, which name its factors, and one ranking."""

    tuning_rows: list[Row]
    """The rows of tuning_runs.csv. Empty unless the study has tuning seeds."""


def sweep(
    study: FileName,
    *,
    jobs: int | None = None,
    out: FileName | None = None,
    plugins: Iterable[FileName] = (),
    reuse: Iterable[FileName] = (),
    retry: bool = False,
    force: bool = False,
) -> Sweep:
    """Runs a study's file. The arguments are the options of `foothold sweep`: see docs/studies.md.

    With `out`, the report is kept there, and a sweep that was interrupted is resumed. The study
    may name built-in strategies and those of `plugins`, but none that is written in Python.
    """
    if any(isinstance(paths, str | os.PathLike) for paths in (plugins, reuse)):
        raise TypeError("`plugins` and `reuse` each take a list of paths")
    with tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(os.path.abspath(out or scratch))
        words = ["sweep", os.fspath(study), *options_for(jobs=jobs, out=folder)]
        words += [f"--plugin={os.fspath(plugin)}" for plugin in plugins]
        words += [f"--reuse={os.fspath(earlier)}" for earlier in reuse]
        words += ["--retry"] * retry + ["--force"] * force
        status, table, messages = _command_in_child(words)
        if status == BAD_INPUT and "unknown strategy" in messages:
            messages = messages.strip() + _NO_PYTHON_STRATEGIES
        status, table, messages = checked(status, table, messages)
        if status == INCOMPLETE:
            raise RunError(messages)
        tuning = folder / "tuning_runs.csv"
        return Sweep(
            table,
            read_rows(folder / "runs.csv"),
            read_rows(folder / "shadow.csv"),
            json.loads((folder / "summary.json").read_bytes()),
            read_rows(tuning) if tuning.exists() else [],
        )


def _command_in_child(words: list[str]) -> tuple[int, str, str]:
    """A sweep forks, which is unsafe where there are threads, and NumPy alone starts some."""
    packages = pathlib.Path(_native.__file__).parents[1]
    child = subprocess.run(
        [sys.executable, "-B", "-P", "-m", "foothold._program", *words],
        env=os.environ | {"PYTHONPATH": str(packages)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    return child.returncode, child.stdout, child.stderr
