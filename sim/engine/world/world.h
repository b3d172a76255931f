// A run's physical world, and the NavWorld that follows it.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_WORLD_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_WORLD_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "foothold/geometry/shape.h"
#include "foothold/nav/grid.h"
#include "foothold/navigation.h"
#include "runtime/nav_world/map_tracker.h"
#include "scenarios/maps/grid_map.h"
#include "scenarios/scenario.h"
#include "sim/engine/translation.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {

inline nav::Grid GridOf(const scenarios::GridMap& map) {
  return {map.columns, map.rows, map.cell_size, map.origin};
}

// Covers the walls among `cells` with few rectangles, and turns those cells into floor.
std::vector<nav::CellRect> TakeWallCells(scenarios::GridMap& map, const nav::CellRect& cells);
// The same, as boxes.
std::vector<PosedShape> TakeWalls(scenarios::GridMap& map, const nav::CellRect& cells,
                                  double height);

// What strategies are told that a piece of a grid's wall is.
inline constexpr const char* kWallKind = "wall";

inline constexpr double kThickestDoorway = 3;  // In metres.

// Separate places, `width` cells wide, where removing a piece of wall would join two floors.
std::vector<nav::CellRect> FindDoorways(const scenarios::GridMap& map, int width, uint64_t seed);

class World {
 public:
  // A piece of wall that is a body of its own, so that churn can take it out.
  struct Door {
    nav::CellRect cells;
    size_t body = 0;
  };

  // Makes the bodies and walls, but no map yet. `scenario` is `task` with the contender's changes.
  // Every error is bad input.
  static Result<std::unique_ptr<World>> Create(const scenarios::Scenario& task,
                                               const scenarios::Scenario& scenario, uint64_t seed);
  // Makes the NavWorld, and so the first maps. Call it once, before anything below that needs a
  // map. It fills in the definition's world, grid, profiles and costs. `task_climbers` matter only
  // if the contender changes profiles.
  Status Begin(nav::NavWorldDefinition definition, std::vector<links::Abilities> task_climbers);

  // Where the world may not be what its author meant.
  std::span<const Error> warnings() const { return warnings_; }

  PhysicsWorld& physics() { return *physics_; }
  const PhysicsWorld& physics() const { return *physics_; }
  const CollisionWorld& collision() const { return physics_->collision(); }
  nav::NavWorld& navigation() { return *navigation_; }
  const nav::NavWorld& navigation() const { return *navigation_; }
  // The true map, which follows the world, and the one that agents plan on. Without `knowledge`
  // they are one.
  const nav::NavMap& map() const { return navigation_->true_map(); }
  const nav::NavMap& believed_map() const { return navigation_->map(); }
  // The map before the first tick.
  const nav::NavMap& first_map() const { return *first_map_; }
  // The same two maps for the scenario's own profiles, which have the same ids. What contenders
  // share is computed on these. They differ only if the contender changes profiles.
  const nav::NavMap& task_map() const { return task_ ? task_->map() : map(); }
  const nav::NavMap& first_task_map() const { return *first_task_map_; }
  bool contender_changes_profiles() const { return task_profiles_.has_value(); }
  const ProfileList& profiles() const { return profiles_; }
  std::span<const Door> doors() const { return doors_; }
  // The index of the first of MoverBodies() among the bodies. The rest follow it.
  size_t first_mover() const { return first_mover_; }
  double wall_height() const { return wall_height_; }

  // The height of the highest level plane at the start, in millimetres. Nothing without one.
  std::optional<int32_t> ground_mm() const { return ground_mm_; }
  // Whether a cell of the grid had that plane for its floor at the start.
  bool IsGround(nav::Cell cell) const;
  // Whether `point` lies in a wall of the grid, which no event can take away.
  bool IsInWall(const Vec3& point) const;

  // A cell's cost is what was last set, times `factor` for as long as any surcharge lasts.
  void SetCost(nav::Cell cell, double cost);
  void AddSurcharge(nav::Cell cell, double factor);
  void RemoveSurcharge(nav::Cell cell);

  // Call it on each tick, once the NavWorld has read the world's changes. It updates the task's map
  // from the same changes, and clears them.
  void FinishUpdate(links::Graphs graphs);

  void Persist(Archive& archive);

 private:
  struct Surcharge {
    double cost = 1;  // Before the surcharge.
    double factor = 1;
    int count = 0;

    void Persist(Archive& archive);
  };

  World(std::unique_ptr<PhysicsWorld> physics, const nav::Grid& grid, ProfileList profiles)
      : physics_(std::move(physics)), grid_(grid), profiles_(std::move(profiles)) {}

  void WriteCost(nav::Cell cell, double cost);

  std::unique_ptr<PhysicsWorld> physics_;
  nav::Grid grid_;
  ProfileList profiles_;
  std::optional<ProfileList> task_profiles_;  // If the contender changes them.
  std::vector<double> first_costs_;           // By cell, until Begin().
  std::optional<nav::NavWorld> navigation_;
  std::optional<nav::MapTracker> task_;
  std::optional<nav::NavMap> first_map_;
  std::optional<nav::NavMap> first_task_map_;
  std::vector<Error> warnings_;
  std::vector<Door> doors_;
  size_t first_mover_ = 0;
  std::vector<bool> walls_;  // By cell. Empty without a grid.
  double wall_height_ = 3;
  std::optional<int32_t> ground_mm_;
  std::map<nav::Cell, Surcharge> surcharges_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_WORLD_H_
