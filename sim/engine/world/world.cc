#include "sim/engine/world/world.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "runtime/core/random.h"
#include "scenarios/loading/contender_settings.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/maps/model_file.h"
#include "scenarios/schema/limits.h"
#include "sim/engine/world/mover_bodies.h"

namespace foothold::sim {
namespace {

using nav::CellRect;

using nav::Cell;
using scenarios::GridMap;
using scenarios::Scenario;

// Gives the walls and doors to `definition`, after the scenario's own bodies.
std::vector<World::Door> AddWalls(const v1::Scenario& spec, GridMap grid, uint64_t seed,
                                  WorldDefinition& definition) {
  const double height = spec.world().grid().wall_height();
  std::vector<World::Door> doors;
  if (spec.churn().mix().open() > 0) {
    for (const nav::CellRect& cells :
         FindDoorways(grid, ChurnSide(spec.churn(), grid.cell_size), seed)) {
      doors.push_back({cells, definition.bodies.size()});
      definition.bodies.push_back({.shapes = TakeWalls(grid, cells, height), .kind = kWallKind});
    }
  }
  std::vector<PosedShape> walls = TakeWalls(grid, GridOf(grid).all(), height);
  if (!walls.empty()) definition.bodies.push_back({.shapes = std::move(walls), .kind = kWallKind});
  return doors;
}

// MuJoCo reads its files as the loader does, and from where that did.
FileSource ModelSource() {
  const scenarios::FileBundle* bundle = scenarios::BundleScope::current();
  if (bundle == nullptr) return {std::filesystem::current_path(), {}, scenarios::ReadModelFile};
  const auto names = std::views::keys(bundle->files);
  return {bundle->working_folder, {names.begin(), names.end()}, scenarios::ReadModelFile};
}

// Covers `bounds`, and the places that the scenario names.
Result<nav::Grid> GridAround(const Scenario& scenario, std::optional<Aabb> bounds,
                             const ProfileList& profiles) {
  constexpr double kCellSize = 0.25;
  constexpr double kSpareMetres = 4;  // On each side, beyond the width of a footprint.
  const auto cover = [&](const v1::Vec3& point) {
    const Aabb box = {ToVec3(point), ToVec3(point)};
    bounds = Union(bounds.value_or(box), box);
  };

  for (const v1::Agent& agent : scenario.spec.agents()) {
    cover(agent.start());
    if (agent.has_goal()) cover(agent.goal());
  }
  for (const v1::Event& event : scenario.spec.events()) {
    if (event.has_set_goal()) cover(event.set_goal().goal());
    if (event.has_move()) cover(event.move().to());
  }
  for (const v1::Crowd& crowd : scenario.spec.crowds()) {
    if (crowd.has_near()) cover(crowd.near());
  }
  for (const v1::Body& body : scenario.spec.world().bodies()) {
    for (const v1::Loop::Stop& stop : body.loop().stops()) cover(stop.position());
  }
  if (const std::optional<Aabb> ways = BoundsOfGivenWays(scenario))
    bounds = Union(bounds.value_or(*ways), *ways);
  double margin = 0;
  for (const nav::Profile& profile : profiles.profiles())
    margin = std::max(margin, kSpareMetres + 2 * profile.footprint());

  const nav::Grid lattice = {.cell_size = kCellSize};
  const Aabb box = bounds.value_or(Aabb{});
  const Cell low = lattice.CellAt(box.min.xy() - Vec2{margin, margin});
  const Cell size = lattice.CellAt(box.max.xy() + Vec2{margin, margin}) - low + Cell{1, 1};
  if (std::max(size.x, size.y) > scenarios::kMostCellsPerSide) {
    return BindingError(
        scenario, "world",
        std::format("a map around the bodies, starts and goals would have {} x {} "
                    "cells, past the limit of {} "
                    "a side; give a grid with larger cells{}",
                    size.x, size.y, scenarios::kMostCellsPerSide,
                    scenario.meshes.empty() ? "" : ", or check each mesh's `scale`"));
  }
  return nav::Grid{size.x, size.y, kCellSize, lattice.Area({low, low}).min};
}

// The grid of a scenario that gives none. A level often stands on a backdrop of a few huge
// triangles, out to the horizon. If the map would be too large with those, it leaves them out.
Result<nav::Grid> DefaultGrid(const Scenario& scenario, const PhysicsWorld& physics,
                              const ProfileList& profiles, std::vector<Error>& warnings) {
  constexpr double kWidestTriangle = 200;
  constexpr size_t kMostCellsWithBackdrop = size_t{2048} * 2048;
  Result<nav::Grid> whole = GridAround(scenario, physics.Bounds(), profiles);
  if (whole.ok() && whole->size() <= kMostCellsWithBackdrop) return whole;
  const std::optional<Aabb> detail = physics.Bounds(kWidestTriangle);
  Result<nav::Grid> part = GridAround(scenario, detail, profiles);
  if (!detail || !part.ok() || (whole.ok() && whole->size() == part->size())) return whole;
  const Rect area = part->Area(part->all());
  warnings.push_back(
      {"scenario.backdrop_left_out", scenario.Place("world"),
       std::format("the map covers only x {:g} to {:g} and y {:g} to {:g}, since beyond that there "
                   "are only triangles over {} m wide; give a grid to map another area",
                   area.min.x, area.max.x, area.min.y, area.max.y, kWidestTriangle)});
  return part;
}

// The work of fitting a footprint to each cell grows with the square of its width in cells.
Status CheckFootprints(const Scenario& scenario, const nav::Grid& grid,
                       const ProfileList& profiles) {
  constexpr double kMostCells = 64;
  for (const nav::Profile& profile : profiles.profiles()) {
    if (profile.footprint() <= kMostCells * grid.cell_size) continue;
    return BindingError(
        scenario, "profiles",
        std::format("a radius of {} m is past the limit of {} cells of {} m; use larger cells",
                    profile.body.radius, kMostCells, grid.cell_size));
  }
  return {};
}

constexpr size_t kMostDoorways = 1024;

int CountFloor(const scenarios::GridMap& map, const CellRect& cells) {
  int count = 0;
  cells.ForEach([&](Cell cell) { count += map.IsFloor(cell.x, cell.y) ? 1 : 0; });
  return count;
}

// The doorway that begins at `corner` and leads along `through`, which is +X or +Y.
std::optional<CellRect> DoorwayAt(const scenarios::GridMap& map, Cell corner, Cell through,
                                  int width) {
  const Cell across = {through.y * (width - 1), through.x * (width - 1)};
  const auto is_floor = [&](Cell first) {
    return CountFloor(map, {first, first + across}) == width;
  };
  if (!is_floor(corner - through)) return std::nullopt;
  Cell last = corner;
  for (int depth = 1; depth <= std::max(1.0, kThickestDoorway / map.cell_size); ++depth) {
    if (is_floor(last + through)) return CellRect{corner, last + across};
    last = last + through;
  }
  return std::nullopt;
}

}  // namespace

std::vector<CellRect> TakeWallCells(scenarios::GridMap& map, const CellRect& cells) {
  std::vector<CellRect> walls;
  cells.ForEach([&](Cell corner) {
    if (map.IsFloor(corner.x, corner.y)) return;
    Cell far = corner;
    while (far.x < cells.max.x && !map.IsFloor(far.x + 1, far.y)) ++far.x;
    while (far.y < cells.max.y && CountFloor(map, {{corner.x, far.y + 1}, {far.x, far.y + 1}}) == 0)
      ++far.y;
    CellRect{corner, far}.ForEach([&](Cell cell) { map.At(cell.x, cell.y) = 1; });
    walls.push_back({corner, far});
  });
  return walls;
}

std::vector<PosedShape> TakeWalls(scenarios::GridMap& map, const CellRect& cells, double height) {
  std::vector<PosedShape> boxes;
  for (const CellRect& wall : TakeWallCells(map, cells)) {
    const Rect area = GridOf(map).Area(wall);
    boxes.push_back(BoxFilling({WithZ(area.min, 0), WithZ(area.max, height)}));
  }
  return boxes;
}

std::vector<CellRect> FindDoorways(const scenarios::GridMap& map, int width, uint64_t seed) {
  std::vector<CellRect> candidates;
  GridOf(map).all().ForEach([&](Cell cell) {
    if (map.IsFloor(cell.x, cell.y)) return;
    for (const Cell through : {Cell{1, 0}, Cell{0, 1}}) {
      if (const std::optional<CellRect> doorway = DoorwayAt(map, cell, through, width))
        candidates.push_back(*doorway);
    }
  });
  RandomStream(seed, "doorways").Shuffle(candidates);

  std::vector<CellRect> chosen;
  for (const CellRect& candidate : candidates) {
    const auto overlaps = [&](const CellRect& other) { return other.Meets(candidate); };
    if (std::ranges::none_of(chosen, overlaps)) chosen.push_back(candidate);
    if (chosen.size() == kMostDoorways) break;
  }
  return chosen;
}

Result<std::unique_ptr<World>> World::Create(const Scenario& task, const Scenario& scenario,
                                             uint64_t seed) {
  const v1::Scenario& spec = scenario.spec;
  const std::optional<GridMap> drawn = scenarios::BuildGrid(scenario, seed);
  WorldDefinition definition = {.mjcf_file = spec.world().mjcf_file(),
                                .tick_seconds = TickSeconds(spec),
                                .file_source = ModelSource(),
                                .ground = ToGround(spec.world())};
  for (const v1::Body& body : spec.world().bodies()) definition.bodies.push_back(ToBody(body));
  for (int i = 0; i < spec.world().meshes_size(); ++i)
    definition.bodies.push_back(ToBody(spec.world().meshes(i), scenario.meshes[i]));
  std::vector<Door> doors;
  if (drawn) doors = AddWalls(spec, *drawn, seed, definition);
  const size_t first_mover = definition.bodies.size();
  for (BodyDefinition& body : MoverBodies(scenario)) definition.bodies.push_back(std::move(body));
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<PhysicsWorld> physics,
                            PhysicsWorld::Create(std::move(definition)));

  ProfileList profiles(scenario);
  const ProfileList task_profiles(task);
  std::vector<Error> warnings(physics->warnings().begin(), physics->warnings().end());
  FOOTHOLD_ASSIGN_OR_RETURN(
      const nav::Grid grid,
      drawn ? GridOf(*drawn) : DefaultGrid(task, *physics, task_profiles, warnings));
  FOOTHOLD_RETURN_IF_ERROR(CheckFootprints(task, grid, task_profiles));
  FOOTHOLD_RETURN_IF_ERROR(CheckFootprints(scenario, grid, profiles));
  std::unique_ptr<World> world(new World(std::move(physics), grid, std::move(profiles)));
  if (!scenarios::HaveSameProfiles(task, scenario)) world->task_profiles_ = task_profiles;
  world->doors_ = std::move(doors);
  world->first_mover_ = first_mover;
  world->warnings_ = std::move(warnings);
  if (const double ground = world->collision().ground_height(); ground > -kInfinity)
    world->ground_mm_ = nav::Millimetres(ground);
  if (drawn) {
    world->wall_height_ = spec.world().grid().wall_height();
    grid.all().ForEach([&](Cell cell) {
      world->walls_.push_back(!drawn->IsFloor(cell.x, cell.y));
      world->first_costs_.push_back(world->walls_.back() ? 1 : drawn->At(cell.x, cell.y));
    });
  }
  return world;
}

Status World::Begin(nav::NavWorldDefinition definition,
                    std::vector<links::Abilities> task_climbers) {
  definition.world = &collision();
  definition.grid = grid_;
  definition.profiles = profiles_.profiles();
  definition.costs = std::move(first_costs_);
  if (task_profiles_) {
    nav::NavWorldDefinition task = definition;
    task.profiles = task_profiles_->profiles();
    task.climbers = std::move(task_climbers);
    task_.emplace(task, task.climber_host->graphs());
  }
  FOOTHOLD_ASSIGN_OR_RETURN(navigation_, nav::NavWorld::Create(std::move(definition)));
  first_map_ = map();
  first_task_map_ = task_map();
  return {};
}

void World::WriteCost(Cell cell, double cost) {
  Expect(navigation_->SetCost({cell, cell}, cost));
  if (task_) task_->SetCost({cell, cell}, cost);
}

bool World::IsGround(Cell cell) const {
  bool ground = true;
  first_task_map().ForEachPatch(cell, [&](const nav::PatchView& patch) {
    ground = ground && patch.size() > 0 && patch[0].floor_mm == ground_mm_;
  });
  return ground;
}

bool World::IsInWall(const Vec3& point) const {
  constexpr double kOnTop = 0.001;  // A point this far below a wall's top still lies on it.
  const Cell cell = map().grid().CellAt(point.xy());
  return !walls_.empty() && map().grid().Contains(cell) && walls_[map().grid().Index(cell)] &&
         point.z < wall_height_ - kOnTop;
}

void World::SetCost(Cell cell, double cost) {
  const auto surcharge = surcharges_.find(cell);
  if (surcharge != surcharges_.end()) {
    surcharge->second.cost = cost;
    cost *= surcharge->second.factor;
  }
  WriteCost(cell, cost);
}

void World::AddSurcharge(Cell cell, double factor) {
  Surcharge& surcharge =
      surcharges_.try_emplace(cell, Surcharge{navigation_->cost(cell), factor}).first->second;
  ++surcharge.count;
  SetCost(cell, surcharge.cost);
}

void World::RemoveSurcharge(Cell cell) {
  FOOTHOLD_CHECK(surcharges_.contains(cell), "only a surcharge that was added is removed");
  Surcharge& surcharge = surcharges_.at(cell);
  if (--surcharge.count > 0) return;
  WriteCost(cell, surcharge.cost);
  surcharges_.erase(cell);
}

void World::FinishUpdate(links::Graphs graphs) {
  if (task_) task_->Update(graphs);
  physics_->ClearChanges();
}

void World::Surcharge::Persist(Archive& archive) {
  constexpr int kMostSurcharges = 1 << 30;  // On one cell.
  archive.Field("cost", cost).Field("factor", factor).Field("count", count);
  archive.Require(count > 0 && count < kMostSurcharges, "a surcharge's count is out of range");
}

void World::Persist(Archive& archive) {
  archive.Subsystem("physics").Field("physics", *physics_);
  archive.Subsystem("map").Field("surcharges", surcharges_);
  for (const auto& [cell, surcharge] : surcharges_)
    archive.Require(grid_.Contains(cell), "a surcharge is outside the grid");
  // The task's map affects no agent.
  if (task_) archive.Unhashed("task_map", *task_);
}

}  // namespace foothold::sim
