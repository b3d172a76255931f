// An invalidation strategy records what paths depend on, is told of changes, and flags paths.
#ifndef FOOTHOLD_NAV_STRATEGY_H_
#define FOOTHOLD_NAV_STRATEGY_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/obstacle.h"
#include "foothold/nav/operations.h"
#include "foothold/nav/path.h"

namespace foothold::nav {

// What a strategy is shown on each tick, once the map is up to date. All of it is as the agents
// believe it to be.
struct Observation {
  Tick tick = 0;
  std::span<const CellChange> changes;  // Since the previous tick, unless the notice was lost.
  std::span<const Journey> journeys;    // Each agent's path and progress, by AgentId.
  std::span<const Obstacle> obstacles;  // In order of id.
  std::span<const AgentId> waiting;     // The agents that wait for a hazard to go, in order.
};

// What a strategy wants done about one path.
enum class Decision : uint8_t {
  kFlag,  // The response of the navigator's settings.
  // These four are the values of Response. A wait lasts until the path is valid again, or until the
  // next decision.
  kRecheck,
  kRepair,
  kReplan,
  kWait,
  kDefer,  // The agent goes on, even from a wait that was decided. This is no flag.
};

struct AgentDecision {
  AgentId agent = 0;
  Decision decision = Decision::kFlag;
};

// One tick's flags, sorted by agent and without repeats. Every flagged agent has a path.
struct Flags {
  Decision DecisionFor(AgentId agent) const;

  std::vector<AgentId> suspect;     // The path may be invalid.
  std::vector<AgentId> improvable;  // There may be a better path. Asks for a search.
  // The agents that were given to Decide(). Each is also in `suspect`, unless it was deferred.
  std::vector<AgentDecision> decisions;
};

// The part of the map whose changes can make a strategy flag one path.
struct Dependency {
  enum class Scope : uint8_t {
    kUnstated,
    kNothing,  // The strategy does not look at changes.
    kCells,
    kWholeMap,
  };

  Scope scope = Scope::kUnstated;
  std::vector<CellRect> cells;  // For kCells. They may overlap.
};

// A strategy only flags paths, so any number of strategies can watch the same paths. It goes on
// judging a path after flagging it, until the path is dropped.
//
// A strategy is charged for its work. The engine counts the strategy's sweeps of the map, and what
// the index of a TileIndexStrategy does. The strategy declares the rest with the Count functions.
class Strategy : public PathObserver {
 public:
  struct Work {
    int64_t index_updates = 0;
    int64_t checks = 0;
    int64_t peak_metadata_bytes = 0;
    OperationCounts operations;  // What the strategy is charged for.
  };

  // Runs Judge() for one tick. The flags are valid until the next call.
  const Flags& Detect(const Observation& observation);
  const Work& work() const { return work_; }
  // Used only for explanations, so it may be slow and is not charged. Requires an agent with a
  // path.
  virtual Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const {
    return {};
  }

  // A restore calls OnApplied() for each path in `journeys`, so an index need not be saved.
  void Persist(Archive& archive, std::span<const Journey> journeys);

 protected:
  // Called on each tick. May call the three below in any order, and repeatedly.
  virtual void Judge(const Observation& observation) = 0;
  void Flag(AgentId agent) { flags_.suspect.push_back(agent); }
  void FlagImprovable(AgentId agent) { flags_.improvable.push_back(agent); }
  // The tick's last decision for an agent holds, in place of any Flag().
  void Decide(AgentId agent, Decision decision) { flags_.decisions.push_back({agent, decision}); }

  // The size of the strategy's records. Compute it from their number, so that it repeats exactly.
  virtual size_t MetadataBytes() const { return 0; }
  // Saves or restores any state that OnApplied() cannot rebuild from the current paths.
  virtual void PersistOwn(Archive& /*archive*/) {}

  // The engine subtracts the cells that a call swept from the checks that the same call declares.
  // So a call that sweeps 100 cells and also reads 30 records must declare 130 checks.
  void CountChecks(size_t count);
  void CountIndexUpdates(size_t count);
  // Declares any other operation, such as Operation::kFootprint or Operation::kFloodNode.
  void Count(Operation operation, size_t count = 1);

 private:
  friend class MeteredStrategy;
  friend class TileIndexStrategy;

  // Leaves one decision for each agent, and makes `suspect` agree with them.
  void MergeDecisions(const Observation& observation);
  // Charges checks that the engine itself counts. Swept cells are not subtracted from these.
  void ChargeChecks(size_t count);
  // Ends one call into the strategy, and charges it for the sweeps `swept` of that call.
  void Settle(const OperationCounts& swept);

  Flags flags_;
  Work work_;
  int64_t declared_checks_ = 0;  // In the current call.
};

// A strategy that keeps no record of paths.
class StatelessStrategy : public Strategy {
 public:
  void OnApplied(AgentId /*agent*/, const Path& /*path*/) override {}
  void OnDropped(AgentId /*agent*/) override {}

 protected:
  void FlagAll(const Observation& observation);
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_STRATEGY_H_
