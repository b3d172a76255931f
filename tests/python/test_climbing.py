import contextlib
import gc
import json
import pathlib
import random

import foothold
import pytest
from foothold.climbing import AnchorGraph, Runtime, World, bake

LEDGE = pathlib.Path("tests/acceptance/ledge.json").read_text()


def wall_with_ledge(world):
    wall = world.add_box((4, 0.5, 3), (0, 0, 1.5))
    return wall, AnchorGraph(wall, LEDGE)


def hanging_from(world, graph):
    x, y, z = graph.nodes[0].feet
    runtime = Runtime(world, (x, y + 0.35, z), heading_degrees=270)
    runtime.begin_at(graph.nodes[0])
    runtime.step(90)
    assert runtime.phase == "hanging"
    return runtime


def test_a_mantle_ends_on_the_block_and_a_snapshot_carries_it_on():
    world = World()
    world.add_box((3, 4, 1.4), (2.5, 0, 0.7))
    first = Runtime(world)
    assert first.probe() == "mantle"
    first.press("climb")
    assert first.step(20)[0] == "started"
    second = Runtime(world, (-9, 0, 0))
    second.restore(first.save())
    assert first.step(70) == second.step(70)
    assert first.feet == second.feet
    assert first.feet[2] == pytest.approx(1.4)
    assert first.terminal_code == "climbing.completed"


@pytest.mark.parametrize("ending", ["release", "reload", "remove", "drop"])
def test_a_climber_loses_a_graph_that_ends(ending):
    world = World()
    wall, graph = wall_with_ledge(world)
    runtime = hanging_from(world, graph)
    node = runtime.anchor
    assert node.free_slots == 0
    assert node == graph.nodes[0] != graph.nodes[1]
    match ending:
        case "release":
            graph.release()
        case "reload":
            assert graph.reload(LEDGE) == [1]
        case "remove":
            wall.remove()
        case "drop":
            del graph
    runtime.step()
    assert runtime.terminal_code == "climbing.anchor.stale"
    assert node.stale
    with pytest.raises(foothold.StaleError):
        _ = node.position


def test_a_released_runtime_is_stale_and_its_slot_is_free():
    world = World()
    _, graph = wall_with_ledge(world)
    with hanging_from(world, graph) as runtime:
        with pytest.raises(foothold.RefusedError) as refusal:
            graph.nodes[0].reserve(agent=2)
        assert refusal.value.category == "conflict"
    assert runtime.stale
    with pytest.raises(foothold.StaleError):
        runtime.step()
    with graph.nodes[0].reserve(agent=2):
        assert graph.nodes[0].free_slots == 0
    assert graph.nodes[0].free_slots == 1


def test_a_baked_ladder_has_a_route_from_end_to_end():
    graph_json = bake(pathlib.Path("scenarios/library/anchors/ladder.json").read_text())
    graph = AnchorGraph(World().add_box((1, 1, 1), (0, 0, 0)), graph_json)
    assert [node.id for node in graph.nodes] == [n["id"] for n in json.loads(graph_json)["nodes"]]
    rungs = sorted((n for n in graph.nodes if "rung" in n.id), key=lambda n: n.position[2])
    assert [node.id for node in graph.route(rungs[0], rungs[-1])] == [node.id for node in rungs]


def test_any_calls_in_any_order_raise_only_the_documented_errors():
    draw = random.Random(1)
    numbers = [0, 1, -1, 0.5, 1e-9, 1e300, float("nan"), float("inf")]
    accepted = 0
    for _ in range(40):
        worlds = [World(), World()]
        walls, graphs = map(list, zip(*map(wall_with_ledge, worlds), strict=True))
        runtimes = [hanging_from(worlds[0], graphs[0]), Runtime(worlds[1])]
        nodes = graphs[0].nodes + graphs[1].nodes
        texts = [LEDGE, runtimes[0].save(), runtimes[1].save(), "", "{}"]
        del worlds
        gc.collect()
        for _ in range(40):
            wall, graph, runtime, node, text = map(
                draw.choice, (walls, graphs, runtimes, nodes, texts)
            )
            point = tuple(draw.choices(numbers, k=3))
            call, *arguments = draw.choice(
                [
                    (wall.move, point, draw.choice(numbers)),
                    (wall.remove,),
                    (graph.release,),
                    (graph.reload, text),
                    (graph.route, node, nodes[0]),
                    (node.reserve, draw.randrange(2)),
                    (AnchorGraph, wall, text),
                    (runtime.step, 3, draw.choice(numbers)),
                    (runtime.step, 9),
                    (runtime.walk, *point[:2]),
                    (runtime.begin_at, node),
                    (runtime.transition, node),
                    (runtime.migrate, node),
                    (runtime.restore, text, graphs, draw.random() < 0.5),
                    (runtime.reload, text),
                    (runtime.upsert, text),
                    (runtime.probe,),
                    (runtime.drop,),
                    (runtime.climb_up,),
                    (runtime.cancel,),
                    (runtime.inspect,),
                    (runtime.release,),
                ]
            )
            with contextlib.suppress(foothold.Error, ValueError):
                call(*arguments)
                accepted += 1
    assert accepted > 300
