#include "runtime/climbing/move.h"

#include <optional>

#include "runtime/core/math.h"

namespace foothold::climbing {

Support Support::Of(const CollisionWorld& world, BodyHandle body, ShapeHandle shape) {
  const std::optional<BodyState> state = world.StateOf(body);
  if (!state) return {};
  return {body, shape, world.IdOf(body), world.TraitsOf(shape).shape_id, state->pose};
}

double CarriedHeading(double heading, const Pose& from, const Pose& to) {
  if (from.rotation == to.rotation) return heading;
  const Vec3 facing = Rotate(to.rotation * Inverse(from.rotation), {Cos(heading), Sin(heading), 0});
  return Atan2(facing.y, facing.x);
}

}  // namespace foothold::climbing
