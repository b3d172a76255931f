#include "runtime/nav/traffic/circle_grid.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "runtime/core/random.h"

namespace foothold::nav {
namespace {

RC_GTEST_PROP(CircleGrid, FindsWhatALookAtEveryCircleFinds, (uint64_t seed)) {
  RandomStream random(seed, "circles");
  const double side = random.Chance(0.5) ? 10 : 300;
  const auto anywhere = [&] {
    return Vec2{random.Uniform(-side, side), random.Uniform(-side, side)};
  };
  CircleGrid grid;
  std::map<uint32_t, std::pair<Vec2, double>> circles;
  for (uint32_t count = 1; count <= 80; ++count) {
    grid.AddId();
    const uint32_t moved = random.Below(count);
    const auto& [centre, radius] = circles[moved] = {anywhere(), random.Uniform(0, 3)};
    grid.Put(moved, centre, radius);
    if (random.Chance(0.2)) {
      const uint32_t removed = random.Below(count);
      grid.Remove(removed);
      circles.erase(removed);
    }

    const Vec2 point = anywhere();
    const double reach = random.Chance(0.05) ? kInfinity : random.Uniform(0, side / 2);
    std::vector<uint32_t> expected;
    for (const auto& [id, circle] : circles) {
      if (Distance(point, circle.first) - circle.second <= reach) expected.push_back(id);
    }
    std::vector<uint32_t> found;
    grid.ForEachNear(point, reach, [&](uint32_t id) { found.push_back(id); });
    std::ranges::sort(found);
    RC_ASSERT(found == expected);
  }
}

}  // namespace
}  // namespace foothold::nav
