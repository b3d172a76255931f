#include "foothold/motion/mover.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "foothold/core/archive.h"
#include "foothold/core/check.h"
#include "foothold/core/hash.h"
#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/pose.h"
#include "runtime/motion/depenetration.h"
#include "runtime/motion/moving_contact.h"
#include "runtime/motion/walker.h"

namespace foothold {
namespace {

// The times that one piece of a walk may be stopped and go on.
constexpr int kMostStops = 12;

// In metres a second. A character that falls out of the world would otherwise gain speed for ever.
constexpr double kFastestFall = 1000;

// The character keeps the velocity of what it stood on.
void LeaveGround(const CollisionWorld& world, MoverState& state) {
  const Vec3 inherited = world.StateOf(state.support).value_or(BodyState{}).VelocityAt(state.feet);
  state.drift = inherited.xy();
  state.velocity.z += inherited.z;
  state.grounded = false;
  state.support = {};
  state.support_pose = {};
}

// One call of the mover, from a place where the character overlaps nothing.
class Move {
 public:
  Move(const CollisionWorld& world, const MoverSettings& settings, const Walker& walker,
       MoverState& state)
      : world_(world), settings_(settings), walker_(walker), state_(state) {}

  // Returns the first obstacle, if it met one.
  BodyHandle Travel(Vec2 displacement) {
    FOOTHOLD_CHECK(Length(displacement) <= kLongestWalk, "one move is at most 10 km long");
    BodyHandle blocker;
    do {
      const Vec2 piece = walker_.FirstPiece(displacement);
      const Vec2 start = state_.feet.xy();
      const BodyHandle met = TravelPiece(piece);
      if (!blocker) blocker = met;
      if (met && Distance(start, state_.feet.xy()) < kNegligible) break;
      displacement = displacement - piece;
    } while (displacement != Vec2{});
    return blocker;
  }

  void Fall(double dt) {
    const double rise = (state_.velocity.z - settings_.gravity * dt / 2) * dt;
    state_.velocity.z = std::max(state_.velocity.z - settings_.gravity * dt, -kFastestFall);
    const Walker::SlideResult slide = walker_.Slide(
        state_.feet, {0, 0, rise}, settings_.filter, [&](const Vec3& feet, const Hit& hit) {
          return rise > 0 ? walker_.IsWalkable(-hit.normal) : walker_.Supports(feet, hit);
        });
    state_.feet = slide.feet;
    if (!slide.stop) return;
    // To be wedged between steep faces is to stand, or it could never jump out.
    if (rise < 0) StandOn(slide.stop->body);
    state_.velocity.z = std::min(state_.velocity.z, 0.0);
  }

  // Sinks onto support that is within `depth`. Returns false, and stays, if there is none.
  bool Settle(double depth) {
    const std::optional<Hit> support = walker_.FindSupport(state_.feet, depth);
    if (!support) return false;
    state_.feet.z -= depth * support->fraction;
    // Rounding must not build up, nor leave the feet a hair off a level floor.
    if (support->normal.z == 1 && std::abs(state_.feet.z - support->point.z) < kNegligible) {
      state_.feet.z = support->point.z;
    }
    StandOn(support->body);
    return true;
  }

 private:
  BodyHandle TravelPiece(Vec2 piece) {
    BodyHandle blocker;
    Vec2 left = piece;
    Vec2 last_wall;
    for (int stop = 0; stop < kMostStops; ++stop) {
      const Vec3 start = state_.feet;
      // A capsule that rolls off a step is in the air for a moment, and may have to step up again.
      const bool on_foot = state_.grounded || (state_.velocity.z <= 0 && IsNearFloor());
      const Walker::AdvanceResult walk = walker_.Advance(start, left, on_foot);
      state_.feet = walk.feet;
      if (state_.grounded) FollowGround(start);
      if (!walk.obstacle) break;
      left = walk.left;
      // Lower down, it may pass under what stopped it.
      if (walk.feet.z - state_.feet.z > kNegligible &&
          Distance(start.xy(), walk.feet.xy()) > kNegligible) {
        continue;
      }
      if (!blocker) blocker = walk.obstacle->body;
      left = left - walk.away * Dot(left, walk.away);
      const bool cornered = Dot(left, last_wall) < -1e-12 || Dot(left, piece) <= 0;
      if (cornered || Length(left) < 1e-9) break;
      last_wall = walk.away;
    }
    return blocker;
  }

  bool IsNearFloor() const {
    return world_.Raycast(state_.feet, {0, 0, -settings_.step_height}, settings_.filter)
        .has_value();
  }

  void FollowGround(const Vec3& start) {
    const double climbed = std::max(0.0, state_.feet.z - start.z);
    const double slope = walker_.SteepestDrop((state_.feet - start).xy());
    if (Settle(climbed + slope + settings_.ground_snap + kNegligible)) return;
    // Height that was gained to clear an edge is not kept.
    const std::optional<Hit> below = walker_.Sweep(state_.feet, {0, 0, -climbed});
    state_.feet.z -= climbed * (below ? below->fraction : 1);
    LeaveGround(world_, state_);
  }

  void StandOn(BodyHandle body) {
    state_.grounded = true;
    state_.support = body;
    state_.support_pose = world_.StateOf(body).value_or(BodyState{}).pose;
    state_.velocity.z = 0;
    state_.drift = {};
  }

  const CollisionWorld& world_;
  const MoverSettings& settings_;
  const Walker& walker_;
  MoverState& state_;
};

// Takes the character along with what it stands on, as far as other bodies let it.
void MoveWithSupport(const CollisionWorld& world, const MoverSettings& settings,
                     MoverState& state) {
  const std::optional<BodyState> support = world.StateOf(state.support);
  if (!support || support->pose == state.support_pose) return;
  const Walker walker(world, settings, WorkingSkin(settings));
  // The centre of the round bottom keeps its distance from the platform, however that tilts.
  const Vec3 centre = state.feet + Vec3{0, 0, walker.At(state.feet).radius};
  const Vec3 carry = ToWorld(support->pose, ToLocal(state.support_pose, centre)) - centre;
  QueryFilter others = settings.filter;
  others.also_ignored_body = state.support;
  state.feet =
      walker.Slide(state.feet, carry, others, [](const Vec3&, const Hit&) { return false; }).feet;

  state.heading_radians = CarriedHeading(state.heading_radians, state.support_pose, support->pose);
  state.support_pose = support->pose;
}

// The move, once the platform has been ridden.
MoveResult MoveFromHere(const CollisionWorld& world, const MoverSettings& settings,
                        Vec2 displacement, double dt, double world_seconds, MoverState& state) {
  FOOTHOLD_CHECK(std::isfinite(LengthSquared(displacement)) && dt >= 0,
                 "a move is finite, and forward in time");
  MoveResult result = ShoveByFastBodies(world, settings, world_seconds, state);
  const std::optional<FreePlace> place =
      result.crushed ? std::nullopt : FindFreePlace(world, settings, state.feet, dt);
  if (!place) {
    if (state.support && !world.IsValid(state.support)) LeaveGround(world, state);
    state.velocity = {};
    result.blocked = displacement != Vec2{};
    result.crushed = true;
    return result;
  }
  result.pushed += place->feet - state.feet;
  state.feet = place->feet;

  Move move(world, settings, place->walker, state);
  if (!state.grounded && state.velocity.z <= 0) move.Settle(kNegligible);
  if (state.drift != Vec2{} && move.Travel(state.drift * dt)) state.drift = {};

  const Vec3 start = state.feet;
  const BodyHandle blocker = move.Travel(displacement);
  const Vec2 travelled = (state.feet - start).xy();
  result.blocked = Distance(travelled, displacement) > kNegligible;
  if (result.blocked) result.blocker = blocker;
  if (dt > 0)
    state.velocity = WithZ((result.blocked ? travelled : displacement) / dt, state.velocity.z);

  if (!state.grounded) move.Fall(dt);
  result.moved = state.feet - start;
  return result;
}

void Face(Vec2 direction, MoverState& state) {
  if (direction != Vec2{}) state.heading_radians = Atan2(direction.y, direction.x);
}

}  // namespace

void MoverState::Persist(Archive& archive) {
  archive.Field("feet", feet).Field("velocity", velocity).Field("heading_radians", heading_radians);
  archive.Field("grounded", grounded).Field("support", support).Field("support_pose", support_pose);
  archive.Field("drift", drift);
  // Far beyond any run.
  constexpr double kFarthest = 1e12;
  constexpr double kFastest = 1e6;
  if (archive.restoring()) {
    archive.Require(Length(feet) < kFarthest && Length(velocity) < kFastest &&
                        Length(drift) < kFastest && std::isfinite(heading_radians) &&
                        IsRigid(support_pose),
                    "a body's position or speed is out of range");
  }
}

void MoverState::Hash(Hasher& hasher) const { HashState(hasher, *this); }

MoverState PlaceMover(const CollisionWorld& world, const MoverSettings& settings, const Vec3& feet,
                      double heading_radians) {
  MoverState state = {.feet = feet, .heading_radians = heading_radians};
  // Lowering the capsule keeps its horizontal position, which pushing it out might change.
  const Walker walker(world, settings, WorkingSkin(settings));
  // On a steep stair the capsule rests more than a step above the tread under its feet.
  const bool on_tread = !world.Raycast(feet + Vec3{0, 0, settings.step_height / 2},
                                       {0, 0, settings.step_height}, settings.filter);
  for (const double lift :
       {0.0, settings.step_height, settings.step_height + (on_tread ? settings.radius : 0)}) {
    state.feet.z = feet.z + lift;
    if (!world.DeepestOverlap(walker.At(state.feet), settings.filter) &&
        Move(world, settings, walker, state).Settle(lift + settings.step_height + kNegligible)) {
      return state;
    }
  }
  state.feet = FindPlaceToStart(world, settings, feet);
  MoveBy(world, settings, {}, 0, state);
  return state;
}

MoveResult MoveBy(const CollisionWorld& world, const MoverSettings& settings, Vec2 displacement,
                  double dt, MoverState& state) {
  return MovePart(world, settings, displacement, dt, /*world_seconds=*/dt, state);
}

MoveResult MovePart(const CollisionWorld& world, const MoverSettings& settings, Vec2 displacement,
                    double dt, double world_seconds, MoverState& state) {
  MoveWithSupport(world, settings, state);
  Face(displacement, state);
  return MoveFromHere(world, settings, displacement, dt, world_seconds, state);
}

MoveResult Walk(const CollisionWorld& world, const MoverSettings& settings, Vec2 wanted_velocity,
                bool jump, double dt, MoverState& state) {
  MoveWithSupport(world, settings, state);
  Face(wanted_velocity, state);

  double rate = wanted_velocity == Vec2{} ? settings.braking : settings.acceleration;
  if (!state.grounded) rate = settings.acceleration * settings.air_control;
  const Vec2 change = wanted_velocity - state.velocity.xy();
  const Vec2 velocity = Length(change) <= rate * dt
                            ? wanted_velocity
                            : state.velocity.xy() + Normalized(change) * (rate * dt);
  if (jump && state.grounded) {
    state.velocity.z = settings.jump_speed;
    LeaveGround(world, state);
  }
  return MoveFromHere(world, settings, velocity * dt, dt, /*world_seconds=*/dt, state);
}

}  // namespace foothold
