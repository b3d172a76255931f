// An invalidation strategy records what paths depend on, is told of changes, and flags paths.
#ifndef FOOTHOLD_NAV_STRATEGY_H_
#define FOOTHOLD_NAV_STRATEGY_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/operations.h"
#include "foothold/nav/path.h"

namespace foothold::nav {

// What a strategy is shown on each tick, once the map is up to date.
struct Observation {
  Tick tick = 0;
  std::span<const CellChange> changes;  // Since the previous tick.
  std::span<const Journey> journeys;    // Each agent's path and progress, by AgentId.
};

// One tick's flags, sorted by agent and without repeats. Every flagged agent has a path.
struct Flags {
  std::vector<AgentId> suspect;     // The path may be invalid.
  std::vector<AgentId> improvable;  // There may be a better path. Asks for a search.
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
  // Called on each tick. May call Flag() and FlagImprovable() in any order, and repeatedly.
  virtual void Judge(const Observation& observation) = 0;
  void Flag(AgentId agent) { flags_.suspect.push_back(agent); }
  void FlagImprovable(AgentId agent) { flags_.improvable.push_back(agent); }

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
