// An invalidation strategy records what paths depend on, hears of changes, and flags paths.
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
  std::span<const CellChange> changes;  // Since the tick before.
  std::span<const Journey> journeys;    // By agent.
};

// One tick's flags, in order of agent and without repeats. Each is on an agent that has a path.
struct Flags {
  std::vector<AgentId> suspect;     // The path may be invalid.
  std::vector<AgentId> improvable;  // There may be a better one. Asks for a search.
};

// The part of the map whose changes can make a strategy flag one path.
struct Dependency {
  enum class Scope : uint8_t {
    kUnstated,
    kNothing,  // It does not look at changes.
    kCells,
    kWholeMap,
  };

  Scope scope = Scope::kUnstated;
  std::vector<CellRect> cells;  // For kCells. They may overlap.
};

// A strategy flags and does nothing else, so any number can judge the same paths. Flagging does not
// end its interest in a path: it goes on judging it until it is dropped.
//
// A strategy pays for its work. The engine counts its sweeps of the map, and what the index of a
// TileIndexStrategy does. The strategy must declare the rest, with the Count functions.
class Strategy : public PathObserver {
 public:
  struct Work {
    int64_t index_updates = 0;
    int64_t checks = 0;
    int64_t peak_metadata_bytes = 0;
    OperationCounts operations;  // What it is charged for.
  };

  // Valid until the next call.
  const Flags& Detect(const Observation& observation);
  const Work& work() const { return work_; }
  // For explanations: it may be slow, and counts as no work. Requires a journey with a path.
  virtual Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const {
    return {};
  }

  // Restoring applies each of `journeys` again, so an index need not be saved.
  void Persist(Archive& archive, std::span<const Journey> journeys);

 protected:
  // Calls the two below, in any order and as often as it likes.
  virtual void Judge(const Observation& observation) = 0;
  void Flag(AgentId agent) { flags_.suspect.push_back(agent); }
  void FlagImprovable(AgentId agent) { flags_.improvable.push_back(agent); }

  // The size of its records, counted from their numbers so that it repeats exactly.
  virtual size_t MetadataBytes() const { return 0; }
  // For state that does not follow from the paths being followed.
  virtual void PersistOwn(Archive& /*archive*/) {}

  // Checks are charged only beyond the cells that the engine counts in the same call's sweeps. A
  // call that both sweeps and declares checks of its own must therefore declare the swept cells
  // too.
  void CountChecks(size_t count);
  void CountIndexUpdates(size_t count);
  // Declares any other operation, such as Operation::kFootprint or Operation::kFloodNode.
  void Count(Operation operation, size_t count = 1);

 private:
  friend class MeteredStrategy;
  friend class TileIndexStrategy;

  // For checks that the engine counts, which no sweep offsets.
  void ChargeChecks(size_t count);
  // Ends a call, in which the engine counted `swept`.
  void Settle(const OperationCounts& swept);

  Flags flags_;
  Work work_;
  int64_t declared_checks_ = 0;  // In the call that is under way.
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
