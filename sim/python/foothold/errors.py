"""Foothold's exceptions. A call that raises one of them has changed nothing."""


class Error(Exception):
    """The base class of Foothold's exceptions."""


class InputError(Error, ValueError):
    """A scenario, document or name is wrong. The message names the place and the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])


class RunError(Error):
    """A run broke an invariant, or its results could not be written. It has no metrics."""


class RefusedError(Error):
    """A runtime or graph refused a call. docs/climbing.md explains the categories and codes."""

    def __init__(self, category: str, code: str, reason: str) -> None:
        super().__init__(category, code, reason)
        self.category = category
        self.code = code

    def __str__(self) -> str:
        return f"{self.args[2]} ({self.code})"


class StaleError(RefusedError):
    """The object was released, removed or reloaded."""
