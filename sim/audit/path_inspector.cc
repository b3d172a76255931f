// The paths that agents take on, and what the strategies make of them.
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "runtime/links/link_source.h"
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
           believed().hazard(id) ? "was given a path that is invalid already"
                                 : "was given a path for another request, start, goal or profile");
    }
    for (const nav::Path::Segment& segment : path.segments()) {
      NoteIf(segment.leg.travel == nav::Travel::kDrop, "path.drop");
      NoteIf(segment.is_link(), "path.link");
      NoteIf(segment.is_link() && links::IsRide(segment.leg.link), "path.lift");
    }
    NoteIf(oracle().hazard(id).has_value(), "knowledge.blind_path");
  }

  // Strategies are held to the believed map, and only to the changes that they were told of.
  void OnDetected(std::span<const nav::CellChange> /*changes*/, const nav::Flags& flags) override {
    const nav::Perception& perception = simulation().navigator().perception();
    for (const nav::AgentId id : believed().newly_invalid()) {
      NoteIf(believed().hazard(id)->kind == nav::Hazard::Kind::kCostlier, "path.costlier");
      NoteIf(believed().hazard(id)->kind == nav::Hazard::Kind::kBrokenLink, "path.broken_link");
      NoteIf(!oracle().hazard(id), "knowledge.false_hazard");
      if (LostChangeTouches(id, perception)) {
        Note("knowledge.notice_lost");
        continue;
      }
      for (size_t strategy = 0; strategy < strategies_.size(); ++strategy) {
        const bool flagged = strategy == 0
                                 ? std::ranges::binary_search(flags.suspect, id)
                                 : !oracle().known_since(id) || oracle().has_flagged(strategy, id);
        if (sound_[strategy] && !flagged)
          Fail(Invariant::kSoundDetection, id,
               "has an invalid path, which " + strategies_[strategy] + " missed");
      }
    }
    for (const nav::AgentId id : roster().ids()) {
      NoteIf(roster()[id].path.waiting(), "path.waited");
      if (!perception.changes.empty()) CompareChecks(id);
    }
  }

 private:
  const Oracle& oracle() const { return *simulation().oracle(); }
  const PathJudge& believed() const { return oracle().believed(); }

  bool LostChangeTouches(nav::AgentId id, const nav::Perception& perception) const {
    const auto& [path, progress] = roster().journeys()[id];
    bool touches = false;
    for (const nav::CellChange& change : perception.changes) {
      if (std::ranges::binary_search(perception.told, change.cell, {}, &nav::CellChange::cell))
        continue;
      const Rect area = map().grid().Area({change.cell, change.cell});
      path->ForEachLeg(progress, kInfinity, [&](const nav::Leg& leg, double /*begin*/) {
        touches = touches || GapBetween(leg.from.xy(), leg.to.xy(), area) <=
                                 map().profile(path->profile()).footprint();
        return !touches;
      });
    }
    return touches;
  }

  void CompareChecks(nav::AgentId id) {
    const auto& [path, progress] = roster().journeys()[id];
    if (!path) return;
    const bool invalid =
        CheckRemainder(believed_map(), *path, progress, sweeper_).hazard.has_value();
    if (invalid == believed().hazard(id).has_value()) return;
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
