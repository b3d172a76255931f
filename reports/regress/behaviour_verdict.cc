#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/regress/judge.h"
#include "reports/regress/outcomes.h"

namespace foothold::reports::regress {
namespace {

// All the seeds of one subject of an edited scenario.
struct EditedSubject {
  std::vector<RunRecord> before;
  std::vector<RunRecord> now;

  SeedRuns runs() const {
    SeedRuns runs = {Transformed(before, &RunRecord::run), Transformed(now, &RunRecord::run)};
    if (before.front().item != nullptr) runs.details_before = before.front().item->details;
    if (now.front().item != nullptr) runs.details_now = now.front().item->details;
    return runs;
  }
};

// By the scenario's key, and then by the subject's name.
using EditedScenarios = std::map<uint64_t, std::map<std::string, EditedSubject>>;

EditedScenarios GroupEditedRuns(const Matching& matching) {
  EditedScenarios scenarios;
  for (const auto& [before, now] : matching.pairs) {
    if (!matching.IsEdited(*now) || now->role != RunRecord::Role::kRun ||
        !HasMetrics(before->run->status))
      continue;
    EditedSubject& subject = scenarios[now->scenario][now->subject];
    for (RunRecord& seed : WithOtherSeeds(*before)) subject.before.push_back(std::move(seed));
    for (RunRecord& seed : WithOtherSeeds(*now)) subject.now.push_back(std::move(seed));
  }
  return scenarios;
}

// A subject that an edit left alone cannot raise a false alarm, so it costs the others no power.
size_t SubjectsWithOtherOutcomes(const EditedScenarios& scenarios) {
  const auto same = [](const RunRecord& a, const RunRecord& b) {
    return std::ranges::all_of(
        std::to_array<Metric>({"arrived", "collisions", "mean_ticks_to_arrive"}),
        [&](Metric metric) { return a.metrics->Get(metric) == b.metrics->Get(metric); });
  };
  size_t count = 0;
  for (const auto& [key, subjects] : scenarios) {
    for (const auto& [name, subject] : subjects)
      count += std::ranges::equal(subject.before, subject.now, same) ? 0 : 1;
  }
  return std::max<size_t>(count, 1);
}

Finding FindingOfEditedSubject(const EditedSubject& subject, const OutcomeTest& test,
                               const Matching& matching) {
  const SeedRuns runs = subject.runs();
  const std::vector<Worsening> worse = FindWorsenings(runs, test);
  const bool unknown = std::ranges::count(worse, kOutcomeUnknown, &Worsening::code) != 0;
  const bool failed = !worse.empty() && worse.front().clear;
  const size_t example = worse.empty() ? 0 : worse.front().example;
  const RunRecord& now = subject.now[example];
  const Change change =
      BehaviourChange(subject.before[example], now, matching.metrics, matching.CanCompareHashes())
          .value_or(Change());
  std::vector<std::string> clauses;
  if (!failed && !unknown)
    clauses.emplace_back(worse.empty() ? "no outcome is worse" : "nothing is clearly worse");
  for (const Worsening& worsening : worse) {
    const bool tested = worsening.code != kOutcomeUnknown;
    clauses.push_back(worsening.words + (tested && !worsening.clear ? ", which may be noise" : ""));
  }
  if (!change.words.empty()) clauses.push_back(change.words);
  const size_t seeds = SeedsCompared(runs);
  return {.answer = failed    ? Answer::kFailed
                    : unknown ? Answer::kNotComparable
                              : Answer::kPassed,
          .subject = now.subject,
          .detail = (seeds > 1 ? std::format("over {} seeds, ", seeds) : "") + Join(clauses, "; "),
          .command = now.command,
          .is_warning = !failed && !unknown,
          .code = failed          ? worse.front().code
                  : unknown       ? kOutcomeUnknown
                  : worse.empty() ? "inputs.edited"
                                  : "outcome.unclear",
          .edits = matching.ChangesOf(now.scenario).edits,
          .instance = now.instance,
          .values = change.values};
}

// A comparison has a subject for each strategy. Those with nothing worse share one note.
void ReportEditedScenario(uint64_t key, const std::map<std::string, EditedSubject>& subjects,
                          const OutcomeTest& test, const Matching& matching, Verdict& verdict) {
  std::vector<Finding> findings = Transformed(subjects, [&](const auto& entry) {
    return FindingOfEditedSubject(entry.second, test, matching);
  });
  if (subjects.size() > 1) {
    std::erase_if(findings, [](const Finding& f) { return f.code == "inputs.edited"; });
  }
  if (findings.empty()) {
    findings.push_back({.answer = Answer::kPassed,
                        .subject = matching.current.scenarios.at(key).name,
                        .detail = "no outcome is worse with any strategy",
                        .is_warning = true,
                        .code = "inputs.edited",
                        .edits = matching.ChangesOf(key).edits});
  }
  verdict.findings.insert(verdict.findings.end(), findings.begin(), findings.end());
}

OutcomeTest TestOfScenario(uint64_t key, const Matching& matching, double trip_tolerance,
                           size_t subjects) {
  const InputChanges& changes = matching.ChangesOf(key);
  const auto is_whole_agent = [](const Edit& edit) {
    return edit.field.starts_with("agents[") && edit.field.find(']') + 1 == edit.field.size();
  };
  return {.trip_tolerance = trip_tolerance,
          .tick_length_ratio = changes.tick_length_ratio,
          .subjects = subjects,
          .other_named_agents = std::ranges::any_of(changes.edits, is_whole_agent),
          .older_baseline = !matching.baseline->scenarios.at(key).inputs};
}

std::optional<Change> ChangeOfUneditedRun(const RunPair& pair, const Matching& matching) {
  const auto& [before, now] = pair;
  std::optional<Change> change =
      HasMetrics(before->run->status)
          ? BehaviourChange(*before, *now, matching.metrics, matching.CanCompareHashes())
          : Change{1, std::format("status {} → {}", StatusName(before->run->status),
                                  StatusName(now->run->status))};
  const char* const remark = matching.ChangesOf(now->scenario).files_unknown
                                 ? "the baseline does not record the files that it read, so edits "
                                   "to them cannot be detected"
                             : before->generated != now->generated
                                 ? "the generator now gives another scenario"
                                 : nullptr;
  if (change && remark != nullptr)
    change->words += (change->words.empty() ? "" : "; ") + std::string(remark);
  return change;
}

}  // namespace

Verdict BehaviourVerdict(const Matching& matching, double trip_tolerance) {
  Verdict verdict = {"behaviour", "Behaviour"};
  if (!matching.CanCompareCounts(verdict)) return verdict;
  SubjectTally changed;
  size_t runs = 0;
  for (const RunPair& pair : matching.pairs) {
    if (matching.IsEdited(*pair.now)) continue;
    changed.Add(*pair.now, ChangeOfUneditedRun(pair, matching));
    runs += pair.now->role == RunRecord::Role::kRun ? 1 : 0;
  }
  changed.Report(Answer::kFailed, "behaviour.changed", matching, verdict);
  std::vector<std::string> clauses;
  if (!verdict.findings.empty()) {
    clauses.push_back(std::format("{} changed without an edit, in {}",
                                  Counted(verdict.findings.size(), "subject"),
                                  Counted(runs, "run")));
  } else if (runs != 0) {
    const char* const what = matching.CanCompareHashes() ? "hashes and outcomes" : "outcomes";
    clauses.push_back(std::format("the same {} in {}", what, Counted(runs, "run")));
  }
  if (runs != 0 && !matching.CanCompareHashes())
    clauses.emplace_back("hashes not compared, since the baseline's are of another version");

  const EditedScenarios edited = GroupEditedRuns(matching);
  const size_t tested = SubjectsWithOtherOutcomes(edited);
  size_t worse = 0;
  for (const auto& [key, subjects] : edited) {
    const auto first = std::ssize(verdict.findings);
    ReportEditedScenario(key, subjects, TestOfScenario(key, matching, trip_tolerance, tested),
                         matching, verdict);
    worse += std::any_of(verdict.findings.begin() + first, verdict.findings.end(),
                         [](const Finding& f) { return f.answer == Answer::kFailed; })
                 ? 1
                 : 0;
  }
  if (!edited.empty())
    clauses.push_back(
        std::format("{} of {} worse", worse, Counted(edited.size(), "edited scenario")));
  verdict.summary = clauses.empty() ? "no run finished on both sides" : Join(clauses, "; ");
  std::ranges::stable_sort(verdict.findings, {}, &Finding::subject);
  return Concluded(std::move(verdict));
}

}  // namespace foothold::reports::regress
