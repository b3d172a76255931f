#include "sim/engine/agents/crowd_region.h"

#include <algorithm>
#include <format>
#include <string>
#include <utility>

#include "foothold/nav/tile_index.h"
#include "runtime/nav/search/endpoints.h"
#include "runtime/nav/search/lattice.h"

namespace foothold::sim {
namespace {

using nav::Cell;
using nav::Location;
using scenarios::Scenario;
using Region = std::vector<uint32_t>;

// What walking joins to `root`, which is marked in `seen` too.
Region WalkFrom(const nav::Lattice& lattice, uint32_t root, std::vector<bool>& seen) {
  seen[root] = true;
  Region region = {root};
  for (size_t next = 0; next < region.size(); ++next) {
    lattice.ForEachWalk(lattice.At(region[next]), [&](Location to, int, double) {
      if (seen[lattice.Id(to)]) return;
      seen[lattice.Id(to)] = true;
      region.push_back(lattice.Id(to));
    });
  }
  return region;
}

// Leaves out the tops of the grid's walls, and crawl spaces.
bool IsFloorFor(const nav::WalkLimits& limits, const World& world, const nav::NavMap& map,
                Location at) {
  return limits.CanStand(*map.surface(at)) && !world.IsInWall(WithZ(map.grid().Centre(at.cell), 0));
}

// A mesh has no inside, so the map also has floors inside its solids and on top of its ceilings.
// Those are the backs of faces. They count for little, but a level may be inside out.
double WeightOf(const Region& region, const World& world, const nav::NavMap& map,
                const nav::Lattice& lattice) {
  constexpr size_t kSamples = 32;
  constexpr double kWeightOfBack = 0.01;
  constexpr Vec3 kAbove = {0, 0, 0.05};
  const size_t samples = std::min(kSamples, region.size());
  size_t backs = 0;
  for (size_t i = 0; i < samples; ++i) {
    const Vec3 place = map.Centre(lattice.At(region[i * region.size() / samples]));
    const std::optional<Hit> hit = world.collision().Raycast(place + kAbove, kAbove * -2, {});
    if (hit && world.physics().IsOnBackFace(*hit)) ++backs;
  }
  return 1 - (1 - kWeightOfBack) * static_cast<double>(backs) / static_cast<double>(samples);
}

// Of the sets of locations that walking joins, the one of the greatest size(region). One that
// touches the ground comes before any that does not.
template <typename Size>
Region LargestRegion(const World& world, const nav::NavMap& map, nav::ProfileId profile,
                     const nav::Lattice& lattice, const Size& size) {
  std::vector<bool> seen(lattice.size());
  Region largest;
  double most = 0;
  const auto offer = [&](Location at, bool weighed) {
    if (seen[lattice.Id(at)] || !map.node(profile, at).standable) return;
    Region region = WalkFrom(lattice, lattice.Id(at), seen);
    auto score = static_cast<double>(size(region));
    if (weighed && score > most) score *= WeightOf(region, world, map, lattice);
    if (score <= most) return;
    most = score;
    largest = std::move(region);
  };
  map.grid().all().ForEach([&](Cell cell) {
    const nav::Surface* floor = map.surface({cell, 0});
    if (floor != nullptr && floor->floor_mm == world.ground_mm()) offer({cell, 0}, false);
  });
  if (!largest.empty()) return largest;
  map.grid().all().ForEach([&](Cell cell) {
    if (world.IsInWall(WithZ(map.grid().Centre(cell), 0))) return;
    for (Location at = {cell, 0}; map.surface(at) != nullptr; ++at.layer) offer(at, true);
  });
  return largest;
}

// By id: whether a route leads there from `root` or, `backward`, from there to `root`.
std::vector<bool> Flood(const nav::Lattice& lattice, uint32_t root, bool backward) {
  std::vector<bool> reached(lattice.size());
  std::vector<Location> open;
  const auto reach = [&](Location at, auto... /*direction and cost*/) {
    if (!reached[lattice.Id(at)]) open.push_back(at);
    reached[lattice.Id(at)] = true;
  };
  for (reach(lattice.At(root)); !open.empty();) {
    const Location at = open.back();
    open.pop_back();
    backward ? lattice.ForEachMoveInto(at, reach) : lattice.ForEachMove(at, reach);
  }
  return reached;
}

Result<Location> LocateNear(const Scenario& scenario, int index, const World& world,
                            nav::ProfileId profile) {
  const nav::NavMap& map = world.first_task_map();
  const Vec3 point = ToVec3(scenario.spec.crowds(index).near());
  const auto refuse = [&](const std::string& cause) {
    return BindingError(scenario, std::format("crowds[{}].near", index),
                        std::format("({}, {}, {}) {}", point.x, point.y, point.z, cause));
  };
  const Cell cell = map.grid().CellAt(point.xy());
  if (!map.grid().Contains(cell)) {
    const Rect area = map.grid().Area(map.grid().all());
    return refuse(std::format("is outside the grid, which covers x {:g} to {:g} and y {:g} to {:g}",
                              area.min.x, area.max.x, area.min.y, area.max.y));
  }
  if (world.IsInWall(point)) return refuse("is inside a wall");
  if (map.FloorUnder(profile, point) == nullptr) {
    std::string heights;
    for (int layer = 0; const nav::Surface* surface = map.surface({cell, layer}); ++layer) {
      if (!map.walk_limits(profile).CanStand(*surface)) continue;
      heights += std::format("{}{:g}", heights.empty() ? "; there is one at z = " : " and ",
                             nav::Metres(surface->floor_mm));
    }
    return refuse("is on no floor that the crowd's body can stand on" + heights);
  }
  nav::Sweeper sweeper;
  std::optional<Location> found = nav::FindEntry(map, world.collision(), profile, point, sweeper);
  if (!found) found = nav::FindSafeGround(map, world.collision(), profile, point);
  if (found) return *found;
  return refuse(std::format("has no room around it for a body of radius {}",
                            map.profile(profile).body.radius));
}

// The floors under the footprint anywhere in `region`. Centres alone would leave out the strip
// along each wall, which is most of a narrow corridor on a fine grid.
int64_t FloorsCovered(const nav::NavMap& map, nav::ProfileId profile, const Region& region) {
  nav::Sweeper sweeper;
  const nav::Lattice lattice(map, profile, sweeper);
  std::vector<bool> covered(lattice.size());
  for (const uint32_t id : region) {
    covered[id] = true;
    const Location at = lattice.At(id);
    if (map.node(profile, at).open()) continue;
    const Vec3 feet = map.StandingPoint(profile, at);
    nav::ForEachCellUnder(
        map.grid(), {feet, feet}, map.profile(profile).footprint(), [&](Cell cell) {
          if (const auto floor = map.Locate(profile, WithZ(map.grid().Centre(cell), feet.z)))
            covered[lattice.Id(*floor)] = true;
        });
  }
  return std::ranges::count(covered, true);
}

int64_t AllFloors(const World& world, nav::ProfileId profile) {
  const nav::NavMap& map = world.first_task_map();
  int64_t floors = 0;
  map.grid().all().ForEach([&](Cell cell) {
    for (Location at = {cell, 0}; map.surface(at) != nullptr; ++at.layer)
      floors += IsFloorFor(map.walk_limits(profile), world, map, at) ? 1 : 0;
  });
  return floors;
}

// The floors of the largest region of a body that steps as the profile does, but has no width and
// the least height that such a step allows.
int64_t FloorsOfPoint(const World& world, nav::ProfileId profile) {
  constexpr double kHair = 0.01;
  const nav::NavMap& task_map = world.first_task_map();
  nav::Profile point = task_map.profile(profile);
  point.body.radius = std::min(kHair, task_map.grid().cell_size / 4);
  point.body.skin = 0;
  point.body.height = std::min(point.body.height, 2 * (point.body.step_height + kHair));
  nav::NavMap map(task_map.grid(), {point});
  nav::MapEditor editor(map);
  nav::Surveyor(world.collision(), editor).SurveyAll();
  editor.Begin();

  nav::Sweeper sweeper;
  const nav::Lattice lattice(map, 0, sweeper);
  const auto floors = [&](const Region& region) {
    return std::ranges::count_if(region, [&](uint32_t id) {
      return IsFloorFor(task_map.walk_limits(profile), world, map, lattice.At(id));
    });
  };
  return floors(LargestRegion(world, map, 0, lattice, floors));
}

}  // namespace

Result<Region> CrowdRegion(const Scenario& scenario, int index, const World& world) {
  const v1::Crowd& crowd = scenario.spec.crowds(index);
  const nav::NavMap& map = world.first_task_map();
  const nav::ProfileId profile = world.profiles().IdOf(crowd.profile());
  nav::Sweeper sweeper;
  const nav::Lattice lattice(map, profile, sweeper);
  Region region;
  if (crowd.has_near()) {
    FOOTHOLD_ASSIGN_OR_RETURN(const Location root, LocateNear(scenario, index, world, profile));
    std::vector<bool> seen(lattice.size());
    region = WalkFrom(lattice, lattice.Id(root), seen);
  } else {
    region = LargestRegion(world, map, profile, lattice, std::ranges::size);
  }
  std::ranges::sort(region);
  if (region.empty() || !map.has_links(profile)) return region;
  const std::vector<bool> there = Flood(lattice, region.front(), /*backward=*/false);
  const std::vector<bool> back = Flood(lattice, region.front(), /*backward=*/true);
  region.clear();
  for (uint32_t id = 0; id < lattice.size(); ++id) {
    if (there[id] && back[id]) region.push_back(id);
  }
  return region;
}

CrowdAreas AreasOfCrowd(const Scenario& scenario, int index, const World& world) {
  const nav::NavMap& map = world.first_task_map();
  const nav::ProfileId profile = world.profiles().IdOf(scenario.spec.crowds(index).profile());
  const int64_t covered = FloorsCovered(map, profile, *CrowdRegion(scenario, index, world));
  const double cell_area = map.grid().cell_size * map.grid().cell_size;
  return {static_cast<double>(covered) * cell_area,
          static_cast<double>(AllFloors(world, profile)) * cell_area};
}

std::optional<Error> ConfinementOf(const Scenario& scenario, int index, const World& world) {
  constexpr int kParts = 4;
  const v1::Crowd& crowd = scenario.spec.crowds(index);
  if (crowd.has_near() || (crowd.count() == 0 && crowd.agents_per_100_m2() == 0))
    return std::nullopt;
  const nav::NavMap& map = world.first_task_map();
  const nav::ProfileId profile = world.profiles().IdOf(crowd.profile());
  const Region region = *CrowdRegion(scenario, index, world);
  const int64_t covered = FloorsCovered(map, profile, region);
  // On most maps this spares the second survey.
  if (kParts * covered >= AllFloors(world, profile)) return std::nullopt;
  const int64_t reachable = FloorsOfPoint(world, profile);
  if (kParts * covered >= reachable) return std::nullopt;

  const double cell_size = map.grid().cell_size;
  const auto area = [&](int64_t floors) {
    return static_cast<double>(floors) * cell_size * cell_size;
  };
  std::string example;
  if (!region.empty()) {
    nav::Sweeper sweeper;
    const Vec3 place = map.Centre(nav::Lattice(map, profile, sweeper).At(region.front()));
    example = std::format(", as in near {{ x: {:g} y: {:g} z: {:g} }}", place.x, place.y, place.z);
  }
  const nav::Profile& body = map.profile(profile);
  return Error{
      "scenario.crowd_confined", scenario.Place(std::format("crowds[{}]", index)),
      std::format("the crowd is shut into {:g} m², less than a quarter of the {:g} m² that a point "
                  "could reach: its body, {:g} m wide with its skin and {:g} m tall, does not fit "
                  "the ways out on cells of {:g} m. Use a smaller body or another cell size, or "
                  "ask for one region with Crowd.near{}",
                  area(covered), area(reachable), 2 * body.footprint(), body.body.height, cell_size,
                  example)};
}

std::vector<Error> ConfinedCrowds(const Scenario& scenario, const World& world) {
  std::vector<Error> errors;
  for (int i = 0; i < scenario.spec.crowds_size(); ++i) {
    if (std::optional<Error> error = ConfinementOf(scenario, i, world))
      errors.push_back(*std::move(error));
  }
  return errors;
}

}  // namespace foothold::sim
