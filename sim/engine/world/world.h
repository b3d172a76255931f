// A run's physical world, and the map that follows it.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_WORLD_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_WORLD_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/map_editor.h"
#include "foothold/nav/navigator.h"
#include "foothold/nav/surveyor.h"
#include "runtime/links/link_finder.h"
#include "scenarios/scenario.h"
#include "sim/engine/translation.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {

class World {
 public:
  // A piece of wall that is a body of its own, so that churn can take it out.
  struct Door {
    nav::CellRect cells;
    size_t body = 0;
  };

  // With the bodies, walls and floors, but no links yet. `scenario` is `task` as the contender has
  // changed it. Every error is bad input.
  static Result<std::unique_ptr<World>> Create(const scenarios::Scenario& task,
                                               const scenarios::Scenario& scenario, uint64_t seed);
  // Finds the links, and so ends the building of the first maps. Call it once, before any tick.
  // `task_abilities` matter only if the contender changes profiles.
  void Begin(std::vector<links::Abilities> abilities, std::vector<links::Abilities> task_abilities,
             links::Graphs graphs);

  PhysicsWorld& physics() { return *physics_; }
  const PhysicsWorld& physics() const { return *physics_; }
  const CollisionWorld& collision() const { return physics_->collision(); }
  const nav::NavMap& map() const { return own_.map; }
  // As Begin() left it.
  const nav::NavMap& first_map() const { return own_.first_map; }
  // The same two for the scenario's own profiles, which have the same ids. What all contenders
  // share is worked out on these. They are the maps above, unless the contender changes profiles.
  const nav::NavMap& task_map() const { return task_ ? task_->map : own_.map; }
  const nav::NavMap& first_task_map() const { return task_ ? task_->first_map : own_.first_map; }
  bool contender_changes_profiles() const { return task_.has_value(); }
  const ProfileList& profiles() const { return profiles_; }
  std::span<const Door> doors() const { return doors_; }
  double wall_height() const { return wall_height_; }

  // Whether a cell of the grid had the ground for its floor at the start.
  bool IsGround(nav::Cell cell) const;
  // Of those cells, in square metres.
  double GroundArea() const;
  // Whether `point` lies in a wall of the grid, which no event can take away.
  bool IsInWall(const Vec3& point) const;

  // A cell's cost is what was last set, times `factor` for as long as any surcharge lasts.
  void SetCost(nav::Cell cell, double cost);
  void AddSurcharge(nav::Cell cell, double factor);
  void RemoveSurcharge(nav::Cell cell);

  // Brings the map up to date with the bodies, costs and graphs.
  std::span<const nav::CellChange> UpdateMap(links::Graphs graphs,
                                             std::span<const nav::Snag> snags);
  int64_t link_checks() const { return own_.finder.checks(); }

  void HashParts(const nav::HasherFor& part) const;
  void Persist(Archive& archive);

 private:
  struct Surcharge {
    double cost = 1;  // Without it.
    double factor = 1;
    int count = 0;
  };

  // The map of one list of profiles, with what keeps it in step with the world.
  struct TrackedMap {
    TrackedMap(const CollisionWorld& world, const nav::Grid& grid, const ProfileList& profiles,
               double tick_seconds);
    TrackedMap(const TrackedMap&) = delete;
    TrackedMap& operator=(const TrackedMap&) = delete;

    void Begin(std::vector<links::Abilities> abilities, links::Graphs graphs);
    std::span<const nav::CellChange> Update(links::Graphs graphs);

    nav::NavMap map;
    nav::NavMap first_map;
    nav::MapEditor editor;
    nav::Surveyor surveyor;
    links::LinkFinder finder;
  };

  World(std::unique_ptr<PhysicsWorld> physics, const nav::Grid& grid, ProfileList profiles,
        double tick_seconds);

  void WriteCost(nav::Cell cell, double cost);

  std::unique_ptr<PhysicsWorld> physics_;
  ProfileList profiles_;
  TrackedMap own_;
  std::optional<TrackedMap> task_;  // It affects no agent, and so is not hashed.
  std::vector<Door> doors_;
  std::vector<bool> walls_;  // By cell. Empty without a grid.
  double wall_height_ = 3;
  std::map<nav::Cell, Surcharge> surcharges_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_WORLD_H_
