import json
import os
import pathlib
from collections.abc import Mapping
from typing import Any

from foothold import _native

type FileName = str | os.PathLike[str]
type AnyScenario = Scenario | FileName


class Scenario:
    """A valid scenario, with every default filled in. It never changes: edits give a new one."""

    def __init__(self, native: _native.Scenario) -> None:
        self._native = native

    @staticmethod
    def from_text(text: str, folder: FileName = ".") -> "Scenario":
        """Parses Protobuf's text format. File names in the text are relative to `folder`."""
        return Scenario(_native.Scenario.parse(text, False, os.path.abspath(folder), []))

    @staticmethod
    def from_dict(fields: Mapping[str, Any], folder: FileName = ".") -> "Scenario":
        """Builds a scenario from what to_dict() returns. Fields may be left out."""
        text = json.dumps(fields)
        return Scenario(_native.Scenario.parse(text, True, os.path.abspath(folder), []))

    @property
    def name(self) -> str:
        return str(self.to_dict()["name"])

    def edit(self, changes: Mapping[str, object]) -> "Scenario":
        """Sets fields as --set does: edit({"crowds[0].count": 50}). None clears a field."""
        settings = [f"{field}={_written(value)}" for field, value in changes.items()]
        here = os.getcwd()
        text = self._native.as_written(here)
        return Scenario(_native.Scenario.parse(text, False, here, settings))

    def to_dict(self) -> dict[str, Any]:
        """Uses Protobuf's JSON mapping: 64-bit numbers are strings, and most zeros are omitted."""
        return dict(json.loads(self._native.json()))

    def save(self, file: FileName) -> None:
        """Writes the text format atomically. File names become relative to the file's folder."""
        path = pathlib.Path(file).absolute()
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_text(self._native.text(path.parent), encoding="utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def __reduce__(self) -> tuple[object, tuple[str, str]]:
        return Scenario.from_text, (self._native.as_written("/"), "/")

    def __deepcopy__(self, memo: dict[int, object]) -> "Scenario":
        return self

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}>"


def load(file: FileName) -> Scenario:
    """Reads a scenario's file, or one of the library's by name: load("warehouse")."""
    is_name = isinstance(file, str) and not {".", "/"} & set(file)
    # So that the maps that it names are still found after a change of directory.
    return Scenario(_native.Scenario.load(file if is_name else os.path.abspath(file)))


def loaded(scenario: AnyScenario) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else load(scenario)


def _written(value: object, *, nested: bool = False) -> str:
    """Formats a value for --set, which uses the text format within braces and brackets."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case Mapping():
            fields = (f"{name}: {_written(part, nested=True)}" for name, part in value.items())
            return f"{{{' '.join(fields)}}}"
        case list() | tuple():
            return f"[{', '.join(_written(item, nested=True) for item in value)}]"
        case str() | os.PathLike() if nested:
            return json.dumps(os.fspath(value), ensure_ascii=False)
    return str(value)
