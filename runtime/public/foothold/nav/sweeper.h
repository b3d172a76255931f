// The one test of whether a profile can travel a straight leg on a map.
#ifndef FOOTHOLD_NAV_SWEEPER_H_
#define FOOTHOLD_NAV_SWEEPER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/nav/footprint.h"
#include "foothold/nav/nav_map.h"
#include "foothold/nav/sheet.h"

namespace foothold::nav {

enum class Travel : uint8_t {
  kWalk,
  kDrop,  // One-way: off a ledge, and down to the floor below.
  kLink,  // Over the whole of one of the map's links.
  // The last, short walk to a goal at which the real body fits but the map's footprint does not.
  kApproach,
};

// The radius of the footprint on an approach, in metres. In effect only the centre line counts.
inline constexpr double kApproachRadius = 0.001;

constexpr bool IsOnFoot(Travel travel) {
  return travel == Travel::kWalk || travel == Travel::kApproach;
}

struct Leg {
  Vec3 from;
  Vec3 to;
  Travel travel = Travel::kWalk;
  LinkRef link;

  // The length in the XY plane.
  double length() const { return Distance(from.xy(), to.xy()); }
};

// A walk is clear when the floor under its whole footprint is one Sheet, on which nothing is
// blocked. A drop is clear when nothing is in the way above the ledge's height, all the floor under
// it belongs to the ledge or to the landing, and the footprint fits at the landing. A link is clear
// when the map has it with the same generation, profile and ends.
//
// A Sweeper holds only scratch memory, and stops allocating once that has grown.
class Sweeper {
 public:
  Sweeper() = default;
  // Charges its work to `account`, which must outlive it.
  explicit Sweeper(OperationCounts& account) : account_(&account) {}
  // With null, the work is not charged. An active NavMap::ChargeScope overrides this account.
  void set_account(OperationCounts* account) { account_ = account; }

  // Finds the first hazard.
  Sweep Check(const NavMap& map, ProfileId profile, const Leg& leg) {
    return Run(map, profile, leg, Sheet::Stop::kNever);
  }
  // Faster than Check(): stops at any hazard, so for a blocked leg only clear() is meaningful.
  Sweep Probe(const NavMap& map, ProfileId profile, const Leg& leg) {
    return Run(map, profile, leg, Sheet::Stop::kAtAnyHazard);
  }

  // Whether the footprint fits at `point` without touching a blocked patch. Stops early as Probe().
  Sweep Stand(const NavMap& map, ProfileId profile, const Vec3& point) {
    return Stand(map, profile, point, map.profile(profile).footprint());
  }
  // The same for a footprint of another radius.
  Sweep Stand(const NavMap& map, ProfileId profile, const Vec3& point, double radius);
  // Replaces `obstacles` with the blocked patches within `radius` of `point`, in the units of
  // Grid::ToCells(). Requires a point inside the grid.
  void ListObstacles(const NavMap& map, ProfileId profile, const Vec3& point, double radius,
                     std::vector<Rect>& obstacles);

  // The cost of a leg, by length, terrain and slope, or a link's own; nullopt if it is not clear.
  std::optional<double> Price(const NavMap& map, ProfileId profile, const Leg& leg);

  // The height of the floor that the last sweep found at a point under its footprint, if any. That
  // sweep must not have stopped early. All along a drop, it is the height of the ledge.
  std::optional<int32_t> FloorMm(Vec2 point) const;
  // Calls visit(cell, begin, floor_mm) for each stretch of the centre line of `leg` that has one
  // cell and floor, with the distance at which it begins. The last sweep must have found `leg`
  // clear.
  template <typename Visit>
  void ForEachFloor(const NavMap& map, const Leg& leg, Visit visit) const;

  // Charges for reading the cells on a leg's centre line.
  void ChargeLookups(const NavMap& map, const Leg& leg) const;

 private:
  OperationCounts* AccountFor(const NavMap& map) const {
    return map.account() != nullptr ? map.account() : account_;
  }
  Sweep Run(const NavMap& map, ProfileId profile, const Leg& leg, Sheet::Stop stop);
  Sweep Walk(const NavMap& map, ProfileId profile, const Leg& leg, double radius, Sheet::Stop stop);
  Sweep Drop(const NavMap& map, ProfileId profile, const Leg& leg);
  // Sheet::Cover(), and its charge.
  bool Cover(const NavMap& map, const Leg& leg, double radius);

  OperationCounts* account_ = nullptr;
  Sheet sheet_;
  std::optional<int32_t> only_floor_mm_;  // Set if the last leg had one height all the way.
};

template <typename Visit>
void Sweeper::ForEachFloor(const NavMap& map, const Leg& leg, Visit visit) const {
  const Grid& grid = map.grid();
  const Vec2 heading = Normalized(leg.to.xy() - leg.from.xy());
  const auto place = [&](double along) { return leg.from.xy() + heading * along; };
  ForEachCrossing(grid, leg.from.xy(), leg.to.xy(), [&](Cell cell, double begin, double end) {
    const auto visit_part = [&](Cell /*subcell*/, double enter, double leave) {
      // A leg may pass a corner of the blocked patch that it moves out of.
      const std::optional<int32_t> floor_mm = FloorMm(place(begin + (enter + leave) / 2));
      visit(cell, begin + enter, floor_mm.value_or(Millimetres(leg.from.z)));
    };
    if (only_floor_mm_ || !map.HasPatches({cell, cell})) return visit_part({}, 0, end - begin);
    const Grid subcells = {grid.columns * kSubcells, grid.rows * kSubcells,
                           grid.cell_size / kSubcells, grid.origin};
    ForEachCrossing(subcells, place(begin), place(end), visit_part);
  });
}

// The cost of the cells along a centre line.
double TerrainCost(const NavMap& map, Vec2 from, Vec2 to);

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SWEEPER_H_
