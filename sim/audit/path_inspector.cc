// The paths that agents take on, and what the strategies make of them.
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "sim/audit/inspector.h"
#include "sim/engine/contender.h"

namespace foothold::sim {
namespace {

class PathInspector final : public Inspector {
 public:
  explicit PathInspector(AuditedRun& run)
      : Inspector(run), strategies_(simulation().options().ScoredStrategies()) {
    for (const std::string& strategy : strategies_) sound_.push_back(StrategyOf(strategy).sound);
  }

  // The oracle has already been told of the path.
  void OnApplied(nav::AgentId id, const nav::Path& path) override {
    const nav::Agent& agent = roster()[id];
    if (oracle().stale_paths() > 0 || path.stamp().goal_generation != agent.goal_generation ||
        path.stamp().profile_version != agent.profile_version) {
      Fail(Invariant::kNothingStale, id,
           oracle().hazard(id) ? "was given a path that is invalid already"
                               : "was given a path for another request, start, goal or profile");
    }
    for (const nav::Path::Segment& segment : path.segments()) {
      NoteIf(segment.leg.travel == nav::Travel::kDrop, "path.drop");
      NoteIf(segment.is_link(), "path.link");
    }
  }

  void OnDetected(std::span<const nav::CellChange> changes, const nav::Flags& flags) override {
    for (const nav::AgentId id : oracle().newly_invalid()) {
      NoteIf(oracle().hazard(id)->kind == nav::Hazard::Kind::kCostlier, "path.costlier");
      NoteIf(oracle().hazard(id)->kind == nav::Hazard::Kind::kBrokenLink, "path.broken_link");
      for (size_t strategy = 0; strategy < strategies_.size(); ++strategy) {
        const bool flagged =
            strategy == 0 ? std::ranges::binary_search(flags.suspect, id)
                          : !oracle().episode_since(id) || oracle().has_flagged(strategy, id);
        if (sound_[strategy] && !flagged)
          Fail(Invariant::kSoundDetection, id,
               "has an invalid path, which " + strategies_[strategy] + " missed");
      }
    }
    for (nav::AgentId id = 0; id < roster().size() && !changes.empty(); ++id) CompareChecks(id);
  }

 private:
  const Oracle& oracle() const { return *simulation().oracle(); }

  void CompareChecks(nav::AgentId id) {
    const auto& [path, progress] = roster().journeys()[id];
    if (!path) return;
    const bool invalid = CheckRemainder(map(), *path, progress, sweeper_).hazard.has_value();
    if (invalid == oracle().hazard(id).has_value()) return;
    Fail(Invariant::kChecksAgree, id,
         std::format("has a path that only {} finds invalid",
                     invalid ? "revalidation" : "the oracle"));
  }

  std::vector<std::string> strategies_;
  std::vector<bool> sound_;  // By strategy.
  nav::Sweeper sweeper_;
};

}  // namespace

std::unique_ptr<Inspector> InspectPaths(AuditedRun& run) {
  return std::make_unique<PathInspector>(run);
}

}  // namespace foothold::sim
