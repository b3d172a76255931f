#include <memory>
#include <vector>

#include "foothold/nav/tile_index.h"
#include "runtime/core/sorting.h"
#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

class Chunk : public TileIndexStrategy {
 public:
  explicit Chunk(const StrategyContext& context)
      : TileIndexStrategy(context.map, context.Integer("size")) {}

  void OnApplied(AgentId agent, const Path& path) override {
    const double radius = map().profile(path.profile()).footprint();
    Count(Operation::kFootprint, path.segments().size());
    for (const Path::Segment& segment : path.segments()) {
      ForEachCellUnder(tiles(), segment.leg, radius, [&](Cell chunk) { Record(agent, chunk, 0); });
    }
  }

 private:
  void Judge(const Observation& observation) override {
    changed_.clear();
    for (const CellChange& change : observation.changes) changed_.push_back(TileOf(change.cell));
    SortAndDeduplicate(changed_);
    for (const Cell chunk : changed_) {
      for (const Entry& entry : Examine(chunk)) Flag(entry.agent);
    }
  }

  std::vector<Cell> changed_;
};

}  // namespace

StrategyInfo ChunkStrategy() {
  return {
      .name = "chunk",
      .flags_when = "a chunk under its footprint changed",
      .sound = true,
      .parameters = {{"size", Parameter::Type::kInteger, 16, 1, 8192, "a chunk's side, in cells"}},
      .make = [](const StrategyContext& context) { return std::make_unique<Chunk>(context); }};
}

}  // namespace foothold::nav
