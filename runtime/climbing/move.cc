#include "foothold/climbing/move.h"

#include <optional>

namespace foothold::climbing {

Support Support::Of(const CollisionWorld& world, BodyHandle body, ShapeHandle shape) {
  const std::optional<BodyState> state = world.StateOf(body);
  if (!state) return {};
  return {body, shape, world.IdOf(body), world.TraitsOf(shape).shape_id, state->pose};
}

}  // namespace foothold::climbing
