// Searches that can be paused, so that a long search is spread over several ticks.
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
  std::vector<Location> avoided_links;  // The search avoids links that start at these locations.
  OperationCounts* account = nullptr;   // Is charged for the search. May be null.
};

enum class SearchState : uint8_t {
  kRunning,
  kFound,
  kNoPath,
  kUnsuited,  // This planner cannot answer the query. Only a FallbackSearch sees this state.
};

// One worker's search state, which is reused for one search after another.
class Search {
 public:
  virtual ~Search() = default;

  // `query` must stay alive and unchanged until End(). The search may finish within this call.
  virtual void Begin(const Query& query) = 0;
  // Expands at least one node and at most `budget`, and returns how many. The result does not
  // depend on how the work is divided among calls. Requires budget > 0 and a running search.
  virtual int64_t Advance(int64_t budget) = 0;
  virtual SearchState state() const = 0;
  // Appends the route that was found, from the start's standing point to the goal's.
  virtual void AppendRoute(Route& route) = 0;
  // Called once for each Begin(), whether or not the search has finished.
  virtual void End() {}

  // Saves or restores a search that has made `expansions` expansions so far. A search that depends
  // only on its query is restored by running it again.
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
  int64_t reuses = 0;     // Searches that continued from a kept search.

  void Persist(Archive& archive) {
    archive.Field("fallbacks", fallbacks).Field("evictions", evictions).Field("reuses", reuses);
  }
};

// Creates searches on the versions of one map, and holds their shared state. The planner must
// outlive its searches.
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
  bool optimal = true;  // Whether it always finds the cheapest route between cell centres.
};

std::span<const PlannerInfo> Planners();
Result<std::unique_ptr<Planner>> MakePlanner(std::string_view name,
                                             const PlannerSettings& settings = {});

// Runs a whole search. Returns an empty route if there is no path.
Route Solve(Search& search, const Query& query);

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_PLANNER_H_
