#include <algorithm>
#include <memory>
#include <vector>

#include "foothold/nav/tile_index.h"
#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

// Polls the chunks just ahead of each agent. A chunk's change is flagged once for each path.
class Lookahead : public Strategy {
 public:
  explicit Lookahead(const StrategyContext& context)
      : map_(context.map),
        metres_(context.Real("metres")),
        side_(context.Integer("size")),
        chunks_(Coarsen(map_.grid(), side_)),
        changed_at_(chunks_.size(), -1) {}

  void OnApplied(AgentId /*agent*/, const Path& /*path*/) override {}
  void OnDropped(AgentId agent) override {
    if (agent >= flagged_.size()) return;
    CountIndexUpdates(flagged_[agent].size());
    flagged_[agent].clear();
  }

  Dependency DependencyOf(AgentId /*agent*/, const Journey& journey) const override {
    return SquaresUnder(map_, side_, *journey.path, journey.progress, journey.progress + metres_);
  }

 private:
  struct Flagged {
    uint64_t chunk = 0;
    Tick change = 0;

    void Persist(Archive& archive) { archive.Field("chunk", chunk).Field("change", change); }
  };

  void Judge(const Observation& observation) override {
    for (const CellChange& change : observation.changes) {
      changed_at_[chunks_.Index({change.cell.x / side_, change.cell.y / side_})] = observation.tick;
    }
    flagged_.resize(observation.journeys.size());
    for (AgentId agent = 0; agent < observation.journeys.size(); ++agent) {
      const auto& [path, progress] = observation.journeys[agent];
      if (!path) continue;
      path->ForEachLeg(progress, progress + metres_, [&](const Leg& leg, double) {
        Count(Operation::kFootprint);
        ForEachCellUnder(chunks_, leg, map_.profile(path->profile()).footprint(),
                         [&](Cell chunk) { Poll(agent, *path, chunks_.Index(chunk)); });
        return true;
      });
    }
  }

  void Poll(AgentId agent, const Path& path, uint64_t chunk) {
    CountChecks(1);
    if (changed_at_[chunk] <= path.applied_at()) return;
    std::vector<Flagged>& flagged = flagged_[agent];
    auto known = std::ranges::find(flagged, chunk, &Flagged::chunk);
    if (known == flagged.end()) known = flagged.insert(known, {chunk, -1});
    if (known->change == changed_at_[chunk]) return;
    known->change = changed_at_[chunk];
    CountIndexUpdates(1);
    Flag(agent);
  }

  size_t MetadataBytes() const override {
    size_t bytes = changed_at_.size() * sizeof(Tick);
    for (const std::vector<Flagged>& flagged : flagged_) bytes += flagged.size() * sizeof(Flagged);
    return bytes;
  }

  void PersistOwn(Archive& archive) override {
    archive.Each("changed_at", changed_at_).Field("flagged", flagged_);
  }

  const NavMap& map_;
  double metres_;
  int side_;
  Grid chunks_;
  std::vector<Tick> changed_at_;               // By chunk.
  std::vector<std::vector<Flagged>> flagged_;  // By agent.
};

}  // namespace

StrategyInfo LookaheadStrategy() {
  return {
      .name = "lookahead",
      .flags_when = "a changed chunk came within the next few metres",
      .parameters = {{"metres", Parameter::Type::kReal, 5, 0.01, 100000, "how far it looks ahead"},
                     {"size", Parameter::Type::kInteger, 16, 1, 8192, "a chunk's side, in cells"}},
      .make = [](const StrategyContext& context) { return std::make_unique<Lookahead>(context); }};
}

}  // namespace foothold::nav
