#include "runtime/motion/moving_contact.h"

#include <algorithm>
#include <cmath>

#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "runtime/motion/depenetration.h"
#include "runtime/motion/walker.h"

namespace foothold {
namespace {

// A turn is followed in straight pieces of at most this angle, up to a limit.
constexpr double kPieceRadians = 0.1;
constexpr double kMostPieces = 64;

// The capsule that is placed against the body now as `capsule` is at the time `seconds`. It stays
// upright, so it is only near to that for a body that tilts.
Capsule SeenFromBody(const BodyState& body, Capsule capsule, double seconds) {
  capsule.feet -= body.linear_velocity * seconds;
  if (body.angular_velocity == Vec3{}) return capsule;
  const Vec3 to_middle = {0, 0, capsule.height / 2};
  const Quat back = Quat::FromAxisAngle(Normalized(body.angular_velocity),
                                        -Length(body.angular_velocity) * seconds);
  capsule.feet =
      body.pose.position + Rotate(back, capsule.feet + to_middle - body.pose.position) - to_middle;
  return capsule;
}

QueryFilter OnlyBody(QueryFilter filter, BodyHandle body) {
  filter.only_body = body;
  return filter;
}

}  // namespace

std::optional<MovingContact> FirstContact(const CollisionWorld& world, const QueryFilter& filter,
                                          const MovingBody& moving, const TimedMove& move) {
  const double radians = Length(moving.state.angular_velocity) * (move.end - move.begin);
  const int pieces = 1 + static_cast<int>(std::min(radians / kPieceRadians, kMostPieces));
  const auto [feet, radius, height] = move.capsule;
  Capsule from = SeenFromBody(moving.state, move.capsule, move.begin);
  for (int piece = 1; piece <= pieces; ++piece) {
    const double share = 1.0 * piece / pieces;
    const Capsule to = SeenFromBody(moving.state, {feet + move.motion * share, radius, height},
                                    move.begin + (move.end - move.begin) * share);
    const Aabb swept = {Min(from.feet, to.feet) - Vec3{radius, radius, 0},
                        Max(from.feet, to.feet) + Vec3{radius, radius, height}};
    if (BoxesMeet(swept, moving.extent)) {
      if (const std::optional<Hit> hit =
              world.Sweep(from, to.feet - from.feet, OnlyBody(filter, moving.body))) {
        return MovingContact{(piece - 1 + hit->fraction) / pieces,
                             Lerp(from.feet, to.feet, hit->fraction), hit->normal};
      }
    }
    from = to;
  }
  return std::nullopt;
}

double DepthAt(const CollisionWorld& world, const QueryFilter& filter, const MovingBody& moving,
               const Capsule& capsule, double seconds) {
  const std::optional<Contact> contact = world.DeepestOverlap(
      SeenFromBody(moving.state, capsule, seconds), OnlyBody(filter, moving.body));
  return contact ? contact->depth : 0;
}

MoveResult ShoveByFastBodies(const CollisionWorld& world, const MoverSettings& settings,
                             double seconds, MoverState& state) {
  MoveResult result;
  for (const MovingBody& moving : world.moving_bodies()) {
    const Vec3 travel = moving.state.VelocityAt(state.feet) * seconds;
    if (LengthSquared(travel) <= settings.radius * settings.radius || moving.body == state.support)
      continue;
    const Walker walker(world, settings, WorkingSkin(settings));
    const std::optional<MovingContact> contact = FirstContact(
        world, settings.filter, moving, {walker.At(state.feet), {}, -seconds, /*end=*/0});
    if (!contact) continue;
    const double depth = Dot(moving.state.VelocityAt(contact->feet), contact->normal) * seconds *
                         (1 - contact->fraction);
    if (depth <= settings.radius) continue;
    // A character that was inside the body is crushed already, or has come there only since.
    const Capsule bare = {state.feet, settings.radius, settings.height};
    if (DepthAt(world, settings.filter, moving, bare, -seconds) > settings.radius / 2) continue;

    QueryFilter others = settings.filter;
    others.also_ignored_body = moving.body;
    const Vec3 feet = walker
                          .Slide(state.feet, contact->normal * depth, others,
                                 [](const Vec3&, const Hit&) { return false; })
                          .feet;
    result.struck = true;
    result.crushed |= depth - Dot(feet - state.feet, contact->normal) > settings.radius;
    result.pushed += feet - state.feet;
    state.feet = feet;
  }
  return result;
}

}  // namespace foothold
