#include "runtime/nav/invalidation/corridor.h"

#include <algorithm>
#include <memory>

#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

bool SameFloor(const Surface& a, const Surface& b) {
  return a.floor_mm == b.floor_mm && a.rise_x_mm == b.rise_x_mm && a.rise_y_mm == b.rise_y_mm &&
         a.slope_permille == b.slope_permille;
}

bool IsAtHeightOf(const Path::Segment& segment, const WalkLimits& limits, const Surface& floor) {
  return limits.IsOn(floor, std::clamp(floor.floor_mm, segment.lowest_mm, segment.highest_mm));
}

bool IsDivided(const NavMap& map, const CellChange& change) {
  return change.before.patches() != nullptr || map.HasPatches({change.cell, change.cell});
}

// Whether the footprint touches a patch of the cell that lacks a flat floor at that height.
bool LeavesFlatFloor(const NavMap& map, Cell cell, ProfileId profile, const Footprint& footprint,
                     int32_t floor_mm) {
  const auto is_that_floor = [&](const Surface& floor) {
    return map.walk_limits(profile).IsFlatAt(floor, floor_mm);
  };
  bool leaves = false;
  map.ForEachPatch(cell, [&](const PatchView& patch) {
    leaves = leaves || (patch.Find(is_that_floor) == nullptr && footprint.Touches(patch.area()));
  });
  return leaves;
}

// Whether a change could harm a segment that passes over its cell. Of a walk over a divided cell,
// only the cost is judged.
bool IsForTheWorse(const NavMap& map, const CellChange& change, ProfileId profile,
                   const Path::Segment& segment) {
  if (map.cost(change.cell) > change.cost_before) return true;
  const Column after = map.column(change.cell);
  if (segment.leg.travel != Travel::kWalk) return after != change.before;
  if (IsDivided(map, change)) return false;

  const WalkLimits& limits = map.walk_limits(profile);
  const auto is_lost = [&](const Surface& was) {
    const bool near = IsAtHeightOf(segment, limits, was);
    // Headroom counts up to a body's height over a neighbouring step or slope.
    const double slope_mm = map.grid().cell_size * limits.slope_permille;
    const double ceiling_needed_mm = std::min<double>(
        was.ceiling_mm,
        segment.highest_mm + std::max<double>(limits.step_mm, slope_mm) + limits.HeadroomMm(0));
    return near && std::ranges::none_of(after.surfaces(), [&](const Surface& is) {
             return SameFloor(was, is) && limits.CanStand(is) && is.ceiling_mm >= ceiling_needed_mm;
           });
  };
  return std::ranges::any_of(change.before.surfaces(), is_lost);
}

bool BreaksLink(const NavMap& map, const CellChange& change, const Leg& leg) {
  const auto is_used = [&](const SharedLink& link) { return link->ref == leg.link; };
  return change.cell == map.grid().CellAt(leg.from.xy()) &&
         std::ranges::any_of(change.links_before, is_used) &&
         map.FindLink(leg.from, leg.link) == nullptr;
}

uint64_t SegmentBit(size_t segment) { return uint64_t{1} << (segment % 64); }

}  // namespace

void Corridor::OnApplied(AgentId agent, const Path& path) {
  const double radius = map().profile(path.profile()).footprint();
  Count(Operation::kFootprint, path.segments().size());
  for (size_t i = 0; i < path.segments().size(); ++i) {
    ForEachCellUnder(tiles(), path.segments()[i].leg, radius,
                     [&](Cell tile) { Record(agent, tile, SegmentBit(i)); });
  }
}

Dependency Corridor::DependencyOf(AgentId /*agent*/, const Journey& journey) const {
  return SquaresUnder(map(), 1, *journey.path, journey.progress, kInfinity);
}

void Corridor::Judge(const Observation& observation) {
  for (const CellChange& change : observation.changes) {
    for (const Entry& entry : Examine(TileOf(change.cell))) {
      if (Threatens(change, observation.journeys[entry.agent], entry.bits)) OnThreat(entry.agent);
    }
  }
}

bool Corridor::Threatens(const CellChange& change, const Journey& journey, uint64_t segments) {
  const Path& path = *journey.path;
  const double radius = map().profile(path.profile()).footprint();
  for (size_t i = path.SegmentAt(journey.progress); i < path.segments().size(); ++i) {
    if ((segments & SegmentBit(i)) == 0) continue;
    Count(Operation::kFootprint);
    const Leg left = path.Part(i, journey.progress, kInfinity);
    if (left.travel == Travel::kLink) {
      if (journey.progress < path.segments()[i].end && BreaksLink(map(), change, left)) return true;
    } else if (Footprint(map().grid(), left.from.xy(), left.to.xy(), radius).Touches(change.cell) &&
               (IsForTheWorse(map(), change, path.profile(), path.segments()[i]) ||
                BreaksOtherwise(change, journey, path.segments()[i]))) {
      return true;
    }
  }
  return false;
}

// Where a cell had no floor at the path's height, the path may have come to rely on another, or
// on its leave to walk out of a blocked patch. Only a sweep can tell, as among uneven patches.
bool Corridor::BreaksOtherwise(const CellChange& change, const Journey& journey,
                               const Path::Segment& segment) {
  const WalkLimits& limits = map().walk_limits(journey.path->profile());
  const auto is_near = [&](const Surface& was) { return IsAtHeightOf(segment, limits, was); };
  if (change.before == map().column(change.cell)) return false;
  if (!IsDivided(map(), change)) {
    if (std::ranges::any_of(change.before.surfaces(), is_near)) return false;
  } else if (segment.lowest_mm == segment.highest_mm) {
    const Footprint footprint(map().grid(), segment.leg.from.xy(), segment.leg.to.xy(),
                              limits.radius);
    if (!LeavesFlatFloor(map(), change.cell, journey.path->profile(), footprint, segment.lowest_mm))
      return false;
  }
  return HasHazard(journey, segment.end);
}

bool Corridor::HasHazard(const Journey& journey, double end) {
  const Verdict verdict = CheckRemainder(map(), *journey.path, journey.progress, sweeper_, end);
  CountChecks(verdict.cells);
  return verdict.hazard.has_value();
}

StrategyInfo CorridorStrategy() {
  return {.name = "corridor",
          .flags_when = "the map got worse under the footprint of the remaining path",
          .sound = true,
          .make = [](const StrategyContext& context) {
            return std::make_unique<Corridor>(context.map);
          }};
}

}  // namespace foothold::nav
