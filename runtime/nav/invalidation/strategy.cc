#include "foothold/nav/strategy.h"

#include <algorithm>
#include <utility>

#include "foothold/core/check.h"
#include "runtime/core/sorting.h"

namespace foothold::nav {
namespace {

// A count that has wrapped round below zero must not earn a refund.
int64_t AsCount(size_t count) { return static_cast<int64_t>(std::min<size_t>(count, UINT32_MAX)); }

}  // namespace

Decision Flags::DecisionFor(AgentId agent) const {
  const auto found = std::ranges::lower_bound(decisions, agent, {}, &AgentDecision::agent);
  return found != decisions.end() && found->agent == agent ? found->decision : Decision::kFlag;
}

const Flags& Strategy::Detect(const Observation& observation) {
  flags_.suspect.clear();
  flags_.improvable.clear();
  flags_.decisions.clear();
  Judge(observation);
  if (!flags_.decisions.empty()) MergeDecisions(observation);
  for (std::vector<AgentId>* agents : {&flags_.suspect, &flags_.improvable}) {
    SortAndDeduplicate(*agents);
    for (const AgentId agent : *agents) {
      FOOTHOLD_CHECK(agent < observation.journeys.size() && observation.journeys[agent].path,
                     "a strategy flags only agents that have a path");
    }
  }
  work_.peak_metadata_bytes =
      std::max(work_.peak_metadata_bytes, static_cast<int64_t>(MetadataBytes()));
  return flags_;
}

void Strategy::MergeDecisions(const Observation& observation) {
  std::vector<AgentDecision>& decisions = flags_.decisions;
  std::ranges::reverse(decisions);
  std::ranges::stable_sort(decisions, {}, &AgentDecision::agent);
  decisions.erase(std::ranges::unique(decisions, {}, &AgentDecision::agent).begin(),
                  decisions.end());
  for (const auto& [agent, decision] : decisions) {
    FOOTHOLD_CHECK(agent < observation.journeys.size() && observation.journeys[agent].path,
                   "a strategy decides only for agents that have a path");
    FOOTHOLD_CHECK(decision <= Decision::kDefer, "Decide() is given a valid Decision");
    flags_.suspect.push_back(agent);
  }
  std::erase_if(flags_.suspect,
                [&](AgentId agent) { return flags_.DecisionFor(agent) == Decision::kDefer; });
}

void Strategy::Persist(Archive& archive, std::span<const Journey> journeys) {
  for (AgentId agent = 0; archive.restoring() && archive.ok() && agent < journeys.size(); ++agent) {
    if (journeys[agent].path) OnApplied(agent, *journeys[agent].path);
  }
  archive.Field("index_updates", work_.index_updates).Field("checks", work_.checks);
  archive.Field("peak_metadata_bytes", work_.peak_metadata_bytes);
  archive.Field("operations", work_.operations);
  archive.Field("declared_checks", declared_checks_);

  // A plugin may keep a hash or a generator's state in any of its integers.
  struct {
    Strategy& strategy;
    void Persist(Archive& own) { strategy.PersistOwn(own); }
  } own = {*this};
  archive.Unbounded("own", own);
}

void Strategy::CountChecks(size_t count) {
  work_.checks += AsCount(count);
  declared_checks_ += AsCount(count);
}

void Strategy::CountIndexUpdates(size_t count) {
  work_.index_updates += AsCount(count);
  Count(Operation::kIndexUpdate, count);
}

void Strategy::Count(Operation operation, size_t count) {
  FOOTHOLD_CHECK(static_cast<size_t>(operation) < kOperations,
                 "Count() is given a valid Operation");
  work_.operations.Add(operation, AsCount(count));
}

void Strategy::ChargeChecks(size_t count) {
  work_.checks += AsCount(count);
  Count(Operation::kCheck, count);
}

void Strategy::Settle(const OperationCounts& swept) {
  const int64_t beyond = std::exchange(declared_checks_, 0) - swept[Operation::kSweptCell];
  work_.operations += swept;
  work_.operations.Add(Operation::kCheck, std::max<int64_t>(0, beyond));
  work_.checks += std::max<int64_t>(0, -beyond);
}

void StatelessStrategy::FlagAll(const Observation& observation) {
  for (AgentId agent = 0; agent < observation.journeys.size(); ++agent) {
    if (!observation.journeys[agent].path) continue;
    CountChecks(1);
    Flag(agent);
  }
}

}  // namespace foothold::nav
