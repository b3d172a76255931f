#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "reports/format/metric_display.h"
#include "reports/format/transformed.h"
#include "reports/model/metric_listing.h"
#include "reports/study/analysis/analysis.h"
#include "reports/study/analysis/ranking.h"
#include "reports/study/analysis/values.h"

namespace foothold::reports {
namespace {

// One combination of tuned levels.
struct Candidate {
  Levels levels;
  std::vector<const ComparisonRuns*> runs;  // [setting]: its tuning runs, or null if excluded.
};

std::vector<Candidate> CandidatesOf(const StudyRuns& study) {
  std::map<SettingKey, size_t> settings;
  for (const Condition& condition : study.conditions)
    settings.emplace(KeyOf(study, condition), settings.size());
  std::map<Levels, std::vector<const ComparisonRuns*>> by_levels;
  for (const Condition& condition : study.conditions) {
    Levels tuned = condition.levels;
    for (size_t factor = 0; factor < tuned.size(); ++factor) {
      if (!study.factors[factor].tuned) tuned[factor] = 0;
    }
    std::vector<const ComparisonRuns*>& runs = by_levels[tuned];
    runs.resize(settings.size());
    runs[settings[KeyOf(study, condition)]] = &condition.tuning;
  }
  return Transformed(by_levels,
                     [](const auto& entry) { return Candidate{entry.first, entry.second}; });
}

// Narrows down the candidates for one strategy.
class CandidateFilter {
 public:
  CandidateFilter(std::span<const Candidate> candidates, size_t strategy, size_t seeds)
      : strategy_(strategy), seeds_(seeds) {
    for (const Candidate& candidate : candidates) left_.push_back(&candidate);
  }

  // A setting that lacks the chosen levels would drop out of the results.
  void DropExcluded() {
    const auto gaps = [](const Candidate* candidate) {
      return static_cast<double>(std::ranges::count(candidate->runs, nullptr));
    };
    KeepLeast(Transformed(left_, gaps), "the others are excluded in more conditions");
  }

  // Drops those that were not run, and with `by_failures` all but those that failed least often.
  void DropFailing(bool by_failures) {
    std::vector<double> shares;
    for (const Candidate* candidate : left_) {
      double failed = 0;
      double run = 0;
      for (const ComparisonRuns* runs : candidate->runs) {
        for (size_t seed = 0; runs != nullptr && seed < seeds_; ++seed) {
          const RunStatus status = runs->closed_loop[strategy_][seed].status;
          failed += by_failures && HasFailed(status) ? 1 : 0;
          run += status == RunStatus::kMissing ? 0 : 1;
        }
      }
      shares.push_back(run > 0 ? failed / run : kInfinity);
    }
    any_run_ = std::ranges::min(shares) < kInfinity;
    KeepLeast(shares, "the others failed more often, or were not run");
  }

  void KeepBestOn(Metric metric, bool breaks_tie) {
    if (left_.size() == 1) return;
    KeepLeast(BadnessOf(metric),
              (breaks_tie ? "a tie, broken by " : "best on ") + MetricDisplay(metric).Label());
  }

  const Levels& winner() const { return left_.front()->levels; }
  std::string Reason() const {
    if (!any_run_) return "not tuned: no tuning run has a result";
    return left_.size() == 1 ? reason_ : "a tie: the first is taken";
  }

 private:
  // [candidate]
  std::vector<double> BadnessOf(Metric metric) const {
    const Quantity quantity = QuantityOf(metric);
    std::vector<Grid> grids;
    for (const Candidate* candidate : left_) {
      Grid& grid = grids.emplace_back();
      for (const ComparisonRuns* runs : candidate->runs)
        grid.push_back(SampleOf(runs, strategy_, seeds_, quantity));
    }
    KeepSharedSettings(grids);
    return Transformed(
        grids, [&](const Grid& grid) { return Badness(metric, MeanOf(Pool(grid).by_seed)); });
  }

  void KeepLeast(std::span<const double> scores, const std::string& reason) {
    const double least = std::ranges::min(scores);
    if (least == kInfinity) return;
    std::vector<const Candidate*> kept;
    for (size_t i = 0; i < left_.size(); ++i) {
      if (scores[i] < kInfinity && EqualButForRounding(scores[i], least)) kept.push_back(left_[i]);
    }
    if (kept.size() < left_.size()) reason_ = reason;
    left_ = std::move(kept);
  }

  size_t strategy_;
  size_t seeds_;
  std::vector<const Candidate*> left_;
  bool any_run_ = false;
  std::string reason_ = "the only level";
};

}  // namespace

Tuning Tune(const StudyRuns& study, Metric primary) {
  const Condition& first = study.conditions.front();
  Tuning tuning{std::vector(first.runs.strategies.size(), Levels(study.factors.size()))};
  if (std::ranges::none_of(study.factors, &Factor::tuned)) return tuning;
  const std::vector<Candidate> candidates = CandidatesOf(study);
  constexpr auto kTieBreakers =
      std::to_array<Metric>({"score", "trips", "collisions", "missed", "false_alarms",
                             "revalidations", "expansions", "checks"});
  for (size_t strategy = 0; strategy < tuning.chosen.size(); ++strategy) {
    CandidateFilter filter(candidates, strategy, first.tuning.seeds.size());
    filter.DropExcluded();
    filter.DropFailing(RanksByFailuresFirst(primary));
    filter.KeepBestOn(primary, /*breaks_tie=*/false);
    for (const Metric metric : kTieBreakers) filter.KeepBestOn(metric, /*breaks_tie=*/true);
    tuning.chosen[strategy] = filter.winner();
    tuning.reasons.push_back(filter.Reason());
  }
  return tuning;
}

}  // namespace foothold::reports
