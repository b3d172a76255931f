#include "foothold/climbing/move.h"

#include <optional>

namespace foothold::climbing {

Support Support::Of(const CollisionWorld& world, BodyHandle body, ShapeHandle shape) {
  const std::optional<BodyState> state = world.StateOf(body);
  if (!state) return {};
  return {body, shape, world.IdOf(body), world.TraitsOf(shape).shape_id, state->pose};
}

void Measurements::Persist(Archive& archive) {
  archive.Field("height", height).Field("distance", distance).Field("depth", depth);
  archive.Field("slope", slope_radians).Field("curvature", curvature);
  archive.Field("clearance", clearance_height).Field("tag", tag).Field("material", material);
}

void Cost::Persist(Archive& archive) {
  archive.Field("terms", terms).Field("bias", bias).Field("repetition", repetition);
  archive.Field("combo", combo).Field("side", side).Field("total", total);
}

}  // namespace foothold::climbing
