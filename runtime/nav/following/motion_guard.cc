#include "runtime/nav/following/motion_guard.h"

#include <algorithm>
#include <cmath>

#include "foothold/geometry/shape.h"
#include "runtime/motion/moving_contact.h"

namespace foothold::nav {
namespace {

// How far ahead a walk is forecast: long enough to cross under a wide lift.
constexpr double kForecastSeconds = 8;
// A way round counts as closed only by a nearer meeting. People do not keep their course for long.
constexpr double kClosingSeconds = 4;
constexpr double kSliceSeconds = 0.5;
// An agent passes in front of a body only with this much time to spare. A margin of distance would
// keep it from passing beside one.
constexpr double kHeadwaySeconds = 0.3;
// A place to wait must be out of the way of the body that is waited for, and clear of the others
// for a while.
constexpr double kWaitedForSeconds = 30;
constexpr double kOthersSeconds = 2;

// In metres.
constexpr double kBetweenPlacesToWait = 0.2;
constexpr double kWidestMargin = 0.3;
constexpr double kForecastSlack = 0.002;  // As in Guard: the map allows that much.

}  // namespace

MotionGuard::MotionGuard(const CollisionWorld& world, const NavMap& map, const Agent& agent,
                         std::span<const MovingBody> moving)
    : world_(world),
      profile_(map.profile(agent.profile)),
      agent_(agent),
      moving_(moving),
      cell_size_(map.grid().cell_size) {
  // A path stays where it is, so it says nothing of where a carried agent will be.
  if (std::ranges::count(moving, agent.body.support, &MovingBody::body) > 0) moving_ = {};
}

Capsule MotionGuard::CapsuleAt(const Vec3& feet, double margin) const {
  const MoverSettings& body = profile_.body;
  const double radius = std::max(body.radius / 2, profile_.footprint() - kForecastSlack) + margin;
  return {feet + Vec3{0, 0, body.step_height}, radius,
          std::max(2 * radius, body.height - body.step_height)};
}

double MotionGuard::SecondsToWalk(double distance) const {
  const double acceleration = profile_.body.acceleration;
  const double first = std::min(agent_.speed, profile_.speed);
  const double last =
      std::min(profile_.speed, std::sqrt(first * first + 2 * acceleration * distance));
  const double accelerating = (last * last - first * first) / (2 * acceleration);
  return (last - first) / acceleration + (distance - accelerating) / profile_.speed;
}

std::optional<MotionGuard::Encounter> MotionGuard::FirstEncounter(const Path& path, double begin,
                                                                  double end, double delay) const {
  std::optional<Encounter> first;
  for (double from = begin; from < end && !first;) {
    const double to = std::min(
        {end, from + profile_.speed * kSliceSeconds, path.segments()[path.SegmentAt(from)].end});
    const Vec3 feet = path.PointAt(from);
    const TimedMove move = {CapsuleAt(feet, 0), path.PointAt(to) - feet,
                            delay + SecondsToWalk(from - begin), delay + SecondsToWalk(to - begin)};
    for (const MovingBody& body : moving_) {
      for (const double late : {0.0, kHeadwaySeconds}) {
        const std::optional<MovingContact> contact =
            FirstContact(world_, profile_.body.filter, body,
                         {move.capsule, move.motion, move.begin + late, move.end + late});
        const double at = contact ? from + (to - from) * contact->fraction : kInfinity;
        if (at < (first ? first->at : kInfinity)) first = {at, &body};
      }
    }
    from = to;
  }
  return first;
}

bool MotionGuard::WouldHit(const MovingBody& body, const Vec3& feet, double margin, double from,
                           double seconds) const {
  // After a whole turn, a body that turns in its place has been everywhere that it can be.
  if (const double rate = Length(body.state.angular_velocity); rate > 0)
    seconds = std::min(seconds, std::max(kOthersSeconds, 2 * kPi / rate));
  const Capsule capsule = CapsuleAt(feet, margin);
  // A body that slides past within the margin comes no deeper.
  return FirstContact(world_, profile_.body.filter, body, {capsule, {}, from, from + seconds}) ||
         (margin > 0 && DepthAt(world_, profile_.body.filter, body, capsule, from) > 0);
}

const MovingBody* MotionGuard::ThreatAt(const Vec3& feet, double margin, double from) const {
  const auto found = std::ranges::find_if(moving_, [&](const MovingBody& body) {
    return WouldHit(body, feet, margin, from, kOthersSeconds);
  });
  return found != moving_.end() ? &*found : nullptr;
}

MotionGuard::Advice MotionGuard::Advise(const Path& path, double progress, double end) const {
  end = std::min(end, path.EndOfWalk(progress));
  const double horizon = progress + profile_.speed * kForecastSeconds;
  std::optional<Encounter> encounter = FirstEncounter(path, progress, std::min(end, horizon));
  if (!encounter && end < horizon) {
    if (const MovingBody* body = ThreatAt(path.PointAt(end), 0, SecondsToWalk(end - progress)))
      encounter = {end, body};
  }
  if (!encounter) return {};

  // The map shows a moving body in whole cells, so an agent keeps a cell away if it can.
  for (const double margin : {std::min(cell_size_, kWidestMargin), 0.0}) {
    for (auto place = static_cast<int64_t>(encounter->at / kBetweenPlacesToWait);; --place) {
      const double at = std::max(progress, static_cast<double>(place) * kBetweenPlacesToWait);
      const Vec3 feet = path.PointAt(at);
      const double arrival = SecondsToWalk(at - progress);
      if (!WouldHit(*encounter->body, feet, margin, arrival, kWaitedForSeconds) &&
          ThreatAt(feet, 0, arrival) == nullptr)
        return {.limit = at};
      if (at == progress) break;
    }
  }
  return {.safe = false};
}

std::optional<double> MotionGuard::ClosesAt(const Path& path) const {
  const std::optional<Encounter> encounter =
      FirstEncounter(path, 0, std::min(path.EndOfWalk(0), profile_.speed * kClosingSeconds));
  return encounter ? std::optional(encounter->at) : std::nullopt;
}

double MotionGuard::SecondsUntilOpen(const Path& path) const {
  const double end = std::min(path.EndOfWalk(0), profile_.speed * kForecastSeconds);
  for (const double delay : {0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0}) {
    if (!FirstEncounter(path, 0, end, delay)) return delay;
  }
  return kInfinity;
}

bool MotionGuard::IsThreatened(const Vec3& feet) const {
  const Vec3 way = feet - agent_.body.feet;
  const double arrival = SecondsToWalk(Length(way.xy()));
  const auto hits_on_the_way = [&](const MovingBody& body) {
    return FirstContact(world_, profile_.body.filter, body,
                        {CapsuleAt(agent_.body.feet, 0), way, 0, arrival})
        .has_value();
  };
  return ThreatAt(feet, 0, arrival) != nullptr || std::ranges::any_of(moving_, hits_on_the_way);
}

bool MotionGuard::IsNearMovingBody(const Vec3& feet) const {
  const double reach = profile_.footprint() + 2 * cell_size_;
  const Aabb near = {feet - Vec3{reach, reach, profile_.body.step_height},
                     feet + Vec3{reach, reach, profile_.body.height}};
  return std::ranges::any_of(moving_,
                             [&](const MovingBody& body) { return BoxesMeet(near, body.extent); });
}

}  // namespace foothold::nav
