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

}  // namespace

StrategyInfo CellStrategy() {
  return {.name = "cell",
          .flags_when = "a cell under its footprint changed",
          .sound = true,
          .make = [](const StrategyContext& context) {
            return std::make_unique<FootprintCells>(context.map);
          }};
}

}  // namespace foothold::nav
