#ifndef FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_WAY_ROUND_H_
#define FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_WAY_ROUND_H_

#include <optional>

#include "foothold/nav/operations.h"
#include "foothold/nav/path.h"
#include "runtime/nav/search/astar.h"

namespace foothold::python {

// Measures the path that an agent would get by replanning, from the map alone.
class WayRound {
 public:
  // `map` must outlive this object.
  explicit WayRound(const nav::NavMap& map) : map_(map) {}

  // The length of the cheapest route from the agent's place to the end of its path, or nullopt if
  // there is none. Requires a path. Adds the search to `account`. Its sweeps are charged to the
  // map's ChargeScope.
  std::optional<double> Length(const nav::Journey& journey, nav::OperationCounts& account);

 private:
  const nav::NavMap& map_;
  nav::AStar search_;
  nav::Sweeper sweeper_;
};

}  // namespace foothold::python

#endif  // FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_WAY_ROUND_H_
