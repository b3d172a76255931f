#include "runtime/links/edge_links.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <utility>

namespace foothold::links {
namespace {

using climbing::Action;
using climbing::Kind;
using nav::Cell;

bool GoesUp(const Action& action) {
  return (action.kind == Kind::kVault || ClimbsUp(action.kind)) &&
         (action.source_modes & climbing::kGrounded) != 0;
}

bool Catches(const Action& action) {
  return action.kind == Kind::kLedgeGrab && action.probe_recipe != climbing::Recipe::kAnchorGraph;
}

// The highest edge that an action takes from the floor, or from the top of a jump.
double HighestEdgeOf(const Action& action, const Abilities& abilities) {
  return std::min(action.max_height, abilities.definitions->max_obstacle_height) +
         (Catches(action) ? abilities.jump_height() : 0);
}

double DeepestFallOf(const Action& action, const LinkValidator& validator) {
  return action.hang_feet_below_ledge + validator.SafeFall();
}

EdgeScanner::Heights HeightsOf(const LinkValidator& validator) {
  const Abilities& abilities = validator.abilities();
  EdgeScanner::Heights heights = {.fall = abilities.definitions->max_obstacle_height};
  for (const Action* action : abilities.actions) {
    const double highest = HighestEdgeOf(*action, abilities);
    if (GoesUp(*action)) heights.near_rise = std::max(heights.near_rise, highest);
    if (GoesUp(*action) || Catches(*action)) heights.rise = std::max(heights.rise, highest);
    if (Catches(*action)) heights.fall = std::max(heights.fall, DeepestFallOf(*action, validator));
  }
  return heights;
}

// A probe does not see a top that is out of its reach, and may see a lower one instead. The map's
// `height` then tells more.
Refusal WithHeight(const Refusal& refusal, const Action& action, double height, double highest) {
  const bool saw_nothing = refusal.cause >= Refusal::Cause::kTooLow &&
                           refusal.cause <= Refusal::Cause::kNoEdge && refusal.action == &action;
  if (saw_nothing && !climbing::Within(height, 0, highest))
    return {Refusal::Cause::kTooHigh, &action, height, highest};
  return refusal;
}

}  // namespace

EdgeLinks::EdgeLinks(LinkValidator& validator)
    : validator_(validator),
      map_(validator.environment().map),
      heights_(HeightsOf(validator)),
      scanner_(validator.environment().world, map_, validator.abilities().profile, heights_) {
  const climbing::Profile& definitions = *validator.abilities().definitions;
  const double footprint = validator.profile().footprint();
  const double cell = map_.grid().cell_size;
  double landing = 0;
  double depth = 0;
  double run_up = 0;
  for (const Action* action : validator.abilities().actions) {
    if (Catches(*action)) run_up = std::max<double>(run_up, action->hang_body_offset);
    if (!GoesUp(*action) && !ClimbsUp(action->kind) && !Catches(*action)) continue;
    landing = std::max<double>(landing, action->landing_forward);
    depth = std::max<double>(depth, action->deciding_depth());
    run_up =
        std::max<double>(run_up, std::min(action->min_distance, definitions.max_probe_distance));
  }
  // The last walk leads to a centre near the landing, and a footprint must fit there.
  beside_ = 2 * footprint + 3 * cell;
  behind_ = beside_ + run_up;
  longest_link_ = std::max(definitions.max_probe_distance + landing + 3 * footprint + 2 * cell,
                           (scanner_.fall_cells() + 0.5) * cell);
  ahead_ = std::max(longest_link_, definitions.max_probe_distance + depth) + beside_;
}

void EdgeLinks::ListTiles(const Rect& area, bool slanted, std::vector<EdgeTile>& tiles) const {
  const nav::Grid& grid = map_.grid();
  const int side = scanner_.side();
  for (int direction = 0; direction < nav::kDirections; direction += 2) {
    const Cell step = nav::kSteps[direction];
    const auto reach = [&](int toward) {
      if (toward == 0) return slanted ? std::max(ahead_, behind_) : beside_;
      return toward > 0 ? ahead_ : behind_;
    };
    const nav::CellRect cells =
        grid.Clip({grid.CellAt(area.min - Vec2{reach(step.x), reach(step.y)}),
                   grid.CellAt(area.max + Vec2{reach(-step.x), reach(-step.y)})});
    if (cells.empty()) continue;
    nav::CellRect{{cells.min.x / side, cells.min.y / side},
                  {cells.max.x / side, cells.max.y / side}}
        .ForEach([&](Cell square) { tiles.push_back({square, direction}); });
  }
}

EdgeLinks::Found EdgeLinks::Find(const EdgeTile& tile) {
  const int32_t step_mm = map_.walk_limits(validator_.abilities().profile).step_mm;
  Found found;
  std::vector<Edge> served;
  for (const Edge& edge : scanner_.Scan(tile)) {
    const auto is_alike = [&](const Edge& other) {
      return std::abs(other.floor_mm - edge.floor_mm) <= step_mm &&
             validator_.CanWalk(edge.from, other.from);
    };
    if (std::ranges::any_of(served, is_alike)) continue;
    found.slanted = found.slanted || edge.slanted;
    const int64_t failures = validator_.moving_body_failures();
    Outcome outcome = Try(edge);
    if (!outcome.links.empty() || failures != validator_.moving_body_failures())
      served.push_back(edge);
    std::ranges::move(outcome.links, std::back_inserter(found.links));
  }
  return found;
}

std::vector<Refusal> EdgeLinks::Explain(const Edge& edge) {
  Outcome outcome = Try(edge);
  if (!outcome.links.empty()) return {};
  if (outcome.refusals.empty()) outcome.refusals.push_back({Refusal::Cause::kNoAction});
  return std::move(outcome.refusals);
}

EdgeLinks::Outcome EdgeLinks::Try(const Edge& edge) {
  Outcome outcome;
  std::optional<Attempt> start = validator_.StandAt(edge.from);
  if (!start) return {.refusals = {validator_.refusal()}};
  const double rise = nav::Metres(edge.floor_mm - map_.surface(edge.from)->floor_mm);
  if (rise > 0) {
    GoUp(*start, edge, rise, outcome);
    if (outcome.links.empty()) JumpUp(*start, edge, rise, outcome);
    return outcome;
  }
  const double fall = start->course.front().z - validator_.PointOf(edge.landing).z;
  if (climbing::Within(fall, 0, validator_.abilities().definitions->max_obstacle_height)) {
    JumpDown(*std::move(start), edge, outcome);
  } else {
    ClimbDown(*std::move(start), edge, fall, outcome);
  }
  return outcome;
}

void EdgeLinks::GoUp(const Attempt& start, const Edge& edge, double height, Outcome& outcome) {
  const double cell = map_.grid().cell_size;
  const double footprint = validator_.profile().footprint();
  // The map knows a sloping top's height at its edge only to within a cell.
  const double least_height = height - cell * edge.slope_permille / 1000;
  for (const Action* action : validator_.abilities().actions) {
    if (!GoesUp(*action)) continue;
    const double highest = HighestEdgeOf(*action, validator_.abilities());
    if (least_height > heights_.near_rise + climbing::kRangeTolerance) {
      outcome.refusals.push_back({Refusal::Cause::kTooHigh, action, height, highest});
      continue;
    }
    // In a large cell the obstacle may be out of reach, and an action may need more room.
    std::vector<double> advances = {0};
    if (cell > footprint) advances.push_back(cell / 2);
    if (action->min_distance > 0) advances.push_back(footprint - action->min_distance);
    Refusal nearest = {Refusal::Cause::kNoAction};
    const auto works = [&](double advance) {
      Attempt attempt = start;
      if (advance != 0 &&
          !validator_.Take({.place = start.body.feet.xy() + edge.across * advance}, attempt))
        return false;
      if (validator_.Take({.kind = LinkStep::Kind::kBegin,
                           .heading = climbing::HeadingOf(edge.across),
                           .action = action->id},
                          attempt) &&
          AddIfUseful(std::move(attempt), outcome))
        return true;
      if (validator_.refusal().cause > nearest.cause) nearest = validator_.refusal();
      return false;
    };
    if (std::ranges::any_of(advances, works)) continue;
    nearest.action = action;
    outcome.refusals.push_back(WithHeight(nearest, *action, height, highest));
  }
}

void EdgeLinks::JumpUp(const Attempt& start, const Edge& edge, double height, Outcome& outcome) {
  const double cell = map_.grid().cell_size;
  const double play = cell * edge.slope_permille / 1000 + climbing::kRangeTolerance;
  for (const Action* action : validator_.abilities().actions) {
    if (!Catches(*action)) continue;
    const double highest = HighestEdgeOf(*action, validator_.abilities());
    // From a lower edge the feet would hang in the floor.
    const double lowest = std::max(action->min_height, action->hang_feet_below_ledge);
    if (height > highest + play || height < lowest - play) {
      outcome.refusals.push_back(height > highest
                                     ? Refusal{Refusal::Cause::kTooHigh, action, height, highest}
                                     : Refusal{Refusal::Cause::kTooLow, action, height, lowest});
      continue;
    }
    Refusal nearest = {Refusal::Cause::kNoAction};
    for (const double advance : {0.0, cell / 2}) {
      Attempt attempt = start;
      if (advance != 0 &&
          (cell <= validator_.profile().footprint() ||
           !validator_.Take({.place = start.body.feet.xy() + edge.across * advance}, attempt)))
        continue;
      const double heading = climbing::HeadingOf(edge.across);
      if (validator_.Take(
              {.kind = LinkStep::Kind::kJump,
               .heading = heading,
               .rise = std::min(validator_.abilities().jump_height(), climbing::kLongestMove)},
              attempt) &&
          validator_.Take(
              {.kind = LinkStep::Kind::kCatch, .heading = heading, .action = action->id},
              attempt) &&
          validator_.Take({.kind = LinkStep::Kind::kClimbUp}, attempt) &&
          AddIfUseful(std::move(attempt), outcome))
        return;
      if (validator_.refusal().cause >= nearest.cause) nearest = validator_.refusal();
    }
    // The heights that the probe saw were those above a body in the air.
    if (nearest.action == action &&
        (nearest.cause == Refusal::Cause::kTooLow || nearest.cause == Refusal::Cause::kTooHigh))
      nearest = {Refusal::Cause::kNoEdge, action};
    outcome.refusals.push_back(WithHeight(nearest, *action, height, highest));
  }
}

void EdgeLinks::JumpDown(Attempt attempt, const Edge& edge, Outcome& outcome) {
  if (!validator_.Take({.place = validator_.PointOf(edge.landing).xy()}, attempt))
    return outcome.refusals.push_back(validator_.refusal());
  if (map_.Locate(validator_.abilities().profile, attempt.body.feet) != edge.landing)
    return outcome.refusals.push_back({Refusal::Cause::kNoStandingPoint});
  if (!AddIfUseful(std::move(attempt), outcome)) outcome.refusals.push_back(validator_.refusal());
}

void EdgeLinks::ClimbDown(Attempt off, const Edge& edge, double height, Outcome& outcome) {
  outcome.refusals.push_back({Refusal::Cause::kFallTooFar, nullptr, height,
                              validator_.abilities().definitions->max_obstacle_height});
  const Vec2 landing = validator_.PointOf(edge.landing).xy();
  const bool too_far = !climbing::Within(height, 0, heights_.fall + map_.grid().cell_size);
  if (!too_far &&
      !validator_.Take(
          {.kind = LinkStep::Kind::kStepOff, .place = PlaceToStepOff(off.body, landing)}, off))
    return outcome.refusals.push_back(validator_.refusal());
  for (const Action* action : validator_.abilities().actions) {
    if (!Catches(*action)) continue;
    Attempt attempt = off;
    if (!too_far &&
        validator_.Take({.kind = LinkStep::Kind::kCatch,
                         .heading = climbing::HeadingOf(-edge.across),
                         .action = action->id},
                        attempt) &&
        validator_.Take({.kind = LinkStep::Kind::kLetGo}, attempt) &&
        validator_.Take({.place = landing}, attempt) && AddIfUseful(std::move(attempt), outcome))
      return;
    const double deepest = DeepestFallOf(*action, validator_);
    outcome.refusals.push_back(height > deepest
                                   ? Refusal{Refusal::Cause::kFallTooFar, action, height, deepest}
                                   : validator_.refusal());
  }
}

Vec2 EdgeLinks::PlaceToStepOff(MoverState body, Vec2 landing) const {
  const LinkValidator::Environment& environment = validator_.environment();
  const nav::Profile& profile = validator_.profile();
  const Vec2 way = landing - body.feet.xy();
  const int strides = nav::Floor(Length(way) / (profile.speed * environment.tick_seconds)) + 1;
  for (int stride = 0; stride < strides && body.grounded; ++stride)
    WalkOn(environment.world, profile, {.place = landing}, environment.tick_seconds, body);
  // The capsule's round bottom loses its footing before it is clear of the edge.
  return body.feet.xy() + Normalized(way) * (profile.footprint() / 3);
}

bool EdgeLinks::AddIfUseful(Attempt attempt, Outcome& outcome) {
  std::optional<nav::Link> link = validator_.Finish(std::move(attempt));
  if (!link) return false;
  if (Distance(link->course.front().xy(), link->course.back().xy()) > longest_link_)
    return validator_.Refuse({Refusal::Cause::kNoStandingPoint});
  if (validator_.CanWalk(link->from, link->to))
    return validator_.Refuse({Refusal::Cause::kNotNeeded});
  outcome.links.push_back(*std::move(link));
  return true;
}

}  // namespace foothold::links
