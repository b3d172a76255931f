#include "sim/engine/world/movers.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "foothold/core/math.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {
namespace {

// A box is the same either way round, so it backs up and does not turn about.
double YawToward(Vec2 step, double yaw, double seconds) {
  constexpr double kTurnRate = Radians(120);
  constexpr double kRounding = 1e-6;
  if (Length(step) < kRounding) return yaw;
  const double turn = std::remainder(Atan2(step.y, step.x) - yaw, kPi);
  if (std::abs(turn) < kRounding) return yaw;
  return std::remainder(yaw + std::clamp(turn, -kTurnRate * seconds, kTurnRate * seconds), 2 * kPi);
}

}  // namespace

void Movers::Run(Tick now) {
  for (; entered_ < movers_.size() && movers_[entered_].enters_at <= now; ++entered_)
    active_.push_back(entered_);
  std::erase_if(active_, [&](uint32_t index) { return !Advance(movers_[index], now); });
}

bool Movers::Advance(Mover& mover, Tick now) {
  constexpr double kRounding = 1e-9;
  const v1::Movers& spec = SpecOf(mover);
  PhysicsWorld& physics = world_.physics();
  const bool has_arrived = mover.way->IsOver(SecondsOf(mover, mover.walked) + kRounding);
  if ((spec.until_tick() > 0 && now >= spec.until_tick()) ||
      (has_arrived && mover.region == nullptr)) {
    physics.Remove(mover.body);
    return false;
  }
  if (has_arrived) {
    ++mover.trip;
    mover.from = mover.to;
    mover.walked = 0;
    PlanTrip(mover);
  }

  const Pose here = {mover.way->At(SecondsOf(mover, mover.walked)), Quat::FromYaw(mover.yaw)};
  const Vec3 position = mover.way->At(SecondsOf(mover, mover.walked + 1));
  const double yaw =
      spec.has_box() ? YawToward((position - here.position).xy(), mover.yaw, tick_seconds_) : 0;
  const Pose next = {position, Quat::FromYaw(yaw)};
  if (!physics.present(mover.body)) TryToAppear(mover, here, next);
  if (physics.present(mover.body)) {
    if (spec.yields() && WouldCrowdAgent(mover, here, next)) return true;
    physics.StepTo(mover.body, next);
  }
  ++mover.walked;
  mover.yaw = yaw;
  return true;
}

void Movers::TryToAppear(Mover& mover, const Pose& here, const Pose& next) {
  if (spawner_.HasRoomFor(here * ShapeOf(mover)) && spawner_.HasRoomFor(next * ShapeOf(mover))) {
    world_.physics().SpawnAt(mover.body, here);
  } else if (!std::exchange(mover.deferred, true)) {
    ++deferred_;
  }
}

bool Movers::WouldCrowdAgent(const Mover& mover, const Pose& here, const Pose& next) const {
  constexpr double kKeptGap = 0.15;  // Beyond the agent's skin.
  constexpr double kRounding = 1e-6;
  const PosedShape before = here * ShapeOf(mover);
  const PosedShape after = next * ShapeOf(mover);
  const Aabb swept = Union(BoundsOf(before), BoundsOf(after));
  const double step = Distance(here.position, next.position);
  for (nav::AgentId id = 0; id < roster_.size(); ++id) {
    if (roster_[id].intent == nav::Intent::kGone) continue;
    const Capsule agent = CapsuleOf(roster_, id);
    const double gap = roster_.profile(id).body.skin + kKeptGap;
    if (Distance(agent.feet.xy(), nav::NearestIn(swept.xy(), agent.feet.xy())) >
            agent.radius + gap ||
        roster_[id].body.support == world_.physics().handle(mover.body))
      continue;
    // In parts, so that a fast mover does not jump the agent.
    const int parts = 1 + nav::Floor(step / (gap + agent.radius));
    const double nearest = std::min(gap, SignedDistance(before, agent) - kRounding);
    for (int part = 1; part <= parts; ++part) {
      const Pose pose = {Lerp(here.position, next.position, 1.0 * part / parts), next.rotation};
      if (SignedDistance(pose * ShapeOf(mover), agent) < nearest) return true;
    }
  }
  return false;
}

void Movers::Mover::Persist(Archive& archive) {
  archive.Field("trip", trip).Field("from", from).Field("walked", walked);
  archive.Field("yaw", yaw).Field("deferred", deferred);
  archive.Require(
      walked >= 0 && std::abs(yaw) <= kPi && (region == nullptr || from < region->size()),
      "a mover is not on its way");
}

void Movers::Persist(Archive& archive) {
  if (movers_.empty()) return;
  archive.Field("entered", entered_).Field("active", active_).Field("deferred", deferred_);
  const bool in_order = std::ranges::adjacent_find(active_, std::greater_equal()) == active_.end();
  if (!archive.Require(
          in_order && entered_ <= movers_.size() && (active_.empty() || active_.back() < entered_),
          "a mover does not exist"))
    return;
  archive.Some("movers", movers_, active_);
  if (!archive.restoring() || !archive.ok()) return;
  for (const uint32_t index : active_) {
    if (movers_[index].region != nullptr) PlanTrip(movers_[index]);
  }
}

}  // namespace foothold::sim
