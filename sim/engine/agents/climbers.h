// The climbing side of a run's agents: their runtimes, their scripts' steps, and what they did.
#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBERS_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBERS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "foothold/navigation.h"
#include "reports/model/records.h"
#include "scenarios/scenario.h"
#include "sim/engine/agents/climber.h"
#include "sim/engine/tick_watcher.h"
#include "sim/engine/world/anchor_graph_set.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Also lends the runtimes to the NavWorld, for the links on agents' paths.
class Climbers final : public links::ClimberHost {
 public:
  // All must outlive this object. World::Begin() may be called later.
  Climbers(const scenarios::Scenario& scenario, World& world, const AnchorGraphSet& graph_set);

  void Watch(TickWatcher& watcher) { watcher_ = &watcher; }
  // Switches capture on in every runtime, and in those still to be made. That changes no hash.
  void CaptureAll();

  // Null if the profile does not climb.
  const ClimberSetup* SetupOf(nav::ProfileId profile) const { return setups_.at(profile).get(); }
  // The agent's climber, or null if its profile does not climb. The climber is made on first use,
  // and again once the agent has a new profile and is off any link.
  Climber* Of(nav::AgentId id);
  // Null if the agent has no climber yet.
  const Climber* Find(nav::AgentId id) const;
  // Ends whatever the agent's runtime is doing, whatever the action's cancel window.
  void Interrupt(nav::AgentId id, Tick now);

  // One step of a script, other than `walk`. A refusal is noted in the result.
  void Play(nav::AgentId id, const v1::Script::Step& step, Vec2 wanted_velocity, Tick now);
  // Moves a scripted agent for one tick. False if it has no runtime to do that.
  bool Steer(nav::AgentId id, Vec2 wanted_velocity, Tick now);
  // Call after the agents have moved. Drains the runtimes' events, and restores stamina.
  void EndTick();

  // Sets the climbing metrics and their breakdown, if any profile climbs.
  void ReportMetrics(reports::RunResult& result) const;
  void Report(nav::AgentId id, reports::AgentResult& result) const;
  // The world, the graphs and the navigator must be restored first.
  void Persist(Archive& archive);

 private:
  struct Document {
    std::string name;
    std::string json;

    void Persist(Archive& archive) { archive.Field("name", name).Field("json", json); }
  };

  // Statistics, which are not hashed.
  struct Tally {
    climbing::ActionCounts actions;
    int64_t probes = 0;
    int64_t probe_queries = 0;
    std::map<std::string, int64_t> refusals;  // By code.

    void Add(const climbing::Counters& counters);
    void Persist(Archive& archive);
  };

  struct Record {
    std::unique_ptr<Climber> climber;
    nav::ProfileId profile = 0;  // The profile that `climber` was made for.

    Vec2 look;
    std::optional<Tick> climb_up_until;  // CLIMB_UP is buffered like a press.
    bool holds_events = false;

    std::vector<std::string> actions;
    std::vector<climbing::EventKind> events;
    std::vector<std::string> refusals;
    std::vector<Document> inspections;
    std::vector<Document> snapshots;

    // Persists everything but the climber.
    void Persist(Archive& archive);
  };

  links::Graphs graphs() const override { return graph_set_.graphs(); }
  climbing::Runtime& RuntimeOf(nav::AgentId id) override { return OnLink(id).runtime(); }
  climbing::Context ContextOf(nav::AgentId id, Tick now) override {
    return OnLink(id).ContextOf(world_.collision(), now);
  }
  void Animate(nav::AgentId id, const climbing::Context& context) override;
  void OnAttempt(nav::AgentId id) override;
  void OnAnswer(nav::AgentId id, const climbing::Answer& answer) override;
  Climber& OnLink(nav::AgentId id);

  const nav::Roster& roster() const { return world_.navigation().navigator().roster(); }
  // A context whose world includes the other solid agents.
  climbing::Context Enter(nav::AgentId id, Climber& climber, Vec2 wanted_velocity, Tick now);
  // Each returns the code of a refusal, or nothing.
  std::string Perform(nav::AgentId id, const v1::Script::Step& step,
                      const climbing::Context& context);
  std::string Redefine(Climber& climber, const v1::Script::Step& step) const;
  std::string Restore(Climber& climber, const v1::Script::Step& step, Tick now) const;
  void UsePresses(nav::AgentId id, const climbing::Context& context);
  // Runs `call`, which returns such a code, and tells the watcher before and after.
  template <typename Call>
  std::string Watched(nav::AgentId id, const v1::Script::Step* step, const Call& call);
  void TakeEvents(nav::AgentId id);

  const scenarios::Scenario& scenario_;
  World& world_;
  const AnchorGraphSet& graph_set_;
  std::vector<std::unique_ptr<ClimberSetup>> setups_;  // By profile.
  std::map<nav::AgentId, Record> records_;
  Tally tally_;  // Counts replaced runtimes, and refusals on links.
  WorldWithAgents with_agents_;
  TickWatcher* watcher_ = nullptr;
  bool captures_ = false;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_CLIMBERS_H_
