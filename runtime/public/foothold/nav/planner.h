// Searches that can be paused, so that a budget of work becomes latency in ticks.
#ifndef FOOTHOLD_NAV_PLANNER_H_
#define FOOTHOLD_NAV_PLANNER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "foothold/nav/nav_map.h"
#include "foothold/nav/path.h"

namespace foothold::nav {

struct Query {
  std::shared_ptr<const NavMap> map;  // A snapshot.
  ProfileId profile = 0;
  Location start;  // Both are standable.
  Location goal;
  AgentId agent = 0;
  std::vector<Location> shunned;       // No link that begins at one of these is used.
  OperationCounts* account = nullptr;  // Pays for the search, if anybody does.
};

enum class SearchState : uint8_t {
  kRunning,
  kFound,
  kNoPath,
  kUnsuited,  // It cannot answer this query. Only a FallbackSearch ever sees this.
};

// One worker's memory, used for one search after another.
class Search {
 public:
  virtual ~Search() = default;

  // `query` must stay as it is until End(). The search may be over at once.
  virtual void Begin(const Query& query) = 0;
  // Expands at least one node and at most `budget`, and returns how many. How the work is sliced
  // has no effect on the outcome. Requires budget > 0 and a running search.
  virtual int64_t Advance(int64_t budget) = 0;
  virtual SearchState state() const = 0;
  // Appends what was found, from the start's centre to the goal's.
  virtual void AppendRoute(Route& route) = 0;
  // Called once for each Begin(), in whatever state.
  virtual void End() {}

  // Saves a search that has begun and has had `expansions`, or restores it. One that depends on its
  // query alone is restored by running it again.
  virtual void Persist(Archive& archive, const Query& query, int64_t expansions);
};

// One search on a snapshot of the map. Call it once, on any thread, at any time. It touches nothing
// that the game can, and may outlive the world that made it. If every copy is destroyed uncalled,
// the search counts as cancelled.
using SearchTask = std::function<void()>;
// Takes a task, usually into a queue for worker threads. It may also call the task at once.
using SearchRunner = std::function<void(SearchTask)>;

struct PlannerSettings {
  int pool_size = 256;  // The most searches that `dstar_lite` keeps. May be 0.
};

struct PlannerCounts {
  int64_t fallbacks = 0;  // Searches that were handed over to A*, counted when they end.
  int64_t evictions = 0;  // Kept searches that were dropped from a full pool.
  int64_t reuses = 0;     // Searches that went on from a kept one.

  void Persist(Archive& archive) {
    archive.Field("fallbacks", fallbacks).Field("evictions", evictions).Field("reuses", reuses);
  }
};

// Makes searches over the versions of one map, and holds what they share. It must outlive them.
class Planner {
 public:
  virtual ~Planner() = default;

  virtual std::unique_ptr<Search> NewSearch() = 0;
  // `map` is the current version. Called before the searches are persisted.
  virtual void Persist(Archive& archive, const NavMap& /*map*/) {
    archive.Field("counts", counts_);
  }

  const PlannerCounts& counts() const { return counts_; }

 protected:
  PlannerCounts& mutable_counts() { return counts_; }

 private:
  PlannerCounts counts_;
};

struct PlannerInfo {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Planner> (*make)(const PlannerSettings&);
  bool optimal = true;  // It finds the cheapest route on the lattice.
};

std::span<const PlannerInfo> Planners();
Result<std::unique_ptr<Planner>> MakePlanner(std::string_view name,
                                             const PlannerSettings& settings = {});

// Runs a whole search. Returns an empty route if there is no path.
Route Solve(Search& search, const Query& query);

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_PLANNER_H_
