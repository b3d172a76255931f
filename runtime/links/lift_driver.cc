#include "runtime/links/lift_driver.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include "runtime/links/link_source.h"

namespace foothold::links {
namespace {

// A rider gives up on a lift that has stood for this long, and looks for another way.
constexpr double kRiderPatienceSeconds = 30;
constexpr double kMostStalledSeconds = 0.5;
// In metres.
constexpr double kAtRest = 0.02;
constexpr double kAtPlace = 0.001;

}  // namespace

bool LiftDriver::Exists(const Ride& ride) const {
  return ride.lift < lifts_.size() &&
         std::max(ride.from_rest, ride.to_rest) < lifts_[ride.lift].rests.size();
}

bool LiftDriver::RestsAt(const Ride& ride, uint32_t rest) const {
  const Lift& lift = lifts_[ride.lift];
  const std::optional<BodyState> state = world_.StateOf(lift.body);
  return state && !state->IsMoving() && Distance(state->pose.position, lift.rests[rest]) <= kAtRest;
}

bool LiftDriver::Begin(nav::AgentId agent, Tick now, const nav::Link& link) {
  if (!IsRide(link.ref)) return others_.Begin(agent, now, link);
  Ride ride;
  const Status decoded = Archive(std::string_view(link.recipe)).Field("ride", ride).Finish();
  FOOTHOLD_CHECK(decoded.ok() && Exists(ride), "a ride's recipe was made by LiftLinks");
  if (!RestsAt(ride, ride.from_rest)) return false;
  riders_[agent] = {.ride = ride,
                    .profile = link.profile,
                    .start = link.course.front(),
                    .end = link.course.back(),
                    .deck = link.course[1] - lifts_[ride.lift].rests[ride.from_rest]};
  return true;
}

nav::LinkDriver::Progress LiftDriver::Step(nav::AgentId agent, Tick now, MoverState& body) {
  const auto rider = riders_.find(agent);
  if (rider == riders_.end()) return others_.Step(agent, now, body);
  const Progress progress = Advance(rider->second, body);
  if (progress != Progress::kUnderWay) riders_.erase(rider);
  return progress;
}

nav::LinkDriver::Progress LiftDriver::Advance(Rider& rider, MoverState& body) const {
  const BodyHandle lift = lifts_[rider.ride.lift].body;
  const std::optional<BodyState> state = world_.StateOf(lift);
  const MoverSettings& settings = map_.profile(rider.profile).body;
  // The body is carried first, so that it aims from where it now is.
  MoveBy(world_, settings, {}, 0, body);
  const bool on_lift = body.support == lift;
  rider.aboard = rider.aboard || on_lift;
  rider.idle_seconds = state && state->IsMoving() ? 0 : rider.idle_seconds + tick_seconds_;
  const auto is_level_with = [&](const Vec3& place) {
    return std::abs(body.feet.z - place.z) <= settings.step_height + settings.radius;
  };
  const auto fail = [&] {
    WalkToward(body.feet.xy(), rider, body);
    return Progress::kFailed;
  };
  const Vec3 middle_at_end = lifts_[rider.ride.lift].rests[rider.ride.to_rest] + rider.deck;
  const double way_off = Distance(middle_at_end.xy(), rider.end.xy());
  const double walking_seconds = 2 * way_off / map_.profile(rider.profile).speed;
  if (!state || rider.idle_seconds > kRiderPatienceSeconds + walking_seconds) return fail();

  const Vec3 middle = state->pose.position + rider.deck;
  const bool has_alighted =
      !on_lift && is_level_with(rider.end) && Distance(body.feet.xy(), rider.end.xy()) < way_off;
  const bool has_come = RestsAt(rider.ride, rider.ride.to_rest) && is_level_with(middle);
  if (rider.aboard && (has_alighted || has_come)) return StepOff(rider, body);
  rider.least_left = kInfinity;
  // On a deck that is flush with the ground, the body may rest on the ground.
  const bool is_over_deck = Distance(body.feet.xy(), middle.xy()) <= settings.radius;
  if (on_lift ||
      (is_level_with(middle) && (is_over_deck || RestsAt(rider.ride, rider.ride.from_rest)))) {
    rider.aboard = WalkToward(middle.xy(), rider, body) || rider.aboard;
    return Progress::kUnderWay;
  }
  // The lift has left without the agent, or something has swept the agent off it.
  if (rider.aboard || !is_level_with(rider.start)) return fail();
  const Vec3 before = body.feet;
  const bool is_back = WalkToward(rider.start.xy(), rider, body);
  return is_back || body.feet == before ? Progress::kFailed : Progress::kUnderWay;
}

nav::LinkDriver::Progress LiftDriver::StepOff(Rider& rider, MoverState& body) const {
  // This is measured before the step, because traffic may undo that.
  const double left = Distance(body.feet.xy(), rider.end.xy());
  const double step = map_.profile(rider.profile).speed * tick_seconds_;
  rider.stalled_seconds =
      left < rider.least_left - step / 2 ? 0 : rider.stalled_seconds + tick_seconds_;
  rider.least_left = std::min(rider.least_left, left);
  if (WalkToward(rider.end.xy(), rider, body) && body.grounded) return Progress::kCrossed;
  return rider.stalled_seconds > kMostStalledSeconds ? Progress::kFailed : Progress::kUnderWay;
}

bool LiftDriver::WalkToward(Vec2 place, const Rider& rider, MoverState& body) const {
  const nav::Profile& profile = map_.profile(rider.profile);
  const Vec2 way = place - body.feet.xy();
  const double step =
      Length(way) > kAtPlace ? std::min(Length(way), profile.speed * tick_seconds_) : 0;
  MovePart(world_, profile.body, Normalized(way) * step, tick_seconds_, /*world_seconds=*/0, body);
  return Distance(body.feet.xy(), place) <= kAtPlace;
}

void LiftDriver::Abort(nav::AgentId agent, Tick now) {
  if (riders_.erase(agent) == 0) others_.Abort(agent, now);
}

void LiftDriver::Rider::Persist(Archive& archive) {
  archive.Field("ride", ride).Field("profile", profile).Field("start", start).Field("end", end);
  archive.Field("deck", deck).Field("aboard", aboard).Field("idle_seconds", idle_seconds);
  archive.Field("least_left", least_left).Field("stalled_seconds", stalled_seconds);
}

void LiftDriver::Persist(Archive& archive) {
  archive.Field("riders", riders_);
  for (const auto& [agent, rider] : riders_) {
    archive.Require(Exists(rider.ride) && rider.profile < map_.profiles().size() &&
                        std::isfinite(Length(rider.start) + Length(rider.end) + Length(rider.deck)),
                    "a rider's lift, profile or place does not exist");
  }
}

}  // namespace foothold::links
