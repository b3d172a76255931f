// Makes a scenario's events happen.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_TIMELINE_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_TIMELINE_H_

#include <cstdint>
#include <vector>

#include "foothold/nav/roster.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/scenario_agents.h"
#include "sim/engine/world/anchor_graph_set.h"
#include "sim/engine/world/spawner.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

class Timeline {
 public:
  // All must outlive the timeline.
  Timeline(const scenarios::Scenario& scenario, World& world, AnchorGraphSet& graph_set,
           const nav::Roster& roster, ScenarioAgents& scenario_agents)
      : scenario_(scenario),
        world_(world),
        graph_set_(graph_set),
        scenario_agents_(scenario_agents),
        spawner_(world.physics(), roster) {}

  // Finds the bodies that events name.
  Status Bind();
  // Deferred spawns first, and then this tick's events in file order.
  void Run(Tick now);

  bool pending() const { return next_ < entries_.size() || spawner_.waiting(); }
  int64_t spawns_deferred() const { return spawner_.deferred(); }

  void Persist(Archive& archive) { archive.Field("next", next_).Field("spawner", spawner_); }

 private:
  struct Entry {
    const v1::Event* event = nullptr;
    size_t body = 0;  // If it names one.
  };

  void Apply(const Entry& entry, Tick now);
  void SetCost(const v1::Event::SetCost& change);

  const scenarios::Scenario& scenario_;
  World& world_;
  AnchorGraphSet& graph_set_;
  ScenarioAgents& scenario_agents_;
  Spawner spawner_;
  std::vector<Entry> entries_;  // In the order that they happen.
  uint64_t next_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_TIMELINE_H_
