"""Climbing runtimes and anchor graphs, as owned objects. Documents are JSON text."""

from foothold._native import AnchorGraph, Body, Node, Reservation, Runtime, World, bake

__all__ = ["AnchorGraph", "Body", "Node", "Reservation", "Runtime", "World", "bake"]
