// Whether a leg can still be travelled, worked out from the map's cells alone.
//
// This restates the rule of nav::Sweeper with its own, plainer geometry. With shared code, one
// mistake could make a strategy and the oracle agree.
#ifndef FOOTHOLD_SIM_ORACLE_HAZARD_FINDER_H_
#define FOOTHOLD_SIM_ORACLE_HAZARD_FINDER_H_

#include <optional>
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

  // How far along `leg` the footprint first meets a blocked cell. 0 for a broken drop or link.
  std::optional<double> FirstBlocked(nav::ProfileId profile, const nav::Leg& leg);
  // Whether the footprint lies on no blocked cell at all.
  bool CanStandAt(nav::ProfileId profile, const Vec3& feet);

 private:
  struct Spot {
    nav::Cell cell;
    const nav::Surface* floor = nullptr;
    bool blocked = false;
  };
  struct Row {
    int first_x = 0;
    size_t begin = 0;  // In spots_.
    size_t end = 0;
  };

  // Lists the cells under the footprint in spots_.
  void Cover(nav::ProfileId profile, const nav::Leg& leg);
  Spot* Find(nav::Cell cell);
  // Floods from the start, gives each spot the floor that it reaches, and marks the blocked spots.
  void Spread(nav::ProfileId profile, const Vec3& start);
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
  std::vector<Spot> spots_;
  std::vector<Spot*> pending_;
  nav::Surface assumed_floor_;  // Used under a start that has no floor.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ORACLE_HAZARD_FINDER_H_
