// Counts the searches independently, and checks the counts against the budgets.
#include <format>
#include <map>
#include <optional>
#include <vector>

#include "sim/audit/inspector.h"

namespace foothold::sim {
namespace {

class SearchInspector final : public Inspector {
 public:
  explicit SearchInspector(AuditedRun& run) : Inspector(run), requesters_(roster().size()) {}

  void OnResponded() override {
    for (nav::AgentId id = 0; id < roster().size(); ++id)
      requesters_[id].in_danger = scheduler().waiting(id) && scheduler().StatusOf(id).danger;
  }

  void OnBegun(const nav::Job& job) override {
    const nav::AgentId id = job.query.agent;
    in_flight_[job.stamp.request] = busy_at_ = now();
    Limit(std::ssize(in_flight_), budget().workers(), "searches in flight");
    Limit(++starts_, budget().starts_per_tick(), "searches begun");
    Requester& requester = requesters_[id];
    const bool early =
        requester.begun_at && now() - *requester.begun_at < budget().cooldown_ticks();
    NoteIf(early, "search.cooldown_skipped");
    // A chaser finds out only during planning that it is in danger.
    if (early && !requester.in_danger && roster()[id].intent != nav::Intent::kChase)
      Fail(Invariant::kBudgetsHold, id, "began a search within its cooldown");
    requester.begun_at = now();
  }

  void OnFinished(const nav::Job& job, nav::JobOutcome outcome, int64_t expansions) override {
    const auto begun = in_flight_.find(job.stamp.request);
    if (begun == in_flight_.end())
      return Fail(Invariant::kPermitsBalance, job.query.agent, "has a result without a search");
    if (now() - begun->second < budget().min_latency_ticks())
      Fail(Invariant::kBudgetsHold, job.query.agent, "has a result before its latency has passed");
    if (job.cap > 0) Limit(expansions, job.cap, "expansions in one search");
    NoteIf(begun != in_flight_.begin(), "search.overtaken");
    NoteIf(outcome == nav::JobOutcome::kCancelled, "search.cancelled");
    NoteIf(outcome == nav::JobOutcome::kOutOfBudget, "search.out_of_budget");
    NoteIf(outcome == nav::JobOutcome::kNoPath, "search.no_path");
    in_flight_.erase(begun);
    finished_expansions_ += expansions;

    const nav::Agent& agent = roster()[job.query.agent];
    found_ = outcome == nav::JobOutcome::kFound;
    const bool old_goal = job.stamp.goal_generation != agent.goal_generation;
    const bool old_profile = job.stamp.profile_version != agent.profile_version;
    stale_ = old_goal || old_profile || job.stamp.request != agent.searches.latest_request;
    NoteIf(found_ && old_goal, "search.stale_goal");
    NoteIf(found_ && old_profile, "search.stale_profile");
  }

  void OnDelivered(const nav::Job& job, nav::DeliveryResult delivery) override {
    const bool used = delivery == nav::DeliveryResult::kUsed;
    if (stale_ && used) Fail(Invariant::kNothingStale, job.query.agent, "used a stale result");
    if (!found_ || stale_) return;
    NoteIf(used && job.kind == nav::Job::Kind::kRepair, "search.repaired");
    if (job.stamp.map_version == believed_map().version()) return;
    NoteIf(used, "search.old_map_applied");
    NoteIf(delivery == nav::DeliveryResult::kRefused, "search.old_map_refused");
  }

  void AfterTick() override {
    const int64_t expansions = scheduler().counts().expansions;
    const int64_t local = simulation().navigator().traffic_counts().expansions;
    Limit(expansions - expansions_, budget().expansions_per_tick(), "expansions");
    Limit(local - local_expansions_, budget().local_expansions_per_tick(), "local expansions");
    expansions_ = expansions;
    local_expansions_ = local;
    starts_ = 0;
    CheckPermits();
  }

  bool satisfied() const override { return in_flight_.empty() || busy_at_ == now(); }

 private:
  struct Requester {
    std::optional<Tick> begun_at;
    bool in_danger = false;
  };

  const v1::Navigation& budget() const { return spec().navigation(); }

  void Limit(int64_t count, int64_t most, std::string_view what) {
    if (count > most)
      Fail(Invariant::kBudgetsHold, std::format("{} {}, where {} are allowed", count, what, most));
  }

  void CheckPermits() {
    if (scheduler().permits() != std::ssize(in_flight_) ||
        scheduler().snapshots() > scheduler().permits()) {
      Fail(Invariant::kPermitsBalance,
           std::format("{} permits and {} snapshots are held for {} searches",
                       scheduler().permits(), scheduler().snapshots(), in_flight_.size()));
    }
    if (in_flight_.empty() && finished_expansions_ != expansions_) {
      Fail(Invariant::kPermitsBalance, std::format("{} expansions were made, and {} charged",
                                                   finished_expansions_, expansions_));
    }
    for (nav::AgentId id = 0; id < roster().size(); ++id) {
      if (roster()[id].travelling() && !roster()[id].path.failure()) busy_at_ = now();
    }
    // A cancelled search runs on for a while.
    constexpr int64_t kMostExpansionsAfterCancel = 256;
    const Tick grace =
        2 + budget().min_latency_ticks() + budget().latency_jitter_ticks() +
        kMostExpansionsAfterCancel * budget().workers() / budget().expansions_per_tick();
    if (!in_flight_.empty() && now() - busy_at_ > grace)
      Fail(Invariant::kPermitsBalance, "a permit is held long after anyone wanted a path");
  }

  std::vector<Requester> requesters_;   // By agent.
  std::map<uint64_t, Tick> in_flight_;  // When each request was begun.
  int64_t starts_ = 0;                  // On this tick.
  int64_t expansions_ = 0;              // As the scheduler had counted them a tick ago.
  int64_t local_expansions_ = 0;
  int64_t finished_expansions_ = 0;
  Tick busy_at_ = 0;    // The last tick on which an agent might have wanted a path.
  bool found_ = false;  // Of the result that is being delivered.
  bool stale_ = false;
};

}  // namespace

std::unique_ptr<Inspector> InspectSearches(AuditedRun& run) {
  return std::make_unique<SearchInspector>(run);
}

}  // namespace foothold::sim
