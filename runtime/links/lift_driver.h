// Takes agents over the rides that LiftLinks finds, and hands every other link to another driver.
#ifndef FOOTHOLD_RUNTIME_LINKS_LIFT_DRIVER_H_
#define FOOTHOLD_RUNTIME_LINKS_LIFT_DRIVER_H_

#include <cstdint>
#include <map>
#include <span>

#include "foothold/core/archive.h"
#include "foothold/links/lift.h"
#include "foothold/nav/link_driver.h"
#include "runtime/links/lift_links.h"

namespace foothold::links {

// An agent whose lift leaves as it boards steps back, and its link fails. One whose lift leaves as
// it steps off goes back to the middle, and rides on until the lift is there again. The link also
// fails if something bars the way off.
class LiftDriver : public nav::LinkDriver {
 public:
  // All must outlive the driver.
  LiftDriver(const CollisionWorld& world, const nav::NavMap& map, std::span<const Lift> lifts,
             double tick_seconds, nav::LinkDriver& others)
      : world_(world), map_(map), lifts_(lifts), tick_seconds_(tick_seconds), others_(others) {}

  // Returns false until the lift rests at the landing.
  bool Begin(nav::AgentId agent, Tick now, const nav::Link& link) override;
  Progress Step(nav::AgentId agent, Tick now, MoverState& body) override;
  void Abort(nav::AgentId agent, Tick now) override;

  void Persist(Archive& archive);

 private:
  struct Rider {
    Ride ride;
    nav::ProfileId profile = 0;
    Vec3 start;
    Vec3 end;
    Vec3 deck;                      // Its middle, from the position of the lift's pose.
    bool aboard = false;            // The agent has stood on the lift.
    double idle_seconds = 0;        // For which the lift has stood.
    double least_left = kInfinity;  // Of the way off, since it began to step off.
    double stalled_seconds = 0;     // Since that last fell.

    void Persist(Archive& archive);
  };

  bool Exists(const Ride& ride) const;
  bool RestsAt(const Ride& ride, uint32_t rest) const;
  Progress Advance(Rider& rider, MoverState& body) const;
  Progress StepOff(Rider& rider, MoverState& body) const;
  // Returns whether the agent has got there.
  bool WalkToward(Vec2 place, const Rider& rider, MoverState& body) const;

  const CollisionWorld& world_;
  const nav::NavMap& map_;
  std::span<const Lift> lifts_;
  double tick_seconds_;
  nav::LinkDriver& others_;
  std::map<nav::AgentId, Rider> riders_;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_LIFT_DRIVER_H_
