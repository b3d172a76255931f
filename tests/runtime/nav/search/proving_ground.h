#ifndef FOOTHOLD_TESTS_RUNTIME_NAV_SEARCH_PROVING_GROUND_H_
#define FOOTHOLD_TESTS_RUNTIME_NAV_SEARCH_PROVING_GROUND_H_

#include <cstdint>
#include <optional>

#include "foothold/nav/map_editor.h"
#include "foothold/nav/planner.h"
#include "runtime/core/random.h"

namespace foothold::nav {

// What a random map may hold, besides walls.
struct Features {
  bool costs = false;
  bool floors =
      false;           // Platforms, pits, stairs, ramps, bridges and low roofs; drops; slope costs.
  bool links = false;  // Between any two places, and some far cheaper than walking.
};

// A map for planners to be tried on. All of it follows from the seed, cell size and radius
// included.
class ProvingGround {
 public:
  ProvingGround(uint64_t seed, Features features);
  // Plain ground.
  ProvingGround(const Grid& grid, const Profile& profile);

  const NavMap& map() const { return map_; }
  MapEditor& editor() { return editor_; }
  RandomStream& random() { return random_; }

  void Fill(const CellRect& cells, const Column& column);
  // Builds or clears something at random, and commits.
  void Change();

  // These take a snapshot.
  Query Ask(Location start, Location goal, AgentId agent = 0) const;
  // Unset if there is hardly anywhere to stand.
  std::optional<Query> AskAtRandom();

 private:
  void Edit();
  void BuildFloors(const CellRect& cells);
  void EditLinks();
  std::optional<Location> RandomLocation();

  RandomStream random_;
  Features features_;
  NavMap map_;
  MapEditor editor_;
};

struct Answer {
  Route route;  // Empty if there is no path.
  int64_t expansions = 0;

  bool operator==(const Answer& other) const;
};

// Runs a search that has begun to its end, in slices, and ends it.
Answer Conclude(Search& search, int64_t slice = 1 << 30);
Answer AnswerOf(Search& search, const Query& query, int64_t slice = 1 << 30);

// In cells, by Dijkstra's algorithm with no estimate. Infinite if there is no path.
double CheapestCost(const Query& query);
// In cells. Infinite for an empty route. Fails the test unless it goes from the start to the goal
// by single moves of the lattice.
double CostByMoves(const Query& query, const Route& route);

}  // namespace foothold::nav

#endif  // FOOTHOLD_TESTS_RUNTIME_NAV_SEARCH_PROVING_GROUND_H_
