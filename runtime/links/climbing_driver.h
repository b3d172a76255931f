// Takes agents over a LinkFinder's links, with their climbing runtimes.
#ifndef FOOTHOLD_RUNTIME_LINKS_CLIMBING_DRIVER_H_
#define FOOTHOLD_RUNTIME_LINKS_CLIMBING_DRIVER_H_

#include <cstdint>
#include <map>
#include <optional>

#include "foothold/core/archive.h"
#include "foothold/links/abilities.h"
#include "foothold/links/climber_host.h"
#include "foothold/nav/link_driver.h"
#include "runtime/links/link_steps.h"

namespace foothold::links {

// An agent counts against the slots of every node of its link, from start to end. So a ladder whose
// rungs have one slot takes one climber at a time, and two never meet on it.
class ClimbingDriver : public nav::LinkDriver {
 public:
  // Both must outlive the driver.
  ClimbingDriver(const nav::NavMap& map, ClimberHost& host, double tick_seconds)
      : map_(map), host_(host), tick_seconds_(tick_seconds) {}

  // Returns false while a node is full, or the agent lacks the stamina for the whole link.
  bool Begin(nav::AgentId agent, Tick now, const nav::Link& link) override;
  Progress Step(nav::AgentId agent, Tick now, MoverState& body) override;
  void Abort(nav::AgentId agent, Tick now) override;

  void Persist(Archive& archive);

 private:
  struct Crossing {
    nav::ProfileId profile = 0;
    LinkSteps plan;
    std::optional<Vec3> start;  // Until the body has been put there.
    Vec3 end;
    uint64_t next = 0;   // The step under way.
    bool begun = false;  // The runtime has begun that step's action.
    double waited_seconds = 0;
    std::optional<Vec3> left_at;  // Where the last tick left the feet.

    const LinkStep& step() const { return plan.steps[next]; }
    void Persist(Archive& archive);
  };

  bool HasRoomOn(const LinkSteps& plan) const;
  void EndCrossing(nav::AgentId agent, Tick now, climbing::CancelReason reason);
  // Each returns kCrossed when the current step is finished.
  Progress Walk(Crossing& crossing, const climbing::Context& context, MoverState& body) const;
  Progress Act(nav::AgentId agent, Crossing& crossing, const climbing::Context& context,
               MoverState& body);
  climbing::Answer BeginAction(nav::AgentId agent, const Crossing& crossing,
                               const climbing::Context& context, const MoverState& body);

  const nav::NavMap& map_;
  ClimberHost& host_;
  double tick_seconds_;
  std::map<nav::AgentId, Crossing> crossings_;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_CLIMBING_DRIVER_H_
