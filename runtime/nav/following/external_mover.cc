#include "runtime/nav/following/external_mover.h"

#include <algorithm>
#include <cmath>

namespace foothold::nav {
namespace {

// The velocity asked for would bring a body that has drifted back to its path in this time.
constexpr double kCorrectionSeconds = 0.15;

// Of the places on `path` from `begin` to `end`, the nearest to `point`.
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

bool IsOnAnotherFloor(const CollisionWorld& world, const Profile& profile, const Path& path,
                      double along, const Vec3& feet) {
  // Floors lie at least a body's height apart.
  if (std::abs(feet.z - path.PointAt(along).z) < 0.75 * profile.body.height) return false;
  const size_t segment = path.SegmentAt(along);
  const auto drops = [&](size_t i) { return path.segments()[i].leg.travel == Travel::kDrop; };
  // A body may be anywhere in a drop, or high in a jump.
  return !drops(segment) && !(segment > 0 && drops(segment - 1)) &&
         PlaceMover(world, profile.body, feet).grounded;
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
    const Vec3 on_path = path->PointAt(nearest);
    if (Distance(on_path.xy(), reported.xy()) <= profile.body.radius &&
        !IsOnAnotherFloor(world, profile, *path, nearest, reported)) {
      feet = WithZ(on_path.xy(), reported.z);
      progress = nearest;
    }
  }
  // Traffic reads the velocity to tell who meets head-on.
  const Vec2 velocity = motion.body.velocity.xy();
  motion.body = PlaceMover(world, profile.body, feet, motion.body.heading_radians);
  motion.body.velocity = WithZ(velocity, 0);
  return progress;
}

double SpeedForCorners(const Profile& profile, const Path& path, double progress) {
  const double acceleration = std::min(profile.body.acceleration, profile.body.braking);
  // A mover that must change its velocity by this much overshoots by a quarter of its radius.
  const double most_change = std::sqrt(acceleration * profile.body.radius / 2);
  const std::span<const Path::Segment> segments = path.segments();
  const auto heading = [&](size_t i) {
    return Normalized(segments[i].leg.to.xy() - segments[i].leg.from.xy());
  };
  double speed = profile.speed;
  for (size_t i = path.SegmentAt(progress); i + 1 < segments.size(); ++i) {
    const double squared_gain = 2 * acceleration * (segments[i].end - progress);
    if (squared_gain >= speed * speed) break;
    const double change_for_unit_speed = Distance(heading(i), heading(i + 1));
    if (change_for_unit_speed == 0) continue;
    const double at_corner = most_change / change_for_unit_speed;
    speed = std::min(speed, std::sqrt(at_corner * at_corner + squared_gain));
  }
  return speed;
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
