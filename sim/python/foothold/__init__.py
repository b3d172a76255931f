"""Load, edit, run, step and compare scenarios, and write strategies. See docs/python.md."""

from foothold import climbing
from foothold._native import Observation, Path
from foothold.comparing import Check, Comparison, check, compare
from foothold.errors import Error, InputError, RefusedError, RunError, StaleError
from foothold.running import Agent, Metrics, Result, Row, Simulation, run
from foothold.scenario import AnyScenario, Scenario, load
from foothold.strategy import AnyStrategy, Contender, Strategy

__all__ = [
    "Agent",
    "AnyScenario",
    "AnyStrategy",
    "Check",
    "Comparison",
    "Contender",
    "Error",
    "InputError",
    "Metrics",
    "Observation",
    "Path",
    "RefusedError",
    "Result",
    "Row",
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
