#include "sim/oracle/route_switches.h"

#include <algorithm>
#include <ranges>

namespace foothold::sim {
namespace {

// Calls visit(from, to) for each side of a closed line.
template <typename Visit>
void ForEachSide(std::span<const Vec3> loop, Visit visit) {
  for (size_t i = 0; i < loop.size(); ++i) visit(loop[i].xy(), loop[(i + 1) % loop.size()].xy());
}

bool WindsRound(std::span<const Vec3> loop, Vec2 point) {
  int winding = 0;
  ForEachSide(loop, [&](Vec2 from, Vec2 to) {
    const double side = Cross(to - from, point - from);
    if (from.y <= point.y && point.y < to.y && side > 0) ++winding;
    if (to.y <= point.y && point.y < from.y && side < 0) --winding;
  });
  return winding != 0;
}

// The cells of one row that lie between the loop's leftmost and rightmost points in that row.
nav::CellRect CellsBetween(const nav::Grid& grid, std::span<const Vec3> loop, int row) {
  const Rect band = grid.Area({{0, row}, {0, row}});
  nav::CellRect cells;
  ForEachSide(loop, [&](Vec2 from, Vec2 to) {
    if (std::max(from.y, to.y) < band.min.y || std::min(from.y, to.y) > band.max.y) return;
    for (const Vec2 end : {from, to}) {
      const double y = std::clamp(end.y, band.min.y, band.max.y);
      const Vec2 point = y == end.y ? end : Lerp(from, to, (y - from.y) / (to.y - from.y));
      cells = cells.With({grid.CellAt(point).x, row});
    }
  });
  return grid.Clip(cells);
}

}  // namespace

bool EnclosesObstacle(const nav::NavMap& map, nav::ProfileId profile, std::span<const Vec3> loop) {
  const nav::Grid& grid = map.grid();
  Aabb bounds = {loop[0], loop[0]};
  for (const Vec3& point : loop) bounds = Union(bounds, {point, point});
  const nav::WalkLimits& limits = map.walk_limits(profile);
  const auto is_floor = [&](const nav::Surface& floor) {
    return limits.IsOn(floor, std::clamp(floor.floor_mm, nav::Millimetres(bounds.min.z),
                                         nav::Millimetres(bounds.max.z)));
  };
  bool encloses = false;
  for (int row = grid.CellAt(bounds.min.xy()).y; !encloses && row <= grid.CellAt(bounds.max.xy()).y;
       ++row) {
    CellsBetween(grid, loop, row).ForEach([&](nav::Cell cell) {
      map.ForEachPatch(cell, [&](const nav::PatchView& patch) {
        const Vec2 middle =
            grid.origin + (patch.area().min + patch.area().max) / 2 * grid.cell_size;
        encloses = encloses || (patch.Find(is_floor) == nullptr && WindsRound(loop, middle));
      });
    });
  }
  return encloses;
}

void RouteSwitches::OnDropped(nav::AgentId agent) {
  dropped_.reset();
  if (judge_.hazard(agent) || roster_[agent].path.broken()) return;
  const auto& [path, progress] = roster_.journey(agent);
  dropped_ = agent;
  stamp_ = path->stamp();
  loop_.assign(1, path->PointAt(progress));
  path->ForEachLeg(progress, kInfinity, [&](const nav::Leg& leg, double /*begin*/) {
    loop_.push_back(leg.to);
    return true;
  });
}

void RouteSwitches::OnApplied(nav::AgentId agent, const nav::Path& path) {
  if (dropped_ != agent || path.stamp().goal_generation != stamp_.goal_generation ||
      path.stamp().profile_version != stamp_.profile_version)
    return;
  for (const nav::Path::Segment& segment : std::views::reverse(path.segments()))
    loop_.push_back(segment.leg.to);
  loop_.push_back(path.PointAt(0));
  count_ += EnclosesObstacle(map_, path.profile(), loop_) ? 1 : 0;
}

}  // namespace foothold::sim
