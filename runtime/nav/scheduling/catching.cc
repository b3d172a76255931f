#include "runtime/nav/scheduling/catching.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace foothold::nav {

std::vector<Exit> CatchingPlaces(const NavMap& map, const CollisionWorld& world,
                                 const Roster& roster, AgentId chaser, size_t most,
                                 Sweeper& sweeper, const std::function<bool(Location)>& accept) {
  const Agent& agent = roster[chaser];
  const Grid& grid = map.grid();
  // A chaser takes no notice of its quarry's smallest moves.
  const double reach = roster.ArrivalDistance(chaser) - kArrivalRadius;
  const double farthest = reach + kDiagonal * grid.cell_size;
  const Vec2 corner = {farthest, farthest};

  std::vector<std::tuple<double, Cell, int>> nearby;
  grid.Clip({grid.CellAt(agent.goal.xy() - corner), grid.CellAt(agent.goal.xy() + corner)})
      .ForEach([&](Cell cell) {
        for (Location at = {cell}; map.surface(at) != nullptr; ++at.layer) {
          if (!map.node(agent.profile, at).standable) continue;
          const Vec3 offset = agent.goal - map.StandingPoint(agent.profile, at);
          if (Length(offset.xy()) <= farthest &&
              std::abs(offset.z) < roster.profile(chaser).body.height / 2)
            nearby.emplace_back(Length(offset.xy()), cell, at.layer);
        }
      });
  std::ranges::sort(nearby);

  std::vector<Exit> places;
  for (const auto& [distance, cell, layer] : nearby) {
    if (places.size() == most) break;
    if (!accept({cell, layer})) continue;
    const Vec3 point = map.StandingPoint(agent.profile, {cell, layer});
    const Vec2 toward = Normalized(agent.goal.xy() - point.xy());
    const Vec3 end = point + WithZ(toward * std::max(0.0, distance - reach), 0);
    if (sweeper.Probe(map, agent.profile, {point, end}).clear() &&
        roster.CanTouch(chaser, end, agent.goal, world))
      places.push_back({{cell, layer}, end});
  }
  return places;
}

}  // namespace foothold::nav
