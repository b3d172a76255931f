#include "runtime/climbing/execution/action_stepper.h"

#include <algorithm>
#include <array>
#include <utility>

#include "foothold/climbing/character.h"
#include "runtime/climbing/directions.h"
#include "runtime/climbing/execution/warp.h"
#include "runtime/motion/depenetration.h"
#include "runtime/motion/walker.h"

namespace foothold::climbing {
namespace {

bool IsGone(const CollisionWorld& world, const Support& support) {
  return !world.IsValid(support.body) ||
         (support.shape && world.BodyOf(support.shape) != support.body);
}

double ConstraintWeight(const Action& action, Limb limb, double time) {
  double weight = 0;
  for (const ContactConstraint& constraint : action.contact_constraints) {
    if (constraint.target == limb && Within(time, constraint.start, constraint.end))
      weight = std::max<double>(weight, constraint.max_weight);
  }
  return weight;
}

}  // namespace

TerminalCode ActionStepper::FindSupports() {
  const Move& move = execution_.move;
  if (IsGone(world_, move.support) || (move.landing.body && IsGone(world_, move.landing)))
    return TerminalCode::kAnchorStale;
  support_ = *world_.StateOf(move.support.body);
  if (move.landing.body) {
    const Vec3& end = move.trajectory.end();
    landing_rise_ = Carried(end, move.landing.pose, world_.StateOf(move.landing.body)->pose).z -
                    Carried(end, move.support.pose, support_.pose).z;
  }
  const Vec3 anchor = Carried(move.grip.position, move.support.pose, support_.pose);
  return Within(Length(support_.VelocityAt(anchor)), 0, profile_.max_platform_speed)
             ? TerminalCode::kNone
             : TerminalCode::kPlatformSpeed;
}

Vec3 ActionStepper::Placed(const Vec3& point) const {
  return Carried(point, execution_.move.support.pose, support_.pose) +
         kUp * (landing_rise_ * execution_.time());
}

double ActionStepper::PlannedHeading() const {
  const Move& move = execution_.move;
  const double heading = move.start_heading + Wrapped(move.end_heading - move.start_heading) *
                                                  SmoothStep(execution_.time());
  return CarriedHeading(Wrapped(heading), move.support.pose, support_.pose);
}

Vec3 ActionStepper::MoveWithSupport(const MoverSettings& settings, Frame& frame) {
  const Vec3 carry = Carried(body_.feet, execution_.last_pose, support_.pose) - body_.feet;
  body_.heading_radians =
      CarriedHeading(body_.heading_radians, execution_.last_pose, support_.pose);
  execution_.last_pose = support_.pose;
  MoverSettings among_others = settings;
  among_others.filter.also_ignored_body = execution_.move.support.body;
  SlideTo(among_others, body_.feet + carry);

  if (!world_.DeepestOverlap(Slimmed(settings, body_.feet, 3 * SlackOf(settings)), settings.filter))
    return carry;
  const std::optional<FreePlace> place = FindFreePlace(world_, settings, body_.feet);
  frame.motion.crushed = !place;
  if (place) frame.motion.pushed = place->feet - std::exchange(body_.feet, place->feet);
  return carry;
}

void ActionStepper::SlideTo(MoverSettings settings, const Vec3& target) {
  const Vec3 from = std::exchange(body_.feet, target);
  if (from == target) return;
  const double slack = 2 * SlackOf(settings);
  settings.height -= slack;
  const Walker::SlideResult slide = Walker(world_, settings, settings.skin - slack)
                                        .Slide(from + kUp * slack, target - from, settings.filter,
                                               [](const Vec3&, const Hit&) { return false; });
  const Vec3 reached = slide.feet - kUp * slack;
  if (Distance(reached, target) >= 1e-9) body_.feet = reached;
}

TerminalCode ActionStepper::CheckResidual(const Vec3& error) const {
  // The slack of the capsule is no failure, even where no residual is allowed.
  constexpr double kAlwaysAllowed = 1e-3;
  return Length(error) > profile_.max_warp_residual + kAlwaysAllowed
             ? TerminalCode::kWarpBudgetExceeded
             : TerminalCode::kNone;
}

TerminalCode ActionStepper::FollowTrajectory(const MoverSettings& settings, double from_time,
                                             Frame& frame) {
  const Vec3 before = body_.feet;
  MoveWithSupport(settings, frame);
  const Vec3 start = body_.feet;
  execution_.move.trajectory.ForEachStop(from_time, execution_.time(), [&](const Vec3& stop) {
    SlideTo(settings, Placed(stop));
    return true;
  });
  body_.heading_radians = PlannedHeading();
  frame.motion.moved = body_.feet - start;
  frame.desired_delta = Planned() - before;
  execution_.residual = Planned() - body_.feet;
  return frame.motion.crushed ? TerminalCode::kClearanceBlocked
                              : CheckResidual(execution_.residual);
}

TerminalCode ActionStepper::FollowRootMotion(const MoverSettings& settings, double from_time,
                                             const AnimationInput& animation, Frame& frame) {
  const RootMotion& root = *animation.root_motion;
  const Vec3 before = body_.feet;
  const Vec3 carry = MoveWithSupport(settings, frame);
  const Vec3 start = body_.feet;
  const bool warped = animation.policy == RootMotionPolicy::kApplyActionWarp;
  Warp warp(*execution_.action, profile_.max_total_warp_budget, from_time, execution_.time(),
            execution_.warp);

  const double heading =
      (root.facing ? HeadingOf(*root.facing) : body_.heading_radians) + root.yaw_radians;
  body_.heading_radians = warped ? warp.Turn(heading, PlannedHeading()) : Wrapped(heading);
  frame.desired_delta = root.translation;
  if (warped) {
    const Vec3 planned_step = Planned() - Placed(execution_.move.trajectory.At(from_time));
    frame.desired_delta =
        carry + warp.Translate(root.translation, planned_step, Planned() - (before + carry));
  }
  SlideTo(settings, before + frame.desired_delta);
  frame.motion.moved = body_.feet - start;
  execution_.residual += before + frame.desired_delta - body_.feet;

  if (frame.motion.crushed) return TerminalCode::kClearanceBlocked;
  const bool must_converge = warped && warp.finished();
  return std::max(CheckResidual(execution_.residual),
                  must_converge ? CheckResidual(Planned() - body_.feet) : TerminalCode::kNone);
}

TerminalCode ActionStepper::Hold(const MoverSettings& settings, Frame& frame) {
  FOOTHOLD_CHECK(execution_.time() == 1, "a hold is at the end of its trajectory");
  MoverSettings bare = settings;
  bare.skin = 0;
  const bool blocked =
      world_.DeepestOverlap(Slimmed(bare, Planned(), 3 * SlackOf(bare)), settings.filter)
          .has_value();
  const TerminalCode failure = FollowTrajectory(settings, 1, frame);
  body_.velocity = {};
  return blocked ? TerminalCode::kClearanceBlocked : failure;
}

TerminalCode ActionStepper::Advance(MoverSettings settings, double from_time, double seconds,
                                    const AnimationInput& animation, Frame& frame) {
  FOOTHOLD_CHECK(seconds > 0 && from_time <= execution_.time(),
                 "an action's time never runs backward");
  if (animation.collision == ObstacleCollision::kIgnoreTraversedShape)
    settings.filter.ignored_shape = execution_.move.support.shape;
  const TerminalCode failure = animation.root_motion
                                   ? FollowRootMotion(settings, from_time, animation, frame)
                                   : FollowTrajectory(settings, from_time, frame);
  body_.velocity = frame.motion.moved / seconds;
  return failure;
}

void ActionStepper::HoldHere() {
  Move& move = execution_.move;
  const Vec3 here = Carried(body_.feet, support_.pose, move.support.pose);
  move.trajectory = Trajectory::Ease(here, here);
}

Vec3 ActionStepper::FootAnchor(double side) const {
  constexpr double kStance = 0.25;  // Each foot's offset, as a share of the gap between the hands.
  const Move& move = execution_.move;
  const Vec3 aside = (move.grip.right_hand - move.grip.left_hand) * kStance;
  return Carried(move.grip.feet + aside * side, move.support.pose, support_.pose);
}

void ActionStepper::FindFootSupport(const MoverSettings& settings) {
  const Move& move = execution_.move;
  if (move.hang == Hang::kNone) return;
  // Only a rung is braced on a graph, and a ladder's rungs need not be shapes.
  if (execution_.anchored && move.hang == Hang::kBraced) {
    execution_.foot_support = {.left = true, .right = true};
    return;
  }
  const double footprint = settings.radius + settings.skin;
  const Vec2 inward =
      DirectionOf(CarriedHeading(move.end_heading, move.support.pose, support_.pose));
  const Vec3 body = Placed(move.trajectory.end());
  const auto has_wall = [&](double side) {
    // From beside the capsule's axis to one footprint past the anchor. The toes are above the sole.
    const Vec3 anchor = FootAnchor(side) + kUp * settings.skin;
    const double gap = std::max(0.0, Dot(anchor.xy() - body.xy(), inward));
    return world_
        .Raycast(anchor - WithZ(inward * gap, 0), WithZ(inward * (gap + footprint), 0),
                 settings.filter)
        .has_value();
  };
  execution_.foot_support = {.left = has_wall(-1), .right = has_wall(1)};
}

void ActionStepper::PoseLimbs(const MoverSettings& settings, bool holding, Frame& frame) const {
  constexpr double kPelvisHeight = 0.55;  // As a share of the capsule's.
  const Move& move = execution_.move;
  const Action& action = *execution_.action;
  const auto placed = [&](const Vec3& point) {
    return Carried(point, move.support.pose, support_.pose);
  };
  const std::array anchors = {
      placed(move.grip.left_hand), placed(move.grip.right_hand), FootAnchor(-1), FootAnchor(1),
      body_.feet + kUp * (kPelvisHeight * settings.height) + frame.pelvis_offset};

  const bool hangs = holding && move.hang != Hang::kNone;
  const bool braced = holding && move.hang != Hang::kFree;
  const bool by_notifies = action.contact_constraints.empty() && !execution_.hands_released;
  const std::array planted = {hangs || (by_notifies && execution_.left_contact),
                              hangs || (by_notifies && execution_.right_contact), braced, braced,
                              false};
  for (size_t limb = 0; limb < anchors.size(); ++limb) {
    frame.limbs[limb] = {
        anchors[limb],
        planted[limb] ? 1 : ConstraintWeight(action, static_cast<Limb>(limb), execution_.time())};
  }
  if (move.hang == Hang::kNone) return;
  if (!execution_.foot_support.left) frame.limbs[static_cast<size_t>(Limb::kLeftFoot)].weight = 0;
  if (!execution_.foot_support.right) frame.limbs[static_cast<size_t>(Limb::kRightFoot)].weight = 0;
}

}  // namespace foothold::climbing
