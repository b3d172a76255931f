// A run's agents as the scenario sees them: their names, scripts and trips.
#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_SCENARIO_AGENTS_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_SCENARIO_AGENTS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/navigation.h"
#include "reports/model/records.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/crowd.h"
#include "sim/engine/world/used_floors.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

class Climbers;

struct Trip {
  Vec3 start;
  Vec3 goal;
  nav::ProfileId profile = 0;
};

class ScenarioAgents {
 public:
  // All must outlive this object.
  ScenarioAgents(const scenarios::Scenario& scenario, uint64_t seed, World& world,
                 Climbers& climbers)
      : scenario_(scenario),
        seed_(seed),
        world_(world),
        navigation_(world.navigation()),
        roster_(navigation_.navigator().roster()),
        climbers_(climbers) {}

  // Adds the scenario's agents and crowds to the NavWorld, or says why an agent does not fit the
  // world.
  Status Bind();

  // Requires one of the scenario's agents.
  nav::AgentId IdOf(const std::string& name) const { return ids_.at(name); }
  const std::string& NameOf(nav::AgentId id) const { return records_[id].name; }
  std::span<const Place> places() const { return places_; }
  // About `count` of the agents' first trips. A small crowd's later trips make up the number.
  std::vector<Trip> SampleTrips(size_t count) const;

  void SetGoal(nav::AgentId id, const Vec3& goal, Tick now);
  void SetProfile(nav::AgentId id, nav::ProfileId profile, Tick now);
  // Moves the agents that follow a script.
  void PlayScripts(Tick now);
  // Call after the agents have moved. Counts their moves, and removes or sends on arrivals.
  void EndTick(Tick now);

  bool all_arrived() const;
  // `ticks` is how many have been run.
  void Report(Tick ticks, reports::RunResult& result) const;

  void Persist(Archive& archive);

 private:
  struct Record {
    std::string name;
    std::vector<const v1::Script::Step*> script;  // In the order that they happen.
    std::optional<size_t> crowd;
    Vec3 start;  // Where it stands with the scenario's own profile.

    uint64_t next_step = 0;
    Vec2 wanted_velocity;
    uint64_t place = 0;  // In a crowd: where it is going.
    std::optional<Tick> trip_since;
    bool arrived = false;
    uint64_t trips = 0;
    double distance = 0;
    double cost = 0;

    void Persist(Archive& archive);
  };

  // No agent is added after another is removed, so ids follow the order of adding.
  nav::AgentId Add(nav::ProfileId profile, const Vec3& feet, double heading_radians = 0);
  Status BindAgent(int index, TakenPlaces& taken);
  Status BindCrowd(int index, TakenPlaces& taken);
  // The agent's body at its start, if it has room there.
  Result<Capsule> CheckStart(int index, nav::AgentId id, const OccupiedSpace& starts) const;
  // For an agent that was just added at `point`: its body with the scenario's own profile.
  Capsule TaskBodyOf(nav::AgentId id, const Vec3& point) const;
  Status CheckGoal(const Vec3& goal, std::string_view field) const;
  void Arrive(nav::AgentId id, Tick now);
  bool is_scored(Tick now) const { return now >= scenario_.spec.warmup_ticks(); }

  const scenarios::Scenario& scenario_;
  uint64_t seed_;
  const World& world_;
  nav::NavWorld& navigation_;
  const nav::Roster& roster_;
  Climbers& climbers_;
  std::vector<Record> records_;  // By agent.
  std::map<std::string, nav::AgentId> ids_;
  std::vector<Crowd> crowds_;
  std::vector<Place> places_;

  int64_t finished_trip_ticks_ = 0;
  int64_t scored_trips_ = 0;
  int64_t scored_travel_ticks_ = 0;
  int64_t waiting_ticks_ = 0;
  double pushed_distance_ = 0;
  int64_t chase_ticks_ = 0;
  double total_chase_error_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_SCENARIO_AGENTS_H_
