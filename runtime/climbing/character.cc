#include "foothold/climbing/character.h"

#include <algorithm>

#include "runtime/climbing/directions.h"

namespace foothold::climbing {

MoverSettings MoverSettingsOf(const Profile& profile, const Character& character, bool compact) {
  const double height = profile.height(compact);
  const CollisionFilter& filter = profile.query_filter;
  return {.radius = profile.capsule_radius,
          .height = height,
          .skin = profile.skin,
          .step_height = std::min(character.step_height, 0.499 * height),
          .max_slope_radians = character.max_slope_radians,
          .ground_snap = character.ground_snap,
          .acceleration = profile.ground_acceleration,
          .braking = profile.ground_braking,
          .air_control = profile.air_control,
          .gravity = profile.gravity,
          .jump_speed = profile.jump_speed,
          .filter = {.ignored_body = character.own_body,
                     .ignored_body_id = character.own_body ? kNoId : filter.ignored_body_id,
                     .ignored_shape_id = filter.ignored_shape_id,
                     .category_bits = filter.category_bits,
                     .mask_bits = filter.mask_bits}};
}

Capsule Slimmed(const MoverSettings& settings, const Vec3& feet, double slack) {
  const double radius = settings.radius + settings.skin - slack;
  return {feet + kUp * slack, radius,
          std::max(settings.height + settings.skin - 2 * slack, 2 * radius)};
}

}  // namespace foothold::climbing
