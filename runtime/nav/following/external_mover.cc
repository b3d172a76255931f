#include "runtime/nav/following/external_mover.h"

#include <algorithm>

namespace foothold::nav {
namespace {

// The velocity asked for would bring a body that has drifted back to its path in this time.
constexpr double kCorrectionSeconds = 0.15;

// The distance along `path`, from `begin` to `end`, that is nearest to `point`.
double NearestPlace(const Path& path, double begin, double end, Vec2 point) {
  double nearest = end;
  double least = Distance(path.PointAt(end).xy(), point);
  path.ForEachLeg(begin, end, [&](const Leg& leg, double leg_begin) {
    if (leg.travel == Travel::kLink) return true;
    const Vec2 heading = Normalized(leg.to.xy() - leg.from.xy());
    const double along = std::clamp(Dot(point - leg.from.xy(), heading), 0.0, leg.length());
    const double distance = Distance(leg.from.xy() + heading * along, point);
    if (distance < least) {
      least = distance;
      nearest = std::min(leg_begin + along, end);
    }
    return true;
  });
  return nearest;
}

}  // namespace

std::optional<double> PlaceStandIn(const CollisionWorld& world, const Profile& profile,
                                   const Journey& journey, Motion& motion) {
  const Vec3 reported = motion.external->feet;
  Vec3 feet = reported;
  std::optional<double> progress;
  if (const auto& [path, stand_in_at] = journey; path) {
    // A path may pass close to itself, so only the nearby part counts: from where the stand-in
    // began its last step to a little past it.
    const double ahead = 2 * Distance(motion.body.feet.xy(), reported.xy());
    const double nearest =
        NearestPlace(*path, std::max(0.0, stand_in_at - motion.stride.distance),
                     std::min(stand_in_at + ahead, path->EndOfWalk(stand_in_at)), reported.xy());
    const Vec2 on_path = path->PointAt(nearest).xy();
    if (Distance(on_path, reported.xy()) <= profile.body.radius) {
      feet = WithZ(on_path, reported.z);
      progress = nearest;
    }
  }
  // Traffic reads the velocity to tell who meets head-on.
  const Vec2 velocity = motion.body.velocity.xy();
  motion.body = PlaceMover(world, profile.body, feet, motion.body.heading_radians);
  motion.body.velocity = WithZ(velocity, 0);
  return progress;
}

void SetSafeVelocity(const CollisionWorld& world, const Profile& profile, const Vec3& start,
                     double seconds, Motion& motion) {
  ExternalMover& mover = *motion.external;
  const Vec2 drift = mover.feet.xy() - start.xy();
  const Vec2 wanted =
      (motion.body.feet - start).xy() / seconds - drift / std::max(kCorrectionSeconds, seconds);
  // The real body is not quite on the line that the guard looked along.
  const Vec2 step = Normalized(wanted) * (std::min(Length(wanted), profile.speed) * seconds);
  const double clear = ClearDistance(world, profile.body, mover.feet, step).distance;
  mover.velocity = Normalized(step) * (clear / seconds);
}

}  // namespace foothold::nav
