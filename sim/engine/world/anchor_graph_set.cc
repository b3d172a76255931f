#include "sim/engine/world/anchor_graph_set.h"

#include <algorithm>
#include <format>

#include "scenarios/loading/climbing_inputs.h"
#include "sim/engine/translation.h"

namespace foothold::sim {
namespace {

// Breaks one rule of a valid graph. The same `how` always gives the same fault.
climbing::GraphDefinition Damaged(climbing::GraphDefinition graph, uint32_t how) {
  if (graph.nodes.empty()) graph.nodes.emplace_back();
  if (how % 3 == 0) graph.nodes.back().slots = 0;
  if (how % 3 == 1) graph.nodes.push_back(graph.nodes.front());
  if (how % 3 == 2) graph.edges.push_back({graph.nodes.back().id, ""});
  return graph;
}

}  // namespace

Status AnchorGraphSet::Bind() {
  for (const v1::AnchorGraph& graph : scenario_.spec.world().anchor_graphs()) {
    FOOTHOLD_ASSIGN_OR_RETURN(
        const size_t body,
        FindNamedBody(scenario_, physics_, graph.body(),
                      std::format("world.anchor_graphs[{}].body", bodies_.size())));
    bodies_.push_back(body);
    files_.push_back(file_names_.size());
    file_names_.push_back(graph.file());
  }
  for (const v1::Event& event : scenario_.spec.events()) {
    if (event.has_reload_graph()) file_names_.push_back(event.reload_graph().file());
  }
  graphs_.resize(bodies_.size());
  FollowBodies();
  return {};
}

void AnchorGraphSet::FollowBodies() {
  for (size_t i = 0; i < graphs_.size(); ++i) {
    const BodyHandle body = physics_.handle(bodies_[i]);
    if (body == (graphs_[i] ? graphs_[i]->body() : BodyHandle{})) continue;
    if (graphs_[i]) graphs_[i]->Release();
    const std::string& name = scenario_.spec.world().anchor_graphs(static_cast<int>(i)).name();
    graphs_[i] =
        body ? *climbing::AnchorGraph::Bind(DefinitionOf(i), physics_.collision(), body, name)
             : nullptr;
  }
}

size_t AnchorGraphSet::IndexOf(const std::string& name) const {
  const auto& graphs = scenario_.spec.world().anchor_graphs();
  return std::find_if(graphs.begin(), graphs.end(),
                      [&](const v1::AnchorGraph& graph) { return graph.name() == name; }) -
         graphs.begin();
}

const climbing::GraphDefinition& AnchorGraphSet::DefinitionOf(size_t graph) const {
  return scenario_.climbing->graphs.at(file_names_.at(files_[graph]));
}

void AnchorGraphSet::Reload(const std::string& name, const std::string& file, uint32_t damage) {
  const size_t index = IndexOf(name);
  if (damage != 0) {
    const climbing::GraphDefinition broken = Damaged(scenario_.climbing->graphs.at(file), damage);
    FOOTHOLD_CHECK(!graphs_[index] || !graphs_[index]->Reload(broken).ok(),
                   "a broken graph is refused");
    return;
  }
  files_.at(index) = std::ranges::find(file_names_, file) - file_names_.begin();
  if (!graphs_[index]) return;
  FOOTHOLD_CHECK(graphs_[index]->Reload(DefinitionOf(index)).ok(),
                 "a graph that was loaded is valid");
}

climbing::NodeRef AnchorGraphSet::Node(const std::string& graph, const std::string& node) const {
  const std::shared_ptr<climbing::AnchorGraph>& bound = graphs_.at(IndexOf(graph));
  return bound ? bound->Node(node) : climbing::NodeRef();
}

void AnchorGraphSet::Persist(Archive& archive) {
  archive.Each("files", files_);
  if (!archive.Require(
          std::ranges::all_of(files_, [&](uint64_t file) { return file < file_names_.size(); }),
          "an anchor graph's file is not in the scenario"))
    return;
  if (archive.restoring()) {
    std::ranges::fill(graphs_, nullptr);
    FollowBodies();
  }
  for (const std::shared_ptr<climbing::AnchorGraph>& graph : graphs_) {
    if (graph) archive.Field("graph", *graph);
  }
}

}  // namespace foothold::sim
