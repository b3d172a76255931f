#include "runtime/climbing/probing/proposal.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <string_view>

namespace foothold::climbing {
namespace {

using enum Verdict;
using Curve = Proposal::Curve;

// A wall bears the feet, or a runner, at this share of the capsule's height.
constexpr double kBracingHeight = 0.45;

bool NamesNumber(std::string_view tag, std::string_view prefix, int32_t number) {
  if (!tag.starts_with(prefix)) return false;
  int32_t named = 0;
  const char* end = tag.data() + tag.size();
  const auto [stop, error] = std::from_chars(tag.data() + prefix.size(), end, named);
  return error == std::errc() && stop == end && named == number;
}

bool HasSupportTags(const Action& action, const Measurements& measured) {
  return std::ranges::all_of(action.required_support_tags, [&](std::string_view tag) {
    return NamesNumber(tag, "shape:", measured.tag) ||
           NamesNumber(tag, "material:", measured.material);
  });
}

bool TopFits(const Action& action, const Measurements& measured) {
  const auto limit = [](float most) { return most >= kUnlimited ? kInfinity : most; };
  return Within(measured.depth, action.min_depth, limit(action.max_depth)) &&
         Within(measured.slope_radians, 0, action.max_slope_radians) &&
         Within(measured.curvature, 0, limit(action.max_curvature));
}

bool FaceFits(const Action& action, double distance, const Vec3& normal) {
  return Within(distance, action.min_distance, action.max_distance) &&
         Within(normal.z, action.min_surface_normal_up, 1);
}

// kAccepted if the character moves in a way from which the action can begin.
Verdict CheckMotion(const Attempt& attempt) {
  const Approach& approach = attempt.approach;
  if (!approach.hang && !Within(approach.speed, attempt.action.min_speed, kInfinity))
    return kBelowMinSpeed;
  bool suits = (approach.modes & (kGrounded | kClimbing)) != 0;
  if (attempt.action.kind == Kind::kWallRun) suits = true;
  if (attempt.action.kind == Kind::kLedgeGrab) {
    suits = (approach.modes & (kAirborne | kClimbing)) != 0 &&
            approach.vertical_speed <= kRangeTolerance;
  }
  return suits ? kAccepted : kSourceModeRejected;
}

bool ForcesEase(const Action& action) {
  return action.trajectory == PathShape::kSurfaceFollow ||
         action.trajectory == PathShape::kAnchorToAnchor;
}

Grip GripAt(const Vec3& point, Vec2 outward, const Action& action, const Vec3& feet) {
  const Vec3 right = WithZ(LeftOf(outward), 0);
  const Vec3 half = right * (action.hand_spacing / 2);
  return {point, WithZ(outward, 0), right, point - half, point + half, feet};
}

// The checks that every proposal ends with, and what they all have in common.
Verdict Complete(const Attempt& attempt, const Vec3& face_normal, Proposal& proposal) {
  const ProbeQueries& queries = attempt.queries;
  if (queries.Overlap(proposal.end, attempt.compact)) return kClearanceBlocked;
  if (!FaceFits(attempt.action, proposal.measured.distance, face_normal))
    return kGeometryPolicyRejected;
  proposal.action = &attempt.action;
  proposal.measured.clearance_height = queries.profile().height(attempt.compact);
  if (ForcesEase(attempt.action)) proposal.curve = Curve::kEase;
  return kAccepted;
}

Verdict PlaceHang(const Attempt& attempt, const Obstacle& obstacle, Proposal& proposal) {
  const ProbeQueries& queries = attempt.queries;
  const double out = queries.footprint() + attempt.action.hang_body_offset;
  proposal.end = obstacle.edge - WithZ(obstacle.inward * out, attempt.action.hang_feet_below_ledge);
  proposal.curve = Curve::kArc;
  proposal.peak = attempt.action.apex_height;
  const std::optional<Hit> wall =
      queries.Ray(proposal.end + kUp * (kBracingHeight * queries.standing().height),
                  WithZ(obstacle.inward * (out + queries.footprint()), 0));
  proposal.hang = wall && wall->body == obstacle.body ? Hang::kBraced : Hang::kFree;
  proposal.grip = GripAt(obstacle.edge, -obstacle.inward, attempt.action,
                         WithZ(obstacle.edge.xy(), proposal.end.z));
  return kAccepted;
}

// The least apex with which an arc keeps the capsule above the height `clear` from the face to
// `far`, along the approach. The round bottom is taken for the octagon around it.
double ClearingApex(const Attempt& attempt, const Obstacle& obstacle, const Vec3& end, double clear,
                    double far) {
  constexpr double kChamfer = 2 - std::numbers::sqrt2;
  const Vec3& start = attempt.approach.feet;
  const double length = Distance(start.xy(), end.xy());
  const double shoulder = clear - kChamfer * attempt.queries.footprint();
  const double bevel = kChamfer * obstacle.reach;
  double apex = 0;
  for (const auto& [along, z] : {std::pair{obstacle.touch, shoulder},
                                 {obstacle.touch + bevel, clear},
                                 {far - bevel, clear},
                                 {far, shoulder}}) {
    const double progress = std::max(along / length, 0.0);
    const double lack = z - (start.z + (end.z - start.z) * progress);
    if (progress >= 1 || lack <= 0) continue;
    const double rise =
        Trajectory::ArcRise(progress, attempt.queries.profile().path_validation_segments);
    apex = std::max(apex, rise > 0 ? lack / rise : kInfinity);
  }
  return apex;
}

// A vault arcs, unless that would take it far higher than it needs to go.
void ChooseCurve(const Attempt& attempt, const Obstacle& obstacle, double far, Proposal& proposal) {
  const ProbeQueries& queries = attempt.queries;
  const Action& action = attempt.action;
  const double skin = queries.standing().skin;
  const double clear = obstacle.highest + skin;
  proposal.curve = Curve::kLift;
  proposal.peak = std::max(clear, proposal.end.z + skin);

  const bool forced = action.trajectory == PathShape::kBallisticArc;
  if (!forced && (action.kind != Kind::kVault || obstacle.touch <= skin)) return;
  const double apex = std::max<double>(action.apex_height,
                                       ClearingApex(attempt, obstacle, proposal.end, clear, far));
  const double modest =
      std::max<double>(action.apex_height, clear - attempt.approach.feet.z + queries.footprint());
  if (apex > (forced ? kLongestMove : modest)) return;
  if (!forced && !ForcesEase(action) && apex > action.apex_height)
    proposal.lift_instead = proposal.peak;
  proposal.curve = Curve::kArc;
  proposal.peak = apex;
}

// How far along the approach an action lands on a top that is deep enough.
double LandingAhead(const Attempt& attempt, const Obstacle& obstacle) {
  const double forward = attempt.action.landing_forward;
  const std::optional<HeldEdge>& hang = attempt.approach.hang;
  // A node may stand so far off its wall that a landing measured from it would be in the air.
  if (hang && hang->node_ahead &&
      *hang->node_ahead + forward >= obstacle.face + attempt.queries.standing().skin)
    return *hang->node_ahead + forward;
  return obstacle.face + obstacle.reach + forward;
}

Verdict PlaceLanding(const Attempt& attempt, const Obstacle& obstacle, Proposal& proposal) {
  const ProbeQueries& queries = attempt.queries;
  const Approach& approach = attempt.approach;
  const double far = obstacle.face + obstacle.measured.depth + obstacle.reach;
  double along = LandingAhead(attempt, obstacle);
  const bool beyond =
      attempt.action.kind == Kind::kVault && along > obstacle.face + obstacle.measured.depth;
  if (beyond) along = std::max(along, far + queries.standing().skin);
  proposal.past_edge = along - obstacle.face;
  if (along > kLongestMove) return kLandingUnsupported;
  // Otherwise the lower rails of a fence would crowd its top one out of the candidates.
  const Vec3 over_edge = WithZ(approach.feet.xy() + approach.facing * obstacle.face,
                               obstacle.highest + queries.standing().skin);
  if (queries.Overlap(over_edge, /*compact=*/true)) return kClearanceBlocked;

  // On the top it may land a step above or below that top's plane. Beyond, as far down as it could
  // climb up.
  const Vec2 place = approach.feet.xy() + approach.facing * along;
  const double rise =
      -Dot(place - obstacle.edge.xy(), obstacle.top_normal.xy()) / obstacle.top_normal.z;
  const Vec3 above = WithZ(place, obstacle.highest + (beyond ? 0 : std::max(rise, 0.0)));
  const double depth = queries.standing().step_height +
                       (beyond ? queries.profile().max_obstacle_height : std::abs(rise));
  const std::optional<Footing> footing = queries.FindFootingAbout(above, depth, attempt.compact);
  if (!footing)
    return queries.Overlap(above, attempt.compact) ? kClearanceBlocked : kLandingUnsupported;
  proposal.end = footing->feet;
  proposal.landing = Support::Of(queries.world(), footing->floor.body, footing->floor.shape);
  proposal.grip = GripAt(obstacle.edge, -obstacle.inward, attempt.action, proposal.end);
  ChooseCurve(attempt, obstacle, beyond ? far : kInfinity, proposal);
  return kAccepted;
}

// Whether `holds(point)` all the way from one point to another, a footprint apart at most if the
// profile's number of segments allows.
template <typename Holds>
bool HoldsAlong(const ProbeQueries& queries, const Vec3& from, const Vec3& to, const Holds& holds) {
  const double wanted = std::ceil(Distance(from, to) / queries.footprint());
  const int samples =
      static_cast<int>(std::min<double>(wanted, queries.profile().path_validation_segments));
  for (int sample = 1; sample <= samples; ++sample) {
    if (!holds(Lerp(from, to, static_cast<double>(sample) / samples))) return false;
  }
  return true;
}

Measurements MeasureSurface(const ProbeQueries& queries, const Hit& surface, double distance) {
  const ShapeTraits traits = queries.world().TraitsOf(surface.shape);
  return {.distance = distance, .tag = traits.tag, .material = traits.material};
}

}  // namespace

Trajectory Proposal::MakeTrajectory(const ProbeQueries& queries, const Vec3& start) const {
  if (curve == Curve::kLift) return Trajectory::Lift(start, end, peak);
  if (curve == Curve::kArc)
    return Trajectory::Arc(start, end, peak, queries.profile().path_validation_segments);
  return Trajectory::Ease(start, end);
}

double DepthThatMatters(const Action& action, const Obstacle& obstacle) {
  const double limit = action.deciding_depth();
  return std::max(limit, obstacle.reach + action.landing_forward) + 2 * kRangeTolerance;
}

Verdict ProposeAtObstacle(const Attempt& attempt, const Obstacle& obstacle, Proposal& proposal) {
  const Action& action = attempt.action;
  if (!attempt.queries.IsLevelEnough(obstacle.top_normal) || !TopFits(action, obstacle.measured) ||
      !HasSupportTags(action, obstacle.measured)) {
    return kSupportGeometryRejected;
  }
  if (const Verdict motion = CheckMotion(attempt); motion != kAccepted) return motion;
  const Verdict placed = action.kind == Kind::kLedgeGrab
                             ? PlaceHang(attempt, obstacle, proposal)
                             : PlaceLanding(attempt, obstacle, proposal);
  if (placed != kAccepted) return placed;
  proposal.support = Support::Of(attempt.queries.world(), obstacle.body, obstacle.shape);
  proposal.measured = obstacle.measured;
  proposal.target = obstacle.inward;
  return Complete(attempt, obstacle.face_normal, proposal);
}

Verdict ProposeSlide(const Attempt& attempt, Proposal& proposal) {
  const ProbeQueries& queries = attempt.queries;
  const Approach& approach = attempt.approach;
  const double reach = queries.footprint() + queries.standing().step_height;
  const auto floor_under = [&](const Vec3& feet) {
    const std::optional<Hit> floor = queries.Ray(feet + kUp * queries.footprint(), kUp * -reach);
    return floor && queries.IsLevelEnough(floor->normal) &&
                   Within(AngleBetween(floor->normal, kUp), 0, attempt.action.max_slope_radians)
               ? floor
               : std::nullopt;
  };
  const std::optional<Hit> floor = floor_under(approach.feet);
  if (!floor) return kSupportGeometryRejected;
  const double length = attempt.action.landing_forward;
  proposal.measured = MeasureSurface(queries, *floor, length);
  proposal.measured.slope_radians = AngleBetween(floor->normal, kUp);
  if (!HasSupportTags(attempt.action, proposal.measured)) return kSupportTagRejected;
  if (const Verdict motion = CheckMotion(attempt); motion != kAccepted) return motion;
  if (length > kLongestMove) return kLandingUnsupported;

  const Vec3 ahead =
      approach.feet +
      WithZ(approach.facing, -Dot(approach.facing, floor->normal.xy()) / floor->normal.z) * length;
  const std::optional<Footing> footing = queries.FindFootingAbout(
      ahead, queries.standing().step_height + kRangeTolerance, /*compact=*/true);
  if (!footing)
    return queries.Overlap(ahead, /*compact=*/true) ? kClearanceBlocked : kLandingUnsupported;
  if (!HoldsAlong(queries, approach.feet, footing->feet, floor_under)) return kLandingUnsupported;

  proposal.end = footing->feet;
  proposal.support = Support::Of(queries.world(), floor->body, floor->shape);
  proposal.landing = Support::Of(queries.world(), footing->floor.body, footing->floor.shape);
  proposal.grip = GripAt(floor->point, -approach.facing, attempt.action, proposal.end);
  proposal.target = approach.facing;
  return Complete(attempt, floor->normal, proposal);
}

Verdict ProposeWallRun(const Attempt& attempt, Vec2 side, Proposal& proposal) {
  constexpr double kMostLean = 0.35;
  const ProbeQueries& queries = attempt.queries;
  const Approach& approach = attempt.approach;
  const auto wall_beside = [&](const Vec3& feet, Vec2 toward) {
    const std::optional<Hit> wall =
        queries.Ray(feet + kUp * (kBracingHeight * queries.standing().height),
                    WithZ(toward * queries.profile().max_probe_distance, 0));
    return wall && wall->fraction > 0 && Within(wall->normal.z, -kMostLean, kMostLean)
               ? wall
               : std::nullopt;
  };
  const std::optional<Hit> wall = wall_beside(approach.feet, side);
  if (!wall) return kSupportGeometryRejected;
  const Vec2 outward = Normalized(wall->normal.xy());
  proposal.measured =
      MeasureSurface(queries, *wall, Dot(approach.feet.xy() - wall->point.xy(), outward));
  if (!HasSupportTags(attempt.action, proposal.measured)) return kSupportGeometryRejected;
  if (const Verdict motion = CheckMotion(attempt); motion != kAccepted) return motion;

  const double length = attempt.action.landing_forward;
  proposal.target = Dot(LeftOf(outward), approach.facing) >= 0 ? LeftOf(outward) : -LeftOf(outward);
  proposal.end = approach.feet + WithZ(proposal.target * length, 0);
  if (length > kLongestMove ||
      !HoldsAlong(queries, approach.feet, proposal.end,
                  [&](const Vec3& feet) { return wall_beside(feet, -outward); })) {
    return kLandingUnsupported;
  }
  proposal.curve = Curve::kArc;
  proposal.peak = attempt.action.apex_height;
  proposal.support = Support::Of(queries.world(), wall->body, wall->shape);
  proposal.grip = GripAt(wall->point, outward, attempt.action, proposal.end);
  proposal.cost.side = Dot(side, LeftOf(approach.facing)) > 0 ? 1 : 0;
  return Complete(attempt, wall->normal, proposal);
}

}  // namespace foothold::climbing
