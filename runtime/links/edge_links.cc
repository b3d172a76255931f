#include "runtime/links/edge_links.h"

#include <algorithm>
#include <cstdlib>
#include <numbers>
#include <tuple>
#include <utility>

namespace foothold::links {
namespace {

using climbing::Action;
using climbing::Kind;
using nav::Cell;
using nav::Location;

constexpr double kSquareFootprints = 3;

bool GoesUp(const Action& action) {
  return (action.kind == Kind::kVault || ClimbsUp(action.kind)) &&
         (action.source_modes & climbing::kGrounded) != 0;
}

bool Catches(const Action& action) {
  return action.kind == Kind::kLedgeGrab && action.probe_recipe != climbing::Recipe::kAnchorGraph;
}

Vec2 Along(Cell step) { return {step.x * 1.0, step.y * 1.0}; }

}  // namespace

EdgeLinks::EdgeLinks(LinkValidator& validator)
    : validator_(validator),
      map_(validator.environment().map),
      limits_(map_.walk_limits(validator.abilities().profile)) {
  const climbing::Profile& definitions = *validator.abilities().definitions;
  const double footprint = validator.profile().footprint();
  const double cell = map_.grid().cell_size;
  side_ = std::max(1, nav::Floor(kSquareFootprints * footprint / cell + 0.5));
  // A footprint keeps clear of the cell that the edge runs through, both above and below. An edge
  // at 45 degrees runs through two cells of a row, and keeps the footprint farther off.
  fall_cells_ =
      footprint <= cell / 2 ? 2 : 2 * nav::Floor(std::numbers::sqrt2 * footprint / cell) + 4;
  deepest_fall_ = definitions.max_obstacle_height;
  double landing = 0;
  double depth = 0;
  double run_up = 0;
  for (const Action* action : validator.abilities().actions) {
    if (Catches(*action))
      deepest_fall_ = std::max(deepest_fall_, action->hang_feet_below_ledge + validator.SafeFall());
    if (!GoesUp(*action)) continue;
    highest_rise_ = std::max<double>(highest_rise_,
                                     std::min(action->max_height, definitions.max_obstacle_height));
    landing = std::max<double>(landing, action->landing_forward);
    depth = std::max<double>(depth, action->deciding_depth());
    run_up =
        std::max<double>(run_up, std::min(action->min_distance, definitions.max_probe_distance));
  }
  // The last walk leads to a centre near the landing, and a footprint must fit there.
  beside_ = 2 * footprint + 3 * cell;
  behind_ = beside_ + run_up;
  longest_link_ = std::max(definitions.max_probe_distance + landing + 3 * footprint + 2 * cell,
                           (fall_cells_ + 0.5) * cell);
  ahead_ = std::max(longest_link_, definitions.max_probe_distance + depth) + beside_;
}

void EdgeLinks::ListTiles(const Rect& area, std::vector<EdgeTile>& tiles) const {
  const nav::Grid& grid = map_.grid();
  for (int direction = 0; direction < nav::kDirections; direction += 2) {
    const Cell step = nav::kSteps[direction];
    const auto reach = [&](int toward) {
      return toward == 0 ? beside_ : (toward > 0 ? ahead_ : behind_);
    };
    const nav::CellRect cells =
        grid.Clip({grid.CellAt(area.min - Vec2{reach(step.x), reach(step.y)}),
                   grid.CellAt(area.max + Vec2{reach(-step.x), reach(-step.y)})});
    if (cells.empty()) continue;
    nav::CellRect{{cells.min.x / side_, cells.min.y / side_},
                  {cells.max.x / side_, cells.max.y / side_}}
        .ForEach([&](Cell square) { tiles.push_back({square, direction}); });
  }
}

nav::CellRect EdgeLinks::CellsOf(const EdgeTile& tile) const {
  const Cell corner = tile.square * side_;
  return map_.grid().Clip({corner, corner + Cell{side_ - 1, side_ - 1}});
}

std::vector<nav::Link> EdgeLinks::Find(const EdgeTile& tile) {
  const Cell step = nav::kSteps[tile.direction];
  std::vector<EdgeCandidate> candidates;
  CellsOf(tile).ForEach([&](Cell cell) {
    for (Location at = {cell, 0}; map_.surface(at) != nullptr; ++at.layer) {
      const nav::Node node = map_.node(validator_.abilities().profile, at);
      if (!node.standable || (node.CanMove(tile.direction) && !WalksIntoAir(at, tile.direction)))
        continue;
      for (const std::optional<EdgeCandidate>& candidate :
           {FindRise(at, step), FindFall(at, step)}) {
        if (candidate) candidates.push_back(*candidate);
      }
    }
  });
  std::ranges::sort(candidates, {}, [&](const EdgeCandidate& candidate) {
    const Cell inside = candidate.from.cell - tile.square * side_;
    const int off_middle = std::abs(2 * (step.x != 0 ? inside.y : inside.x) - (side_ - 1));
    return std::tuple(off_middle, candidate.from.cell, candidate.from.layer, candidate.floor_mm);
  });

  std::vector<nav::Link> links;
  std::vector<EdgeCandidate> served;
  for (const EdgeCandidate& candidate : candidates) {
    const auto is_alike = [&](const EdgeCandidate& other) {
      return std::abs(other.floor_mm - candidate.floor_mm) <= limits_.step_mm &&
             validator_.CanWalk(candidate.from, other.from);
    };
    if (std::ranges::any_of(served, is_alike)) continue;
    const auto before = std::pair(links.size(), validator_.moving_body_failures());
    if (const std::optional<Attempt> start = validator_.StandAt(candidate.from)) {
      const bool up = candidate.floor_mm > map_.surface(candidate.from)->floor_mm;
      up ? GoUp(*start, step, links) : GoDown(*start, candidate, step, links);
    }
    if (before != std::pair(links.size(), validator_.moving_body_failures()))
      served.push_back(candidate);
  }
  return links;
}

bool EdgeLinks::WalksIntoAir(Location from, int direction) {
  const nav::ProfileId profile = validator_.abilities().profile;
  const Location next = map_.Neighbour(profile, from, direction);
  return !map_.node(profile, next).CanMove(direction) && FindFall(next, nav::kSteps[direction]) &&
         !validator_.StandAt(next);
}

std::optional<EdgeLinks::EdgeCandidate> EdgeLinks::FindRise(Location from, Cell step) const {
  const int32_t feet_mm = map_.surface(from)->floor_mm;
  // Along an axis, a footprint stops farthest from an edge that runs at 45 degrees.
  const double stand_off = std::numbers::sqrt2 * validator_.profile().footprint();
  const int steps = nav::Floor(stand_off / map_.grid().cell_size) + 2;
  for (int ahead = 0; ahead <= steps; ++ahead) {
    // A fence may pass between the centres of cells.
    std::optional<int32_t> top_mm;
    map_.ForEachPatch(from.cell + step * ahead, [&](const nav::PatchView& patch) {
      const nav::Surface* top = patch.Find([&](const nav::Surface& floor) {
        const int32_t rise_mm = floor.floor_mm - feet_mm;
        return rise_mm > limits_.step_mm &&
               rise_mm - floor.tilt_mm() <= nav::Millimetres(highest_rise_);
      });
      if (top != nullptr) top_mm = std::max(top_mm.value_or(top->floor_mm), top->floor_mm);
    });
    if (top_mm) return EdgeCandidate{from, *top_mm};
  }
  return std::nullopt;
}

std::optional<EdgeLinks::EdgeCandidate> EdgeLinks::FindFall(Location from, Cell step) const {
  const int32_t feet_mm = map_.surface(from)->floor_mm;
  for (int ahead = 1; ahead <= fall_cells_; ++ahead) {
    // The floor under the open air at the height of the feet.
    Location at = {from.cell + step * ahead, 0};
    while (map_.surface(at) != nullptr &&
           map_.surface(at)->ceiling_mm < feet_mm + limits_.height_mm)
      ++at.layer;
    const nav::Surface* floor = map_.surface(at);
    if (floor == nullptr || floor->floor_mm > feet_mm + limits_.step_mm) break;
    const int32_t fall_mm = feet_mm - floor->floor_mm;
    if (fall_mm <= limits_.step_mm || !validator_.IsStandable(at)) continue;
    // The lattice already has the drops within `max_drop`, but looks one cell less far ahead.
    if ((fall_mm <= limits_.drop_mm && ahead < fall_cells_) ||
        fall_mm > nav::Millimetres(deepest_fall_))
      break;
    return EdgeCandidate{from, floor->floor_mm, at};
  }
  return std::nullopt;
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

void EdgeLinks::GoUp(const Attempt& start, Cell step, std::vector<nav::Link>& links) {
  const double cell = map_.grid().cell_size;
  for (const Action* action : validator_.abilities().actions) {
    if (!GoesUp(*action)) continue;
    // In a large cell the obstacle may be out of reach, and an action may need more room.
    std::vector<double> advances = {0};
    if (cell > validator_.profile().footprint()) advances.push_back(cell / 2);
    if (action->min_distance > 0)
      advances.push_back(validator_.profile().footprint() - action->min_distance);
    for (const double advance : advances) {
      Attempt attempt = start;
      if ((advance == 0 ||
           validator_.Take({.place = start.body.feet.xy() + Along(step) * advance}, attempt)) &&
          validator_.Take({.kind = LinkStep::Kind::kBegin,
                           .heading = climbing::HeadingOf(Along(step)),
                           .action = action->id},
                          attempt) &&
          AddIfUseful(std::move(attempt), links)) {
        break;
      }
    }
  }
}

void EdgeLinks::GoDown(const Attempt& start, const EdgeCandidate& candidate, Cell step,
                       std::vector<nav::Link>& links) {
  const Vec3 landing = validator_.PointOf(candidate.landing);
  Attempt off = start;
  if (climbing::Within(start.course.front().z - landing.z, 0,
                       validator_.abilities().definitions->max_obstacle_height)) {
    if (validator_.Take({.place = landing.xy()}, off) &&
        map_.Locate(validator_.abilities().profile, off.body.feet) == candidate.landing)
      AddIfUseful(std::move(off), links);
    return;
  }
  const Vec2 past_edge = PlaceToStepOff(start.body, landing.xy());
  if (!validator_.Take({.kind = LinkStep::Kind::kStepOff, .place = past_edge}, off)) return;
  for (const Action* action : validator_.abilities().actions) {
    if (!Catches(*action)) continue;
    Attempt attempt = off;
    if (validator_.Take({.kind = LinkStep::Kind::kCatch,
                         .heading = climbing::HeadingOf(-Along(step)),
                         .action = action->id},
                        attempt) &&
        validator_.Take({.kind = LinkStep::Kind::kLetGo}, attempt) &&
        validator_.Take({.place = landing.xy()}, attempt) &&
        AddIfUseful(std::move(attempt), links)) {
      return;
    }
  }
}

bool EdgeLinks::AddIfUseful(Attempt attempt, std::vector<nav::Link>& links) {
  std::optional<nav::Link> link = validator_.Finish(std::move(attempt));
  if (!link || Distance(link->course.front().xy(), link->course.back().xy()) > longest_link_ ||
      validator_.CanWalk(link->from, link->to))
    return false;
  links.push_back(*std::move(link));
  return true;
}

}  // namespace foothold::links
