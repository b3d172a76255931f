"""The arguments, exit statuses and result files of the program's commands."""

import csv
import json
import pathlib
import re
from typing import Any

from foothold.errors import InputError, RunError
from foothold.running import Row

BAD_INPUT = 2
INCOMPLETE = 3

_TEXT_COLUMNS = {"scenario", "family", "strategy", "driver", "status", "state_hash", "failures"}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_SPREADSHEET_GUARD = re.compile(r"^'(?=[=+\-@])")


def options_for(**values: object) -> list[str]:
    """Formats the values that are not None as options: rank_by="trips" is --rank-by=trips."""
    given = {name: value for name, value in values.items() if value is not None}
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]


def checked(status: int, out: str, err: str) -> tuple[int, str, str]:
    """Returns a command's status, output and messages. Raises if it gave no result."""
    messages = err.removeprefix("foothold: ").strip()
    if status == BAD_INPUT:
        raise InputError("usage", messages)
    if not out:
        raise RunError(messages or f"the command ended with status {status}")
    return status, out, messages


def read_rows(file: pathlib.Path) -> list[Row]:
    with file.open(encoding="utf-8", newline="") as lines:
        return [
            {column: _value(column, text) for column, text in row.items()}
            for row in csv.DictReader(lines)
        ]


def ranking_in(summary: dict[str, Any]) -> list[Row]:
    return [
        {key: place[key] for key in ("rank", "strategy", "failed_runs")}
        | {"notes": "; ".join(place["notes"])}
        | {metric: estimate["mean"] for metric, estimate in place["metrics"].items()}
        for place in summary["ranking"]
    ]


def _value(column: str, text: str) -> str | float | None:
    if column in _TEXT_COLUMNS or (text and not _NUMBER.fullmatch(text)):
        return _SPREADSHEET_GUARD.sub("", text)
    number: float | None = json.loads(text) if text else None
    return number
