#include "runtime/links/link_validator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/climbing/probing/anchor_moves.h"
#include "runtime/nav/search/endpoints.h"

namespace foothold::links {
namespace {

using climbing::Phase;

// The seconds that a walk may take beyond what its length needs.
constexpr double kLongestFall = 3;
constexpr double kSameSpot = 0.001;
// A walk that slides farther than this from its line gets a bend in its course.
constexpr double kMostSlide = 0.01;

void Extend(std::vector<Vec3>& course, const Vec3& point) {
  if (Distance(course.back(), point) < kSameSpot) return;
  if (course.size() > 1) {
    const Vec3& before = course[course.size() - 2];
    const double bend =
        Distance(before, course.back()) + Distance(course.back(), point) - Distance(before, point);
    if (bend < 1e-9) course.pop_back();
  }
  course.push_back(point);
}

}  // namespace

bool LinkValidator::CanWalk(nav::Location from, nav::Location to) {
  return sweeper_.Probe(environment_.map, abilities_.profile, {PointOf(from), PointOf(to)}).clear();
}

double LinkValidator::SafeFall() const {
  return std::max(profile_.max_drop, abilities_.jump_height());
}

bool LinkValidator::IsAtRest(BodyHandle body) {
  const bool rests = !IsMoving(environment_.world, body);
  moving_body_failures_ += rests ? 0 : 1;
  return rests || Refuse({.cause = Refusal::Cause::kMoving, .blocker = {{body}}});
}

std::optional<Attempt> LinkValidator::StandAt(nav::Location at) {
  refusal_ = {Refusal::Cause::kNoFloor};
  if (!IsStandable(at)) return std::nullopt;
  const MoverState body = PlaceMover(environment_.world, profile_.body, PointOf(at));
  if (!body.grounded || !IsAtRest(body.support)) return std::nullopt;
  return Attempt{.from = at, .body = body, .course = {PointOf(at)}};
}

bool LinkValidator::Take(const LinkStep& step, Attempt& attempt) {
  ++checks_;
  attempt.plan.steps.push_back(step);
  switch (step.kind) {
    case LinkStep::Kind::kWalk:
    case LinkStep::Kind::kStepOff:
      return Walk(step, attempt);
    case LinkStep::Kind::kJump:
      return Jump(step, attempt);
    case LinkStep::Kind::kBegin:
      return Begin(step, attempt);
    case LinkStep::Kind::kCatch:
      return Catch(step, attempt);
    case LinkStep::Kind::kGrab:
    case LinkStep::Kind::kCross:
      return MoveToNode(step, attempt);
    case LinkStep::Kind::kClimbUp:
      return ClimbUp(attempt);
    case LinkStep::Kind::kLetGo:
      return LetGo(attempt);
  }
  return false;
}

bool LinkValidator::Walk(const LinkStep& step, Attempt& attempt) {
  const double deadline = attempt.seconds +
                          Distance(attempt.body.feet.xy(), step.place) / profile_.speed +
                          kLongestFall;
  WalkStatus status = WalkStatus::kWalking;
  for (; status == WalkStatus::kWalking && attempt.seconds < deadline;
       attempt.seconds += environment_.tick_seconds) {
    const Vec3 before = attempt.body.feet;
    status = WalkOn(environment_.world, profile_, step, environment_.tick_seconds, attempt.body);
    const Vec2 bend = attempt.course.back().xy();
    if (std::abs(Cross(attempt.body.feet.xy() - bend, Normalized(step.place - bend))) >
        kMostSlide) {
      Extend(attempt.course, before);
      Extend(attempt.course, attempt.body.feet);
    }
  }
  Extend(attempt.course, attempt.body.feet);
  if (status == WalkStatus::kArrived) return IsAtRest(attempt.body.support);
  const Vec2 way = Normalized(step.place - attempt.body.feet.xy());
  const climbing::ProbeQueries queries = NewProbeQueries();
  const std::optional<Hit> hit = queries.Sweep(queries.Body(attempt.body.feet, /*compact=*/false),
                                               WithZ(way * profile_.footprint(), 0));
  if (!hit) return Refuse({Refusal::Cause::kNoFloor});
  return Refuse(
      {.cause = Refusal::Cause::kBlocked, .blocker = {{hit->body, hit->point, hit->normal}}});
}

bool LinkValidator::Jump(const LinkStep& step, Attempt& attempt) {
  const double deadline = attempt.seconds + kLongestFall;
  WalkStatus status = WalkStatus::kWalking;
  for (; status == WalkStatus::kWalking && attempt.seconds < deadline;
       attempt.seconds += environment_.tick_seconds)
    status = WalkOn(environment_.world, profile_, step, environment_.tick_seconds, attempt.body);
  Extend(attempt.course, attempt.body.feet);
  return status == WalkStatus::kArrived || Refuse({Refusal::Cause::kBlocked});
}

const climbing::Action* LinkValidator::ActionOf(const LinkStep& step) const {
  const auto found = std::ranges::find(abilities_.actions, step.action, &climbing::Action::id);
  return found != abilities_.actions.end() ? *found : nullptr;
}

bool LinkValidator::Begin(const LinkStep& step, Attempt& attempt) {
  const MoverState body = BodyAtActionStart(attempt.body, profile_, step);
  const climbing::Approach approach = {
      .feet = body.feet,
      .facing = climbing::DirectionOf(body.heading_radians),
      .speed = Length(body.velocity.xy()),
      .vertical_speed = body.velocity.z,
      .modes = body.grounded ? climbing::kGrounded : climbing::kAirborne,
      .only_action = ActionOf(step)};
  if (approach.only_action == nullptr) return Refuse({Refusal::Cause::kNoAction});
  climbing::ProbeQueries queries = NewProbeQueries();
  climbing::Move move;
  const climbing::Answer answer = Probe(queries, approach, move);
  if (!answer.ok())
    return Refuse(RefusalOfProbe(queries, *approach.only_action, answer, approach.speed));
  return Perform(move, /*on_graph=*/false, attempt);
}

bool LinkValidator::Catch(const LinkStep& step, Attempt& attempt) {
  const double deadline = attempt.seconds + kLongestFall;
  Refusal nearest = {Refusal::Cause::kNotOffered, ActionOf(step)};
  if (attempt.body.grounded) nearest.cause = Refusal::Cause::kNoEdge;
  for (const int64_t failures = moving_body_failures_;
       !attempt.body.grounded && attempt.seconds < deadline && failures == moving_body_failures_;
       attempt.seconds += environment_.tick_seconds) {
    if (Begin(step, attempt)) return true;
    if (refusal_.cause > nearest.cause) nearest = refusal_;
    MoveBy(environment_.world, profile_.body, {}, environment_.tick_seconds, attempt.body);
  }
  return Refuse(nearest);
}

bool LinkValidator::MoveToNode(const LinkStep& step, Attempt& attempt) {
  const climbing::Action* action = ActionOf(step);
  const climbing::NodeRef node = attempt.plan.NodeOf(step, environment_.graphs);
  const std::shared_ptr<climbing::AnchorGraph> graph = node.graph();
  climbing::ResolvedNode resolved;
  if (action == nullptr || !graph || !graph->Resolve(environment_.world, node, resolved).ok())
    return Refuse({Refusal::Cause::kNoAction});
  climbing::AnchorApproach approach = {.feet = attempt.body.feet,
                                       .heading = attempt.body.heading_radians,
                                       .body = graph->body(),
                                       .kind = node.node().kind,
                                       .grip = resolved.grip};
  if (step.kind == LinkStep::Kind::kGrab) {
    if (!BeginsAt(action->kind, approach.kind)) return Refuse({Refusal::Cause::kNoAction});
    if (!climbing::Within(profile_.speed, action->min_speed, kInfinity))
      return Refuse({Refusal::Cause::kTooSlow, action, profile_.speed, action->min_speed});
    approach.heading = step.heading;
  } else {
    const auto leads_there = [&](const climbing::Arc& arc) {
      return arc.to == node.index() &&
             Crosses(action->kind, arc.edge->kind, attempt.held.node().kind, approach.kind) &&
             climbing::ContainsAll(node.node().tags, arc.edge->required_tags) &&
             climbing::ContainsAll(abilities_.tags, arc.edge->required_tags);
    };
    if (!graph->Resolve(environment_.world, attempt.held, resolved).ok() ||
        std::ranges::none_of(graph->ArcsFrom(attempt.held.index()), leads_there)) {
      return Refuse({Refusal::Cause::kTagMissing, action});
    }
    approach.held = resolved.grip;
  }
  climbing::Move move;
  climbing::ProbeQueries queries = NewProbeQueries();
  const climbing::Answer answer = PlanAnchorMove(queries, *action, approach, move);
  if (!answer.ok()) return Refuse(RefusalOfAnchorMove(queries, *action, answer));
  if (!Perform(move, /*on_graph=*/true, attempt)) return false;
  if (IsHolding(attempt.phase)) attempt.held = node;
  attempt.supports.Add(graph->generation());
  return true;
}

bool LinkValidator::ClimbUp(Attempt& attempt) {
  Refusal nearest = {Refusal::Cause::kNoAction};
  if (attempt.phase != Phase::kHanging) return Refuse(nearest);
  for (const climbing::Action* action : abilities_.actions) {
    if (!ClimbsUp(action->kind)) continue;
    const climbing::Approach approach = {
        .feet = attempt.body.feet,
        .facing = climbing::DirectionOf(attempt.body.heading_radians),
        .modes = climbing::kClimbing,
        .only_action = action,
        .hang = attempt.hang};
    climbing::ProbeQueries queries = NewProbeQueries();
    climbing::Move move;
    const climbing::Answer answer = Probe(queries, approach, move);
    if (answer.ok()) return Perform(move, /*on_graph=*/false, attempt);
    const Refusal refusal = RefusalOfProbe(queries, *action, answer, 0);
    if (refusal.cause > nearest.cause) nearest = refusal;
  }
  return Refuse(nearest);
}

bool LinkValidator::LetGo(Attempt& attempt) {
  if (!IsHolding(attempt.phase)) return Refuse({Refusal::Cause::kNoAction});
  const Vec3 feet = attempt.body.feet;
  const std::optional<climbing::Footing> footing =
      NewProbeQueries().FindFooting(feet, SafeFall(), /*compact=*/false);
  if (!footing) {
    const std::optional<Hit> floor =
        NewProbeQueries().Ray(feet, climbing::kUp * -climbing::kLongestMove);
    const double fall = floor ? feet.z - floor->point.z : 0;
    return Refuse(fall > SafeFall()
                      ? Refusal{Refusal::Cause::kFallTooFar, nullptr, fall, SafeFall()}
                      : Refusal{Refusal::Cause::kNoFloor});
  }
  if (!IsAtRest(footing->floor.body)) return false;
  const double speed = abilities_.definitions->drop_initial_speed;
  const double gravity = abilities_.character.world_gravity;
  const double depth = std::max(0.0, feet.z - footing->feet.z);
  attempt.seconds += std::max(environment_.tick_seconds,
                              (std::sqrt(speed * speed + 2 * gravity * depth) - speed) / gravity);
  attempt.body =
      PlaceMover(environment_.world, profile_.body, footing->feet, attempt.body.heading_radians);
  attempt.phase = Phase::kCompleted;
  attempt.held = {};
  Extend(attempt.course, attempt.body.feet);
  return true;
}

bool LinkValidator::Perform(const climbing::Move& move, bool on_graph, Attempt& attempt) {
  if (!IsAtRest(move.support.body) || !IsAtRest(move.landing.body)) return false;
  const double stamina = attempt.plan.stamina + move.action->stamina_cost;
  if (!climbing::Within(stamina, 0, abilities_.stamina))
    return Refuse({Refusal::Cause::kTooTiring, move.action, stamina, abilities_.stamina});
  attempt.plan.stamina = stamina;
  for (const BodyHandle body : {move.support.body, move.landing.body})
    attempt.supports.Add(body.slot, body.generation);
  for (const climbing::Trajectory::Knot& knot : move.trajectory.knots)
    Extend(attempt.course, knot.point);
  attempt.seconds += move.action->duration_seconds();
  attempt.phase = FinalPhase(move.action->kind);
  attempt.held = {};
  attempt.hang = climbing::HeldEdge::Of(move, on_graph);
  attempt.body = {.feet = move.trajectory.end(), .heading_radians = move.end_heading};
  if (!IsHolding(attempt.phase))
    attempt.body =
        PlaceMover(environment_.world, profile_.body, attempt.body.feet, move.end_heading);
  return true;
}

std::optional<nav::Link> LinkValidator::Finish(Attempt attempt) {
  refusal_ = {Refusal::Cause::kNoStandingPoint};
  if (!attempt.body.grounded) return std::nullopt;
  const std::optional<nav::Location> to = nav::FindEntry(
      environment_.map, environment_.world, abilities_.profile, attempt.body.feet, sweeper_);
  if (!to) return std::nullopt;
  const LinkStep walk = {.place = PointOf(*to).xy()};
  const LinkStep& last = attempt.plan.steps.back();
  if ((last.kind != walk.kind || last.place != walk.place) && !Take(walk, attempt))
    return std::nullopt;
  return MakeLink(std::move(attempt), *to);
}

std::optional<nav::Link> LinkValidator::Repeat(const nav::Link& link) {
  const std::optional<LinkSteps> plan = LinkSteps::Decode(link.recipe);
  std::optional<Attempt> attempt = StandAt(link.from);
  if (!plan || !attempt) return std::nullopt;
  attempt->plan.graph = plan->graph;
  for (const LinkStep& step : plan->steps) {
    if (!Take(step, *attempt)) return std::nullopt;
  }
  return MakeLink(*std::move(attempt), link.to);
}

std::optional<nav::Link> LinkValidator::MakeLink(Attempt attempt, nav::Location to) {
  refusal_ = {to == attempt.from ? Refusal::Cause::kNotNeeded : Refusal::Cause::kNoStandingPoint};
  if (to == attempt.from || !IsStandable(to) ||
      environment_.map.Locate(abilities_.profile, attempt.body.feet) != to)
    return std::nullopt;
  const Vec3 end = PointOf(to);
  if (attempt.course.size() > 1 && Distance(attempt.course.back(), end) < kSameSpot)
    attempt.course.pop_back();
  attempt.course.push_back(end);
  nav::Link link = {.profile = abilities_.profile,
                    .from = attempt.from,
                    .to = to,
                    .cost = attempt.seconds * profile_.speed * abilities_.cost_factor,
                    .course = std::move(attempt.course),
                    .recipe = attempt.plan.Encode()};
  link.ref.id =
      Hasher().Add(link.profile, link.course.front(), std::string_view(link.recipe)).value();
  // In whole millimetres, so that a crate which trembles at rest changes nothing.
  attempt.supports.Add(generation_, nav::Millimetres(link.cost));
  for (const Vec3& point : link.course)
    attempt.supports.Add(nav::Millimetres(point.x), nav::Millimetres(point.y),
                         nav::Millimetres(point.z));
  link.ref.generation = attempt.supports.value();
  if (!environment_.map.Fits(link)) return std::nullopt;
  return link;
}

}  // namespace foothold::links
