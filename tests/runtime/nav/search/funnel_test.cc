#include "runtime/nav/search/funnel.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/core/random.h"

namespace foothold::nav {
namespace {

// The rows that a line may use at one column.
struct Slit {
  int x = 0;
  int low = 0;
  int high = 0;
};

double LengthBetween(Cell a, Cell b) { return std::hypot(a.x - b.x, a.y - b.y); }

bool PassesAll(const std::vector<Slit>& slits, Cell from, Cell to) {
  return std::ranges::all_of(slits, [&](const Slit& slit) {
    const int run = to.x - from.x;
    const int scaled_y = from.y * run + (to.y - from.y) * (slit.x - from.x);
    return slit.x < from.x || slit.x > to.x ||
           (slit.low * run <= scaled_y && scaled_y <= slit.high * run);
  });
}

// Tries every line between the slits' ends. The first slit and the last are points.
double ShortestThrough(const std::vector<Slit>& slits) {
  std::vector<Cell> ends;
  for (const Slit& slit : slits) ends.insert(ends.end(), {{slit.x, slit.low}, {slit.x, slit.high}});
  std::vector<double> lengths(ends.size(), kInfinity);
  lengths[0] = 0;
  for (size_t to = 1; to < ends.size(); ++to) {
    for (size_t from = 0; ends[from].x < ends[to].x; ++from) {
      if (PassesAll(slits, ends[from], ends[to]))
        lengths[to] = std::min(lengths[to], lengths[from] + LengthBetween(ends[from], ends[to]));
    }
  }
  return lengths.back();
}

TEST(Funnel, FindsTheShortestLineThroughACorridorInEachDirection) {
  Funnel funnel;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    RandomStream random(seed, "funnel");
    const Cell ahead = kSteps[2 * (seed % 4)];
    const Cell across = {std::abs(ahead.y), std::abs(ahead.x)};
    const auto turned = [&](int x, int y) { return Cell{100, 100} + ahead * x + across * y; };
    const int start_y = random.Between(0, 12);
    std::vector<Slit> slits = {{0, start_y, start_y}};
    funnel.Begin(turned(0, start_y));
    for (int portals = random.Between(0, 8); portals > 0; --portals) {
      const int x = slits.back().x + random.Between(1, 5);
      const int low = random.Between(0, 12);
      const int high = low + random.Between(0, 6);
      funnel.Cross(turned(x, low), turned(x, high), ahead);
      slits.insert(slits.end(), {{x, low, high}, {x + 1, low, high}});
    }
    const Cell end = {slits.back().x + random.Between(1, 5), random.Between(0, 12)};
    slits.push_back({end.x, end.y, end.y});

    double length = 0;
    Cell here = turned(0, start_y);
    for (const Cell corner : funnel.Finish(turned(end.x, end.y)))
      length += LengthBetween(std::exchange(here, corner), corner);
    ASSERT_NEAR(length, ShortestThrough(slits), 1e-9) << seed;
  }
}

}  // namespace
}  // namespace foothold::nav
