// The strategies that record a set of cells for each path: cell and centerline.
#include <memory>

#include "foothold/nav/tile_index.h"
#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

class FootprintCells : public CellSetStrategy {
 public:
  explicit FootprintCells(const NavMap& map) : CellSetStrategy(map) {}

  void OnApplied(AgentId agent, const Path& path) override {
    const double radius = map().profile(path.profile()).footprint();
    Count(Operation::kFootprint, path.segments().size());
    for (const Path::Segment& segment : path.segments()) {
      ForEachCellUnder(map().grid(), segment.leg, radius,
                       [&](Cell cell) { RecordCell(agent, cell); });
    }
  }
};

// Ignores the body's width on purpose: it is the control that shows what that costs.
class Centerline : public CellSetStrategy {
 public:
  explicit Centerline(const NavMap& map) : CellSetStrategy(map) {}

  void OnApplied(AgentId agent, const Path& path) override {
    Count(Operation::kFootprint, path.segments().size());
    for (const Path::Segment& segment : path.segments()) {
      // A ladder may cross no cell at all.
      if (segment.is_link()) RecordCell(agent, map().grid().CellAt(segment.leg.from.xy()));
      ForEachCrossing(map().grid(), segment.leg.from.xy(), segment.leg.to.xy(),
                      [&](Cell cell, double, double) { RecordCell(agent, cell); });
    }
  }
};

}  // namespace

StrategyInfo CellStrategy() {
  return {.name = "cell",
          .flags_when = "a cell under its footprint changed",
          .sound = true,
          .make = [](const StrategyContext& context) {
            return std::make_unique<FootprintCells>(context.map);
          }};
}

StrategyInfo CenterlineStrategy() {
  return {.name = "centerline",
          .flags_when = "a cell under its centre line changed",
          .make = [](const StrategyContext& context) {
            return std::make_unique<Centerline>(context.map);
          }};
}

}  // namespace foothold::nav
