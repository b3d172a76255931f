#include "foothold/climbing/bake.h"
#include "foothold/climbing/codec/documents.h"
#include "sim/python/native/climbing.h"

namespace foothold::python {
namespace {

using climbing::AnchorGraph;

struct Reservation {
  void Release() { claim = {}; }
  bool stale() const { return !claim.good(); }

  climbing::Claim claim;
};

AnchorGraph& Live(const Graph& self) {
  if (self.graph->stale()) RaiseStale("the graph was released");
  return *self.graph;
}

bool IsStale(const Node& node) {
  const std::shared_ptr<AnchorGraph> graph = node.ref.graph();
  return graph == nullptr || !node.world->shapes.StateOf(graph->body());
}

std::shared_ptr<AnchorGraph> GraphOf(const Node& node) {
  if (IsStale(node)) RaiseStale("the node's graph was released or reloaded, or its body removed");
  return node.ref.graph();
}

// Each generation of each graph has its own definitions, which its nodes keep alive.
uintptr_t IdentityOf(const Node& node) { return reinterpret_cast<uintptr_t>(&node.ref.node()); }

void BindToBody(Graph* self, const Body& body, std::string_view json, const std::string& name) {
  new (self) Graph{body.world, Require(AnchorGraph::Bind(Require(climbing::DecodeGraph(json)),
                                                         body.world->shapes, body.handle, name))};
}

Node NodeNamed(const Graph& self, const std::string& id) {
  const climbing::NodeRef node = Live(self).Node(id);
  if (!node) throw nb::key_error(id.c_str());
  return {self.world, node};
}

std::vector<Node> NodesOf(const Graph& self) {
  std::vector<Node> nodes(Live(self).definition().nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) nodes[i] = {self.world, self.graph->NodeAt(i)};
  return nodes;
}

std::vector<Node> RouteOf(const Graph& self, const Node& from, const Node& to, climbing::Tags tags,
                          bool avoid_full) {
  std::ranges::sort(tags);
  climbing::AnchorRoute route;
  Require(Live(self).FindRoute({from.ref, to.ref, std::move(tags), avoid_full}, route));
  std::vector<Node> nodes;
  nodes.reserve(route.nodes.size());
  for (const climbing::NodeRef& node : route.nodes) nodes.push_back({self.world, node});
  return nodes;
}

std::vector<uint64_t> ReloadGraph(const Graph& self, std::string_view json) {
  std::vector<uint64_t> agents;
  for (const climbing::Occupant& evicted :
       Require(Live(self).Reload(Require(climbing::DecodeGraph(json)))))
    agents.push_back(evicted.agent);
  return agents;
}

climbing::Grip GripOf(const Node& node) {
  climbing::ResolvedNode resolved;
  Require(GraphOf(node)->Resolve(node.world->shapes, node.ref, resolved));
  return resolved.grip;
}

Reservation Reserve(const Node& node, uint64_t agent, uint64_t execution) {
  Reservation reservation;
  Require(GraphOf(node)->Reserve(node.ref, {agent, execution}, reservation.claim));
  return reservation;
}

}  // namespace

void BindAnchors(nb::module_& module) {
  nb::class_<Reservation> reservation(
      module, "Reservation", "A slot at a node, held until this object is released or deleted.");
  MakeReleasable(reservation, [](Reservation& self) -> Reservation& { return self; });

  nb::class_<Node>(module, "Node", "A node of a graph. Reloading the graph makes it stale.")
      .def_prop_ro("id", [](const Node& self) { return self.ref.node().id; })
      .def_prop_ro("stale", IsStale)
      .def(
          "__eq__", [](const Node& a, const Node& b) { return IdentityOf(a) == IdentityOf(b); },
          nb::is_operator(), nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__", IdentityOf)
      .def("__repr__", [](const Node& self) { return "<Node " + self.ref.node().id + ">"; })
      .def_prop_ro(
          "position", [](const Node& self) { return ToPoint(GripOf(self).position); },
          "The grip's position in world coordinates.")
      .def_prop_ro("feet", [](const Node& self) { return ToPoint(GripOf(self).feet); })
      .def_prop_ro("free_slots",
                   [](const Node& self) { return GraphOf(self)->FreeSlots(self.ref); })
      .def("reserve", Reserve, "agent"_a, "execution"_a = 1);

  nb::class_<Graph> graph(module, "AnchorGraph",
                          "An anchor graph, bound to a body until it is released or deleted.");
  graph.def("__init__", BindToBody, "body"_a, "json"_a, "name"_a = "")
      .def_prop_ro("generation", [](const Graph& self) { return Live(self).generation(); })
      .def_prop_ro("nodes", NodesOf)
      .def("node", NodeNamed, "id"_a)
      .def("route", RouteOf, "start"_a, "goal"_a, "tags"_a.sig("()") = climbing::Tags(),
           "avoid_full"_a = false)
      .def("reload", ReloadGraph, "json"_a,
           "Makes every node and reservation stale. Returns the agents that held a slot.");
  MakeReleasable(graph, [](Graph& self) -> AnchorGraph& { return *self.graph; });

  module.def(
      "bake",
      [](std::string_view json) {
        return Encode(Require(Bake(Require(climbing::DecodeBakeRequest(json)))).graph);
      },
      "json"_a, "Takes a bake request as JSON, and returns the anchor graph as JSON.");
}

}  // namespace foothold::python
