"""Load, edit, run, step and compare scenarios, and write strategies. See docs/python.md."""

from foothold import climbing
from foothold._native import Observation, Path
from foothold.comparing import Check, Comparison, check, compare
from foothold.errors import Error, InputError, RefusedError, RunError, StaleError
from foothold.running import Agent, Result, Simulation, run
from foothold.scenario import Scenario, load
from foothold.strategy import Strategy

__all__ = [
    "Agent",
    "Check",
    "Comparison",
    "Error",
    "InputError",
    "Observation",
    "Path",
    "RefusedError",
    "Result",
    "RunError",
    "Scenario",
    "Simulation",
    "StaleError",
    "Strategy",
    "check",
    "climbing",
    "compare",
    "load",
    "run",
]
