// Whether a body could have come from one place to another within a tick, without passing through
// a shape. In a long tick it may turn corners, or climb over a fence.
#ifndef FOOTHOLD_SIM_AUDIT_WAY_ROUND_H_
#define FOOTHOLD_SIM_AUDIT_WAY_ROUND_H_

#include "foothold/motion/mover.h"
#include "sim/audit/reference_geometry.h"

namespace foothold::sim {

// In metres.
struct TickMove {
  Vec3 from;  // The feet.
  Vec3 to;
  double most_length = 0;  // How far the body could have gone horizontally.
  // For a climber: how far it could have risen above the higher end. Negative for a walker.
  double most_climb = -1;
};

// Looks for a way for a ball that is half as wide as the body, at the body's middle. The ball
// follows the floor up steps and slopes, and may fall. Shapes that have just moved are left out.
bool HasWayRound(const ReferenceGeometry& geometry, const MoverSettings& body,
                 const TickMove& move);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_WAY_ROUND_H_
