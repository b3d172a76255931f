// A run's anchor graphs, bound to their bodies.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_ANCHOR_GRAPH_SET_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_ANCHOR_GRAPH_SET_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "foothold/climbing/anchor_graph.h"
#include "foothold/core/archive.h"
#include "scenarios/scenario.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {

class AnchorGraphSet {
 public:
  // Both must outlive the set.
  AnchorGraphSet(const scenarios::Scenario& scenario, const PhysicsWorld& physics)
      : scenario_(scenario), physics_(physics) {}

  // Finds the bodies that the graphs name.
  Status Bind();
  // Releases the graphs of removed bodies, and binds the graphs of spawned bodies.
  void FollowBodies();
  // Requires a graph and a file of the scenario's. With `damage`, the graph refuses the file.
  void Reload(const std::string& name, const std::string& file, uint32_t damage);

  // In the scenario's order. A graph is null while its body is absent.
  std::span<const std::shared_ptr<climbing::AnchorGraph>> graphs() const { return graphs_; }
  // Null if the graph's body is absent, or it has no such node now.
  climbing::NodeRef Node(const std::string& graph, const std::string& node) const;

  // The physical world must be restored first.
  void Persist(Archive& archive);

 private:
  size_t IndexOf(const std::string& name) const;
  const climbing::GraphDefinition& DefinitionOf(size_t graph) const;

  const scenarios::Scenario& scenario_;
  const PhysicsWorld& physics_;
  // Every file that a graph may load, in an order that does not depend on the scenario's folder.
  std::vector<std::string> file_names_;

  // By graph.
  std::vector<size_t> bodies_;
  std::vector<uint64_t> files_;  // The present one, in file_names_.
  std::vector<std::shared_ptr<climbing::AnchorGraph>> graphs_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_ANCHOR_GRAPH_SET_H_
