"""Load, edit, run, step, compare and sweep scenarios, and write strategies. See docs/python.md."""

from foothold import climbing
from foothold._native import Decision, Observation, Obstacle, Path
from foothold.comparing import Check, Comparison, check, compare
from foothold.errors import Error, InputError, RefusedError, RunError, StaleError
from foothold.running import Agent, Metrics, Result, Row, Simulation, run
from foothold.scenario import AnyScenario, Scenario, load
from foothold.strategy import AnyStrategy, Contender, Strategy
from foothold.sweeping import Sweep, sweep

__all__ = [
    "Agent",
    "AnyScenario",
    "AnyStrategy",
    "Check",
    "Comparison",
    "Contender",
    "Decision",
    "Error",
    "InputError",
    "Metrics",
    "Observation",
    "Obstacle",
    "Path",
    "RefusedError",
    "Result",
    "Row",
    "RunError",
    "Scenario",
    "Simulation",
    "StaleError",
    "Strategy",
    "Sweep",
    "check",
    "climbing",
    "compare",
    "load",
    "run",
    "sweep",
]
