// Maps for tests.
#ifndef FOOTHOLD_TESTS_RUNTIME_NAV_TEST_MAPS_H_
#define FOOTHOLD_TESTS_RUNTIME_NAV_TEST_MAPS_H_

#include <memory>
#include <string>
#include <vector>

#include "foothold/nav/map_editor.h"
#include "runtime/core/random.h"

namespace foothold::nav {

inline Profile ProfileOfRadius(double footprint) {
  return {.body = {.radius = footprint, .skin = 0}};
}

// A map with its editor.
struct TestMap {
  TestMap(const Grid& grid, const Profile& profile) : map(grid, {profile}), editor(map) {}
  // Row 0 first. '#' is wall, a digit is that cost, and 'a', 'b', ... are floors at 0.2 m, 0.4 m,
  // ...
  explicit TestMap(const std::vector<std::string>& rows, const Profile& profile = {},
                   double cell_size = 1);

  std::shared_ptr<const NavMap> Snapshot() const { return std::make_shared<const NavMap>(map); }

  NavMap map;
  MapEditor editor;
};

enum class Terrain { kWalls, kCosts, kFloors };

// Edits a few cells. kCosts adds costs to the walls, and kFloors adds steps, ramps, ledges and
// bridges to both.
void EditAtRandom(MapEditor& editor, Terrain terrain, RandomStream& random);

// About 20 cells a side, with a random cell size, origin and profile.
std::unique_ptr<TestMap> RandomMap(Terrain terrain, RandomStream& random);

std::vector<Location> StandableLocations(const NavMap& map);

}  // namespace foothold::nav

#endif  // FOOTHOLD_TESTS_RUNTIME_NAV_TEST_MAPS_H_
