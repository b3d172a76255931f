// Whether a leg can still be travelled, worked out from the map's patches alone.
//
// This restates the rule of nav::Sweeper with its own, plainer geometry. With shared code, one
// mistake could make a strategy and the oracle agree.
#ifndef FOOTHOLD_SIM_ORACLE_HAZARD_FINDER_H_
#define FOOTHOLD_SIM_ORACLE_HAZARD_FINDER_H_

#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "foothold/nav/sweeper.h"

namespace foothold::sim {

// The least distance between the segment from `a` to `b` and a rectangle.
double GapBetween(Vec2 a, Vec2 b, const Rect& rect);

// A cell on a centre line, and how far along the line enters it.
struct Crossing {
  nav::Cell cell;
  double at = 0;
};
// In no stated order.
void ListCrossings(const nav::Grid& grid, const nav::Leg& leg, std::vector<Crossing>& crossings);

class HazardFinder {
 public:
  // `map` must outlive the finder.
  explicit HazardFinder(const nav::NavMap& map) : map_(map) {}

  // How far along `leg` the footprint first meets a blocked patch. 0 for a broken drop or link.
  std::optional<double> FirstBlocked(nav::ProfileId profile, const nav::Leg& leg);
  // Whether the footprint lies on no blocked patch at all.
  bool CanStandAt(nav::ProfileId profile, const Vec3& feet);

 private:
  struct Spot {
    nav::PatchView patch;
    const nav::Surface* floor = nullptr;
  };
  // The footprint cannot lie on both areas, which may be the same.
  struct Conflict {
    Rect blamed;
    Rect other;
  };
  struct Row {
    int first_x = 0;
    size_t begin = 0;  // In cell_begins_.
    size_t end = 0;
  };

  // Lists the patches under the footprint in spots_.
  void Cover(nav::ProfileId profile, const nav::Leg& leg);
  std::span<Spot> SpotsIn(nav::Cell cell);
  Spot* SpotAt(Vec2 place);
  // Calls visit(other) for each spot in the cells within `reach` cells of a spot.
  template <typename Visit>
  void ForEachAround(const Spot& spot, double reach, Visit visit);
  // Floods from the start, gives each spot the floor that it reaches, and lists the conflicts.
  void Spread(nav::ProfileId profile, const Vec3& start);
  void FindConflicts(const nav::WalkLimits& limits, const Spot& start);
  // The share of the leg after which the footprint touches an area.
  double ShareBefore(const Rect& area) const;
  std::optional<double> FirstBlockedOnFoot(nav::ProfileId profile, const nav::Leg& leg);
  bool HasLink(nav::ProfileId profile, const nav::Leg& leg);
  bool CanDrop(nav::ProfileId profile, const nav::Leg& leg);

  const nav::NavMap& map_;
  // The leg, in cells.
  Vec2 a_;
  Vec2 b_;
  double radius_ = 0;
  int first_y_ = 0;
  std::vector<Row> rows_;
  std::vector<size_t> cell_begins_;  // In spots_.
  std::vector<Spot> spots_;
  std::vector<Conflict> conflicts_;
  std::vector<Spot*> pending_;
  nav::Surface assumed_floor_;  // Used under a start that has no floor.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ORACLE_HAZARD_FINDER_H_
