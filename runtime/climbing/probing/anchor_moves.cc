#include "runtime/climbing/probing/anchor_moves.h"

#include <algorithm>
#include <cmath>

#include "foothold/climbing/refusals.h"
#include "foothold/core/bounded_vector.h"

namespace foothold::climbing {
namespace {

bool IsCorner(NodeKind kind) {
  return kind == NodeKind::kCornerInner || kind == NodeKind::kCornerOuter;
}

// From the wall toward the climber. The top of a beam or a bar has no such side, and is faced as
// the climber comes.
Vec2 OutwardOf(const Grip& grip, double heading) {
  constexpr double kLeastLevel = 0.1;
  return Length(grip.normal.xy()) < kLeastLevel ? -DirectionOf(heading)
                                                : Normalized(grip.normal.xy());
}

std::optional<Vec3> FindRoomAt(const ProbeQueries& queries, const AnchorApproach& approach,
                               const Vec3& wanted) {
  constexpr int kMostPushes = 3;
  const bool compact = approach.compact.ever();
  const double slack = SlackOf(queries.standing());
  const std::optional<Contact> intrusion = queries.Overlap(wanted, compact);
  if (!intrusion) return wanted;
  const bool may_be_floor = std::abs(intrusion->normal.z) > Length(intrusion->normal.xy()) ||
                            approach.kind == NodeKind::kLadderRung;

  Vec3 feet = wanted;
  const double rise =
      std::max(approach.grip.position.z - wanted.z, 0.0) + queries.standing().step_height;
  if (const std::optional<Hit> floor =
          queries.Sweep(queries.Body(feet + kUp * rise, compact), kUp * -rise);
      may_be_floor && floor && floor->fraction > 0 && queries.IsLevelEnough(floor->normal)) {
    feet.z += rise * (1 - floor->fraction) + slack;
    // A beam is stood on at its node, and nobody hangs with the feet above the hands.
    if (feet.z > std::max(wanted.z, approach.grip.position.z) + queries.standing().skin + 2 * slack)
      return std::nullopt;
  }
  for (int push = 0; push <= kMostPushes; ++push) {
    const std::optional<Contact> contact = queries.Overlap(feet, compact);
    if (!contact) return feet;
    feet += WithZ(Normalized(contact->normal.xy()) * (contact->depth + slack), 0);
    if (!IsCorner(approach.kind) || !contact->body ||
        Distance(feet.xy(), wanted.xy()) > 2 * queries.footprint())
      break;
  }
  return std::nullopt;
}

// A baked ladder's last node is in the air, in front of the floor that the ladder leads to.
std::optional<Footing> FindDismount(const ProbeQueries& queries, const AnchorApproach& approach) {
  constexpr int kPlaces = 8;
  const double half_height = queries.standing().height / 2;
  const Vec3 inward =
      WithZ(-OutwardOf(approach.grip, approach.heading) * (queries.footprint() / 2), 0);
  const auto footing_at = [&](int place) {
    return queries.FindFootingAbout(approach.grip.position + inward * place, half_height,
                                    approach.compact.ever());
  };
  if (const std::optional<Footing> at_node = footing_at(0)) return at_node;
  for (int place = 1; place <= kPlaces; ++place) {
    const std::optional<Footing> first = footing_at(place);
    if (!first) continue;
    // That is the very edge.
    const std::optional<Footing> safer = footing_at(place + 2);
    return safer ? safer : first;
  }
  return std::nullopt;
}

// Follows the two walls at the distances that the ends keep from them. Outside a corner it goes
// round on a polygon that encloses the circle about it.
Trajectory RoundCorner(const Vec3& from, Vec2 from_outward, const Grip& held, const Vec3& to,
                       Vec2 to_outward, const Grip& grip) {
  constexpr double kLeastTurn = 0.05;
  constexpr int kFacets = 4;
  const double sine = Cross(from_outward, to_outward);
  if (std::abs(sine) < kLeastTurn) return Trajectory::Ease(from, to);
  // Where two lines meet, each given by a point and by its normal.
  const auto meeting = [&](Vec2 first, Vec2 second) {
    return first + LeftOf(from_outward) * (Dot(second - first, to_outward) / sine);
  };
  const Vec2 corner = meeting(held.position.xy(), grip.position.xy());
  const Vec2 mitre = meeting(from.xy(), to.xy());
  const Vec2 onward = LeftOf(from_outward) * (sine > 0 ? 1 : -1);
  const bool outer = Dot(to.xy() - from.xy(), onward) > 0;
  const double middle = (from.z + to.z) / 2;

  BoundedVector<Vec3, kFacets + 2> points;
  points.push_back(from);
  if (outer) {
    const double distance =
        std::max(Dot(from.xy() - corner, from_outward), Dot(to.xy() - corner, to_outward));
    const double facet = Atan2(sine, Dot(from_outward, to_outward)) / kFacets;
    for (int i = 0; i < kFacets; ++i) {
      const Vec2 outward = DirectionOf(HeadingOf(from_outward) + facet * (i + 0.5));
      points.push_back(WithZ(corner + outward * (distance / Cos(facet / 2)), middle));
    }
  } else if (Dot(from.xy() - mitre, to.xy() - mitre) <= 0 ||
             Distance(mitre, to.xy()) < Distance(from.xy(), to.xy())) {
    points.push_back(WithZ(mitre, middle));
  }
  points.push_back(to);
  return Trajectory::Ease(points);
}

// The way that the action prefers.
Trajectory PreferredTrajectory(const ProbeQueries& queries, const Action& action,
                               const AnchorApproach& approach, const Vec3& end) {
  if (action.trajectory >= PathShape::kSurfaceFollow) return Trajectory::Ease(approach.feet, end);
  switch (action.kind) {
    case Kind::kLedgeGrab:
    case Kind::kLedgeJump:
    case Kind::kPoleSwing:
    case Kind::kBarSwing:
      return Trajectory::Arc(approach.feet, end, action.apex_height,
                             queries.profile().path_validation_segments);
    case Kind::kShimmy:
    case Kind::kCornerInner:
    case Kind::kCornerOuter: {
      const Grip held = approach.held.value_or(approach.grip);
      return RoundCorner(approach.feet, OutwardOf(held, approach.heading), held, end,
                         OutwardOf(approach.grip, approach.heading), approach.grip);
    }
    default:
      return Trajectory::Ease(approach.feet, end);
  }
}

// The way to try if the usual one is blocked.
std::optional<Trajectory> FallbackTrajectory(const ProbeQueries& queries, const Action& action,
                                             const Trajectory& usual) {
  const Vec3& start = usual.start();
  if (action.trajectory >= PathShape::kSurfaceFollow) return std::nullopt;
  switch (action.kind) {
    // Between a hold and the floor above it, the edge is in the straight way.
    case Kind::kClimbDown:
    case Kind::kLadderMount:
    case Kind::kLadderDismount:
    case Kind::kBeamBalance:
      return Trajectory::Lift(start, usual.end(),
                              std::max(start.z, usual.end().z) + queries.standing().skin);
    // The normal of a node in a corner need not be that of either wall.
    case Kind::kShimmy:
    case Kind::kCornerInner:
      return Trajectory::Ease(start, usual.end());
    default:
      return std::nullopt;
  }
}

Answer PlaceEnd(const ProbeQueries& queries, const Action& action, const AnchorApproach& approach,
                Move& move, Vec3& end) {
  const Vec2 outward = OutwardOf(approach.grip, approach.heading);
  move.end_heading = HeadingOf(-outward);
  if (action.kind == Kind::kLadderDismount) {
    const std::optional<Footing> footing = FindDismount(queries, approach);
    if (!footing) return refusals::kNothingToStandOn;
    end = footing->feet;
    move.landing = Support::Of(queries.world(), footing->floor.body, footing->floor.shape);
    return queries.Overlap(end, approach.compact.ever()) ? refusals::kHoldBlocked : Answer{};
  }

  end = approach.grip.position;
  if (action.kind == Kind::kBeamBalance) {
    const Vec2 onward = (end - approach.feet).xy();
    move.end_heading = Length(onward) > kRangeTolerance ? HeadingOf(onward) : approach.heading;
  } else {
    end += WithZ(outward * (queries.footprint() + action.hang_body_offset),
                 -action.hang_feet_below_ledge);
    move.hang = approach.kind == NodeKind::kLadderRung ? Hang::kBraced : Hang::kFree;
  }
  const std::optional<Vec3> room = FindRoomAt(queries, approach, end);
  if (!room) return refusals::kHoldBlocked;
  end = *room;
  return {};
}

Answer Plan(ProbeQueries& queries, const Action& action, const AnchorApproach& approach,
            Move& move) {
  const std::optional<BodyState> body = queries.world().StateOf(approach.body);
  if (!body) return refusals::kStaleAnchor;
  if (!Within(Length(body->VelocityAt(approach.grip.position)), 0,
              queries.profile().max_platform_speed))
    return refusals::kSupportTooFast;
  Vec3 end;
  FOOTHOLD_RETURN_IF_ERROR(PlaceEnd(queries, action, approach, move, end));
  const double distance = Distance(approach.feet, end);
  if (!Within(distance, approach.resumes ? 0 : action.min_height, action.max_height) ||
      distance > kLongestMove) {
    queries.nearest_miss() = {.measured = {.height = distance}};
    return refusals::kOutOfReach;
  }

  const bool rises = end.z > approach.feet.z + kRangeTolerance;
  if (action.kind == Kind::kClimbDown && rises && !approach.held && !approach.resumes)
    return refusals::kOutOfReach;

  move.action = &action;
  move.support = Support::Of(queries.world(), approach.body);
  move.grip = approach.grip;
  move.start_heading = approach.heading;
  move.measured = {.height = distance,
                   .distance = Distance(approach.feet.xy(), approach.grip.position.xy()),
                   .clearance_height = queries.profile().height(approach.compact.ever())};
  move.trajectory = PreferredTrajectory(queries, action, approach, end);
  if (queries.IsClear(move.trajectory, approach.compact)) return {};
  const std::optional<Trajectory> other = FallbackTrajectory(queries, action, move.trajectory);
  if (!other || !queries.IsClear(*other, approach.compact)) return refusals::kAnchorPathBlocked;
  move.trajectory = *other;
  return {};
}

}  // namespace

bool BeginsAt(Kind action, NodeKind node) {
  const bool edge = node == NodeKind::kLedge || IsCorner(node);
  switch (action) {
    case Kind::kLedgeGrab:
      return edge || node == NodeKind::kLadderRung;
    case Kind::kClimbDown:
      return edge;
    case Kind::kLadderMount:
      return node == NodeKind::kLadderRung;
    case Kind::kBeamBalance:
      return node == NodeKind::kBeam;
    case Kind::kPoleSwing:
      return node == NodeKind::kPole;
    case Kind::kBarSwing:
      return node == NodeKind::kBar;
    default:
      return false;
  }
}

bool Crosses(Kind action, EdgeKind edge, NodeKind from, NodeKind to) {
  const NodeKind corner = IsCorner(to) ? to : from;
  switch (edge) {
    case EdgeKind::kShimmy:
      return action == Kind::kShimmy;
    case EdgeKind::kCorner:
      return (action == Kind::kCornerInner && corner != NodeKind::kCornerOuter) ||
             (action == Kind::kCornerOuter && corner != NodeKind::kCornerInner);
    case EdgeKind::kJump:
      return action == Kind::kLedgeJump;
    case EdgeKind::kDrop:
      return action == Kind::kClimbDown;
    case EdgeKind::kMount:
      return action == Kind::kLadderMount;
    case EdgeKind::kDismount:
      return action == Kind::kLadderDismount;
    case EdgeKind::kClimb:
      return action == Kind::kLadderClimb;
    case EdgeKind::kBalance:
      return action == Kind::kBeamBalance;
    case EdgeKind::kSwing:
      return (action == Kind::kPoleSwing && to != NodeKind::kBar) ||
             (action == Kind::kBarSwing && to != NodeKind::kPole);
  }
  return false;
}

Answer PlanAnchorMove(ProbeQueries& queries, const Action& action, const AnchorApproach& approach,
                      Move& move) {
  Move planned;
  const Answer answer = Plan(queries, action, approach, planned);
  if (queries.world().over_budget()) return refusals::kOverBudget;
  if (answer.ok()) move = planned;
  return answer;
}

}  // namespace foothold::climbing
