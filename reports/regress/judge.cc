#include "reports/regress/judge.h"

#include <algorithm>
#include <format>
#include <span>
#include <utility>

#include "reports/format/shell.h"
#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/regress/changes.h"
#include "reports/regress/matching.h"

namespace foothold::reports::regress {
namespace {

std::optional<Change> ChangeIf(bool holds, const char* words) {
  return holds ? std::optional(Change{.words = words}) : std::nullopt;
}

// A scenario's own limit on a count of work, such as a `max` on "metrics.expansions".
bool IsWorkExpectation(const UnmetExpectation& unmet) {
  const std::optional<Metric> metric = Metric::Find(unmet.value.substr(unmet.value.rfind('.') + 1));
  return unmet.code == kAboveMax && metric && IsWork(*metric);
}

std::span<const UnmetExpectation> UnmetOf(const RunRecord& record) {
  if (record.item == nullptr || record.role == RunRecord::Role::kShadow) return {};
  return record.item->unmet;
}

bool OfOneBuild(const ResultSet& a, const ResultSet& b) {
  if (!a.source_digest.empty() && !b.source_digest.empty())
    return a.source_digest == b.source_digest;
  return a.commit == b.commit && !a.commit.empty() && a.commit != "unknown" &&
         !a.commit.ends_with("-dirty");
}

// An edit may define a metric for the first time, as when a level gets its first climber.
void ReportSkippedMetrics(const Matching& matching, Verdict& verdict) {
  std::vector<std::string> skipped;
  for (const Metric metric : AllMetrics()) {
    const auto has_it = [&](const RunPair& pair) {
      return pair.now->metrics->Get(metric) && !matching.IsEdited(*pair.now);
    };
    if (std::ranges::count(matching.metrics, metric) == 0 &&
        std::ranges::any_of(matching.pairs, has_it))
      skipped.emplace_back(metric.info().name);
  }
  if (skipped.empty()) return;
  const bool same_build = OfOneBuild(*matching.baseline, matching.current);
  verdict.summary += ", " + Counted(skipped.size(), "metric") + " not compared";
  verdict.findings.push_back(
      {.answer = same_build ? Answer::kIncomplete : Answer::kPassed,
       .subject = ListInWords(skipped),
       .detail = std::format("not compared: blank in every run of the baseline, {}",
                             same_build ? "though the same build made it" : "which may be older"),
       .is_warning = !same_build,
       .code = "baseline.lacks_metric"});
}

// An older release gave a team's library a soak and comparisons that nobody had asked for.
bool WasOnlyADefault(const RunRecord& before, const Matching& matching) {
  const Night* const night = matching.current.night;
  const Night* const old = matching.baseline->night;
  return night != nullptr && old != nullptr && !night->own_library && old->own_library &&
         before.part != Part::kLibrary &&
         std::ranges::count(night->cases, before.part, &Case::part) == 0;
}

// Returns the number of runs that only the baseline has, and that the results should have too.
size_t ReportDroppedRuns(const Matching& matching, Verdict& verdict) {
  if (matching.baseline == nullptr) return 0;
  SubjectTally dropped;
  size_t defaults = 0;
  for (const RunRecord& before : matching.baseline->records) {
    if (before.role != RunRecord::Role::kRun) continue;
    const bool lacking = !matching.now.Plans(before);
    if (lacking && WasOnlyADefault(before, matching)) {
      ++defaults;
    } else {
      dropped.Add(before, ChangeIf(lacking, "only the baseline has this run"));
    }
  }
  dropped.Report(Answer::kIncomplete, "run.dropped", matching, verdict);
  if (defaults != 0) {
    verdict.findings.push_back(
        {.answer = Answer::kPassed,
         .subject = "the baseline's soak and comparisons",
         .detail = Counted(defaults, "run") + " left out, since this library has none by default",
         .is_warning = true,
         .code = "run.not_asked_for"});
  }
  return dropped.count();
}

Verdict CompletenessVerdict(const Matching& matching, const Result<ResultSet>& baseline) {
  Verdict verdict = {"completeness", "Completeness"};
  if (!baseline.ok()) {
    verdict.findings.push_back({.answer = Answer::kIncomplete,
                                .subject = "the baseline",
                                .detail = baseline.error().ToString(),
                                .code = "baseline.missing"});
  }
  SubjectTally missing;
  SubjectTally unmatched;
  size_t planned = 0;
  for (const RunRecord& now : matching.current.records) {
    if (now.role == RunRecord::Role::kShadow) continue;
    ++planned;
    const bool lacks_seeds =
        now.item != nullptr &&
        std::ranges::count(now.item->other_seeds, RunStatus::kMissing, &RunResult::status) != 0;
    missing.Add(now, ChangeIf(matching.now.Find(now) == nullptr || lacks_seeds,
                              "planned, but there is no result"));
    if (baseline.ok() && now.role == RunRecord::Role::kRun)
      unmatched.Add(now,
                    ChangeIf(matching.before.Find(now) == nullptr, "the baseline has no such run"));
  }
  missing.Report(Answer::kIncomplete, "run.missing", matching, verdict);
  const size_t all = planned + ReportDroppedRuns(matching, verdict);
  unmatched.Report(Answer::kIncomplete, "run.new", matching, verdict);
  verdict.summary = std::format("{} of {} in hand", planned - missing.count(), Counted(all, "run"));
  if (!baseline.ok()) verdict.summary += ", and no baseline";
  if (unmatched.count() != 0)
    verdict.summary += std::format(", {} without a baseline", unmatched.count());
  ReportSkippedMetrics(matching, verdict);
  return Concluded(std::move(verdict));
}

// Nothing if the run is sound, or only over its own limits on work.
std::optional<Finding> FindingOfBrokenRun(const RunRecord& now, const Matching& matching) {
  const RunResult& run = *now.run;
  if (run.status == RunStatus::kOk) return std::nullopt;
  std::vector<std::string> reasons = run.failures;
  std::string code = now.item != nullptr && !now.item->error_code.empty()
                         ? now.item->error_code
                         : std::format("run.{}", StatusName(run.status));
  if (!UnmetOf(now).empty()) {
    reasons.clear();
    for (const UnmetExpectation& unmet : UnmetOf(now)) {
      if (IsWorkExpectation(unmet)) continue;
      if (reasons.empty()) code = unmet.code;
      reasons.push_back(unmet.message);
    }
    if (reasons.empty()) return std::nullopt;
  }
  const RunRecord* const before = matching.before.Find(now);
  const bool known = before != nullptr && before->run->status == run.status;
  return Finding{
      .subject = now.subject + (now.instance.empty() ? "" : ", ") + now.instance,
      .detail = std::format("{}{}{}{}", StatusName(run.status), known ? ", as in the baseline" : "",
                            reasons.empty() ? "" : ": ", Join(reasons, "; ")),
      .command = now.item != nullptr ? now.item->command : now.command,
      .code = code,
      .edits = matching.ChangesOf(now.scenario).edits};
}

// A scenario is written for its own seed, and need not even load on another.
void NoteBrokenSeeds(const RunRecord& now, Verdict& verdict) {
  for (const RunRecord& seed : WithOtherSeeds(now)) {
    const RunResult& run = *seed.run;
    if (seed.run == now.run || HasMetrics(run.status) || run.status == RunStatus::kMissing)
      continue;
    verdict.findings.push_back(
        {.answer = Answer::kPassed,
         .subject = seed.subject + ", " + seed.instance,
         .detail = std::format("{}, and is left out of the estimate of noise: {}",
                               StatusName(run.status), Join(run.failures, "; ")),
         .command = seed.command,
         .is_warning = true,
         .code = "run.other_seed_failed"});
    return;
  }
}

Verdict InvariantsVerdict(const Matching& matching) {
  Verdict verdict = {"invariants", "Invariants"};
  size_t runs = 0;
  size_t broken = 0;
  for (const RunRecord& now : matching.current.records) {
    if (now.role == RunRecord::Role::kShadow || matching.now.Find(now) == nullptr) continue;
    ++runs;
    NoteBrokenSeeds(now, verdict);
    std::optional<Finding> finding = FindingOfBrokenRun(now, matching);
    if (!finding) continue;
    ++broken;
    verdict.findings.push_back(*std::move(finding));
  }
  if (runs == 0) verdict.answer = Answer::kIncomplete;
  verdict.summary = std::format("{} of {} broke an invariant or an expectation, crashed or hung",
                                broken, Counted(runs, "run"));
  return Concluded(std::move(verdict));
}

Verdict WorkVerdict(const Matching& matching, double budget) {
  Verdict verdict = {"work", "Work"};
  for (const RunRecord& now : matching.current.records) {
    for (const UnmetExpectation& unmet : UnmetOf(now)) {
      if (!IsWorkExpectation(unmet)) continue;
      verdict.findings.push_back({.subject = now.subject,
                                  .detail = unmet.message,
                                  .command = now.item->command,
                                  .code = unmet.code,
                                  .edits = matching.ChangesOf(now.scenario).edits});
    }
  }
  if (!matching.CanCompareCounts(verdict)) return Concluded(std::move(verdict));
  SubjectTally risen;
  SubjectTally noted;
  size_t runs = 0;
  size_t edited = 0;
  for (const auto& [before, now] : matching.pairs) {
    if (now->role == RunRecord::Role::kRun) ++(matching.IsEdited(*now) ? edited : runs);
    if (!HasMetrics(before->run->status)) continue;
    std::optional<Change> rise =
        matching.IsEdited(*now) ? std::nullopt : WorkRise(*before, *now, matching.metrics, budget);
    noted.Add(*now, rise ? std::nullopt : WorkChange(*before, *now, matching.metrics));
    risen.Add(*now, std::move(rise));
  }
  risen.Report(Answer::kFailed, "work.over_budget", matching, verdict);
  verdict.summary = std::format("{} over budget (the baseline's counts plus {}%), in {}",
                                Counted(verdict.findings.size(), "subject"),
                                ShortNumber(100 * budget), Counted(runs, "run"));
  if (edited != 0) verdict.summary += "; only noted in " + Counted(edited, "edited run");
  noted.Report(Answer::kPassed, "work.changed", matching, verdict);
  return Concluded(std::move(verdict));
}

// No seed reached the situation, so the first range of seeds is enough to show it.
std::string SoakCommandOf(const Night& night) {
  const auto first =
      std::ranges::find_if(night.cases, [](const Case& item) { return IsSoak(item.part); });
  return std::format("foothold soak --seed {} --seeds {}", ShellWord(first->name),
                     std::ranges::count(night.cases, first->part, &Case::part));
}

Verdict SituationsVerdict(const Night& night) {
  Verdict verdict = {"situations", "Rare situations"};
  size_t planned = 0;
  size_t soaked = 0;
  for (const Case& item : night.cases) {
    if (!IsSoak(item.part)) continue;
    ++planned;
    soaked += item.run.status == RunStatus::kMissing ? 0 : 1;
  }
  if (planned == 0)
    return {verdict.id, verdict.title, Answer::kNotMeasured, "no soak was asked for"};
  for (const auto& [name, seeds] : night.situations) {
    if (seeds != 0 || soaked == 0) continue;
    verdict.findings.push_back({.answer = soaked == planned ? Answer::kFailed : Answer::kIncomplete,
                                .subject = name,
                                .detail = "no seed reached it",
                                .command = SoakCommandOf(night),
                                .code = "situation.not_reached"});
  }
  if (soaked == 0) verdict.answer = Answer::kIncomplete;
  verdict.summary = soaked == 0 ? "the soak did not run"
                                : std::format("{} of {} reached, in {}",
                                              night.situations.size() - verdict.findings.size(),
                                              night.situations.size(), Counted(soaked, "seed"));
  return Concluded(std::move(verdict));
}

Verdict ChecksVerdict(const Night* baseline, const Night& night) {
  Verdict verdict = {"checks", "Other checks"};
  for (const Check& check : night.checks) {
    verdict.findings.push_back({check.answer, check.name, check.detail, check.command, check.log});
    verdict.findings.back().code = std::format("check.{}", AnswerName(check.answer));
  }
  for (const Check& check : baseline ? std::span(baseline->checks) : std::span<const Check>()) {
    if (std::ranges::find(night.checks, check.name, &Check::name) != night.checks.end()) continue;
    verdict.findings.push_back(
        {Answer::kIncomplete, check.name, "only the baseline ran it", check.command});
    verdict.findings.back().code = "check.dropped";
  }
  if (verdict.findings.empty())
    return {verdict.id, verdict.title, Answer::kNotMeasured,
            "none was asked for; see ./dev nightly"};
  verdict.summary = std::format(
      "{} of {} passed", std::ranges::count(verdict.findings, Answer::kPassed, &Finding::answer),
      verdict.findings.size());
  return Concluded(std::move(verdict));
}

}  // namespace

Judgement Judge(const Result<ResultSet>& baseline, const ResultSet& current,
                const Tolerances& tolerances) {
  const Matching matching(baseline.ok() ? &*baseline : nullptr, current);
  Judgement judgement = {
      current.title,
      baseline.ok() ? baseline->title : "",
      {CompletenessVerdict(matching, baseline), InvariantsVerdict(matching),
       BehaviourVerdict(matching, tolerances.trips), WorkVerdict(matching, tolerances.work),
       TimeVerdict(matching, tolerances.time)}};
  judgement.of_sweep = current.is_sweep;
  judgement.edited =
      std::ranges::any_of(matching.changes, [](const auto& entry) { return entry.second.edited; });
  if (current.night == nullptr) return judgement;
  judgement.verdicts.push_back(SituationsVerdict(*current.night));
  judgement.verdicts.push_back(
      ChecksVerdict(baseline.ok() ? baseline->night : nullptr, *current.night));
  return judgement;
}

}  // namespace foothold::reports::regress
