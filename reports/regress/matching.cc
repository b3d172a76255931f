#include "reports/regress/matching.h"

#include <algorithm>
#include <format>
#include <utility>

#include "reports/format/text.h"
#include "reports/model/metric_listing.h"

namespace foothold::reports::regress {

RunIndex::RunIndex(const ResultSet* result_set) {
  if (result_set == nullptr) return;
  for (const RunRecord& record : result_set->records) records_.emplace(record.key, &record);
}

const RunRecord* RunIndex::Find(const RunRecord& other) const {
  const auto found = records_.find(other.key);
  const bool held = found != records_.end() && found->second->run->status != RunStatus::kMissing;
  return held ? found->second : nullptr;
}

Matching::Matching(const ResultSet* baseline, const ResultSet& current)
    : baseline(baseline), current(current), before(baseline), now(&current) {
  if (baseline == nullptr) return;
  for (const RunRecord& record : current.records) {
    const RunRecord* const old = before.Find(record);
    if (old != nullptr && record.role != RunRecord::Role::kFreshRun &&
        HasMetrics(record.run->status))
      pairs.push_back({old, &record});
  }
  // A metric that the baseline has nowhere may be one that its release did not measure.
  for (const Metric metric : AllMetrics()) {
    const auto has_it = [&](const RunRecord& old) { return old.metrics->Get(metric).has_value(); };
    if (std::ranges::any_of(baseline->records, has_it)) metrics.push_back(metric);
  }
  for (const auto& [key, scenario] : current.scenarios) {
    const auto old = baseline->scenarios.find(key);
    if (old != baseline->scenarios.end()) changes[key] = FindInputChanges(old->second, scenario);
  }
}

const InputChanges& Matching::ChangesOf(uint64_t scenario) const {
  static const InputChanges kNone;
  const auto found = changes.find(scenario);
  return found != changes.end() ? found->second : kNone;
}

bool Matching::CanCompareCounts(Verdict& verdict) const {
  if (baseline == nullptr || pairs.empty()) {
    verdict.answer = Answer::kIncomplete;
    verdict.summary = baseline == nullptr ? "there is no baseline" : "no finished run to compare";
  } else if (baseline->platform != current.platform) {
    verdict.answer = Answer::kNotComparable;
    verdict.summary =
        std::format("run on {}, but the baseline on {}", current.platform, baseline->platform);
  }
  return verdict.answer == Answer::kPassed;
}

void SubjectTally::Add(const RunRecord& record, std::optional<Change> change) {
  const auto [place, fresh] = places_.emplace(record.subject, subjects_.size());
  if (fresh) subjects_.emplace_back();
  Subject& subject = subjects_[place->second];
  ++subject.runs;
  if (!change) return;
  count_ += record.role == RunRecord::Role::kShadow ? 0 : 1;
  if (subject.hits++ != 0 && change->size <= subject.change.size) return;
  subject.example = &record;
  subject.change = std::move(*change);
}

void SubjectTally::Report(Answer answer, const char* code, const Matching& matching,
                          Verdict& verdict) const {
  for (const auto& [runs, hits, example, change] : subjects_) {
    if (hits == 0) continue;
    std::vector<std::string> sentences;
    if (!example->instance.empty())
      sentences.push_back(std::format("{} of {}", hits, Counted(runs, "run")));
    if (!change.words.empty()) sentences.push_back(change.words);
    verdict.findings.push_back({.answer = answer,
                                .subject = example->subject,
                                .detail = Join(sentences, "; "),
                                .command = example->command,
                                .code = code,
                                .edits = matching.ChangesOf(example->scenario).edits,
                                .instance = example->instance,
                                .values = change.values});
  }
}

}  // namespace foothold::reports::regress
