// People, carts and the like, which move but are no agents.
#ifndef FOOTHOLD_SIM_ENGINE_WORLD_MOVERS_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_MOVERS_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/roster.h"
#include "scenarios/scenario.h"
#include "sim/engine/world/mover_floor.h"
#include "sim/engine/world/spawner.h"
#include "sim/engine/world/used_floors.h"
#include "sim/engine/world/world.h"
#include "sim/physics/timetable.h"

namespace foothold::sim {

// Where a mover is depends on the seed and the tick alone, unless it yields. One that has to wait
// for room goes on unseen, and appears where it is by then.
class Movers {
 public:
  // All must outlive the movers.
  Movers(const scenarios::Scenario& scenario, uint64_t seed, World& world,
         const nav::Roster& roster)
      : scenario_(scenario),
        seed_(seed),
        tick_seconds_(TickSeconds(scenario.spec)),
        world_(world),
        roster_(roster),
        spawner_(world.physics(), roster) {}

  // Gives each mover its way, or says why it has none. `places` are the agents'.
  Status Bind(std::span<const Place> places);
  // Says where each mover goes in the next step of the physics.
  void Run(Tick now);

  // Movers that had to wait for room, each counted once.
  int64_t spawns_deferred() const { return deferred_; }

  void Persist(Archive& archive);

 private:
  struct Group {
    std::unique_ptr<MoverFloor> floor;  // Null if the ways are given.
    std::vector<MoverFloor::Region> regions;
  };

  struct Mover {
    int group = 0;
    uint64_t number = 0;  // In its group.
    size_t body = 0;
    Tick enters_at = 0;
    const MoverFloor::Region* region = nullptr;  // Only for a wanderer.

    // A wanderer has one trip after another, and its way follows from these two.
    uint64_t trip = 0;
    uint64_t from = 0;  // An index into `region`.
    Tick walked = 0;    // On this way.
    double yaw = 0;
    bool deferred = false;

    std::shared_ptr<const Timetable> way;
    double head_start = 0;  // The way's time at which it sets out.
    uint64_t to = 0;

    void Persist(Archive& archive);
  };

  // These are in mover_ways.cc. `movers` are those of one group, and at least one.
  Status BindGroup(std::span<Mover> movers, std::span<const Place> places);
  void BindTrack(Mover& mover);
  static void SpreadAlong(Timetable round, std::span<Mover> movers);
  Status BindGivenLine(std::span<Mover> movers);
  Status BindWaypoints(int group);
  Status BindDrawnWay(Mover& mover);
  void PlanTrip(Mover& mover);
  Error Misfit(int group, std::string_view field, std::string cause) const;

  // Returns false once the mover has left.
  bool Advance(Mover& mover, Tick now);
  void TryToAppear(Mover& mover, const Pose& here, const Pose& next);
  // Whether the step would bring the mover nearer to an agent that is close to it.
  bool WouldCrowdAgent(const Mover& mover, const Pose& here, const Pose& next) const;

  const v1::Movers& SpecOf(const Mover& mover) const { return scenario_.spec.movers(mover.group); }
  const PosedShape& ShapeOf(const Mover& mover) const {
    return world_.physics().body(mover.body).shapes[0];
  }
  double SecondsOf(const Mover& mover, Tick walked) const {
    return mover.head_start + static_cast<double>(walked) * tick_seconds_;
  }

  const scenarios::Scenario& scenario_;
  uint64_t seed_;
  double tick_seconds_;
  World& world_;
  const nav::Roster& roster_;
  const Spawner spawner_;
  std::vector<Group> groups_;

  std::vector<Mover> movers_;     // In the order in which they enter.
  uint32_t entered_ = 0;          // How many have.
  std::vector<uint32_t> active_;  // Those that have entered and not yet left, in order.
  int64_t deferred_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_MOVERS_H_
