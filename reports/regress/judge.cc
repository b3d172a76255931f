#include "reports/regress/judge.h"

#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <utility>

#include "reports/metric_listing.h"
#include "reports/regress/changes.h"
#include "reports/regress/time_verdict.h"
#include "reports/run_output.h"
#include "reports/text.h"

namespace foothold::reports::regress {
namespace {

// Makes one finding of all the exhibits of a subject that have something in common.
class SubjectTally {
 public:
  void Add(const Exhibit& exhibit, std::optional<Change> change) {
    const auto [place, fresh] = places_.emplace(exhibit.subject, subjects_.size());
    if (fresh) subjects_.emplace_back();
    Subject& subject = subjects_[place->second];
    ++subject.runs;
    if (!change) return;
    count_ += exhibit.role == Exhibit::Role::kShadow ? 0 : 1;
    if (subject.hits++ != 0 && change->size <= subject.change.size) return;
    subject.example = &exhibit;
    subject.change = std::move(*change);
  }

  // Of the runs that were hit.
  size_t count() const { return count_; }

  void Report(Answer answer, Verdict& verdict) const {
    for (const auto& [runs, hits, example, change] : subjects_) {
      if (hits == 0) continue;
      const std::string share =
          example->instance.empty()
              ? ""
              : std::format("{} of {}. On {}: ", hits, Counted(runs, "run"), example->instance);
      verdict.findings.push_back(
          {answer, example->subject, share + change.words, example->command});
    }
  }

 private:
  struct Subject {
    size_t runs = 0;
    size_t hits = 0;
    const Exhibit* example = nullptr;
    Change change;
  };

  std::map<std::string, size_t> places_;
  std::vector<Subject> subjects_;
  size_t count_ = 0;
};

// The runs of one side that are in hand.
class RunIndex {
 public:
  explicit RunIndex(const Evidence* evidence) {
    if (evidence == nullptr) return;
    for (const Exhibit& exhibit : evidence->exhibits) exhibits_.emplace(exhibit.key, &exhibit);
  }

  bool Plans(const Exhibit& other) const { return exhibits_.contains(other.key); }
  const Exhibit* Find(const Exhibit& other) const {
    const auto found = exhibits_.find(other.key);
    const bool held = found != exhibits_.end() && found->second->run->status != RunStatus::kMissing;
    return held ? found->second : nullptr;
  }

 private:
  std::map<uint64_t, const Exhibit*> exhibits_;
};

std::optional<Change> SaidIf(bool holds, const char* words) {
  return holds ? std::optional(Change{.words = words}) : std::nullopt;
}

// A scenario's own limit on a count of work, such as "metrics.expansions is 9, expected at most 5".
bool IsWorkExpectation(const RunResult& run, std::string_view failure) {
  const std::string_view path = failure.substr(0, failure.find(' '));
  const std::optional<Metric> metric = Metric::Find(path.substr(path.rfind('.') + 1));
  return run.status == RunStatus::kExpectationFailed && metric && IsWork(*metric) &&
         failure.find("expected at most") != std::string_view::npos;
}

bool OfOneBuild(const Evidence& a, const Evidence& b) {
  if (!a.source_digest.empty() && !b.source_digest.empty())
    return a.source_digest == b.source_digest;
  return a.commit == b.commit && !a.commit.empty() && a.commit != "unknown" &&
         !a.commit.ends_with("-dirty");
}

class Hearing {
 public:
  Hearing(const Result<Evidence>& baseline, const Evidence& current, const Tolerances& tolerances)
      : baseline_(baseline.ok() ? &*baseline : nullptr),
        no_baseline_(baseline.ok() ? "" : baseline.error().ToString()),
        current_(current),
        tolerances_(tolerances),
        before_(baseline_),
        now_(&current) {
    if (baseline_ == nullptr) return;
    for (const Exhibit& now : current.exhibits) {
      const Exhibit* before = before_.Find(now);
      if (before != nullptr && now.role != Exhibit::Role::kFreshRun && HasMetrics(now.run->status))
        pairs_.emplace_back(before, &now);
    }
    // A metric that the baseline has nowhere may be one that its release did not measure.
    for (const Metric metric : AllMetrics()) {
      const auto has_it = [&](const Exhibit& e) { return e.metrics->Get(metric).has_value(); };
      if (std::ranges::any_of(baseline_->exhibits, has_it)) {
        metrics_.push_back(metric);
      } else if (std::ranges::any_of(pairs_,
                                     [&](const auto& pair) { return has_it(*pair.second); })) {
        skipped_.emplace_back(metric.info().name);
      }
    }
  }

  Verdict Completeness() const {
    Verdict verdict = {"completeness", "Completeness"};
    if (baseline_ == nullptr)
      verdict.findings.push_back({Answer::kIncomplete, "the baseline", no_baseline_});
    SubjectTally missing;
    SubjectTally unmatched;
    SubjectTally dropped;
    size_t planned = 0;
    for (const Exhibit& now : current_.exhibits) {
      if (now.role == Exhibit::Role::kShadow) continue;
      ++planned;
      missing.Add(now, SaidIf(now_.Find(now) == nullptr, "planned, but there is no result"));
      if (baseline_ != nullptr && now.role == Exhibit::Role::kRun)
        unmatched.Add(now, SaidIf(before_.Find(now) == nullptr, "the baseline has no such run"));
    }
    for (const Exhibit& before :
         baseline_ ? std::span(baseline_->exhibits) : std::span<const Exhibit>()) {
      if (before.role == Exhibit::Role::kRun)
        dropped.Add(before, SaidIf(!now_.Plans(before), "only the baseline has this run"));
    }
    for (const SubjectTally* tally : {&missing, &dropped, &unmatched})
      tally->Report(Answer::kIncomplete, verdict);
    const size_t all = planned + dropped.count();
    verdict.summary =
        std::format("{} of {} in hand", planned - missing.count(), Counted(all, "run"));
    if (baseline_ == nullptr) verdict.summary += ", and no baseline";
    if (unmatched.count() != 0)
      verdict.summary += std::format(", {} without a baseline", unmatched.count());
    ReportSkippedMetrics(verdict);
    return Concluded(std::move(verdict));
  }

  Verdict Invariants() const {
    Verdict verdict = {"invariants", "Invariants"};
    size_t runs = 0;
    for (const Exhibit& now : current_.exhibits) {
      if (now.role == Exhibit::Role::kShadow || now_.Find(now) == nullptr) continue;
      ++runs;
      const RunResult& run = *now.run;
      std::vector<std::string> reasons = run.failures;
      const size_t of_work = std::erase_if(
          reasons, [&](const std::string& reason) { return IsWorkExpectation(run, reason); });
      if (run.status == RunStatus::kOk || (reasons.empty() && of_work != 0)) continue;
      const Exhibit* before = before_.Find(now);
      const bool known = before != nullptr && before->run->status == run.status;
      verdict.findings.push_back(
          {Answer::kFailed, now.subject + (now.instance.empty() ? "" : ", ") + now.instance,
           std::format("{}{}{}{}", StatusName(run.status), known ? ", as in the baseline" : "",
                       reasons.empty() ? "" : ": ", Join(reasons, "; ")),
           now.command});
    }
    if (runs == 0) verdict.answer = Answer::kIncomplete;
    verdict.summary = std::format("{} of {} broke an invariant or an expectation, crashed or hung",
                                  verdict.findings.size(), Counted(runs, "run"));
    return Concluded(std::move(verdict));
  }

  Verdict Behaviour() const {
    Verdict verdict = {"behaviour", "Behaviour"};
    if (!CanCompareCounts(verdict)) return verdict;
    SubjectTally changed;
    for (const auto& [before, now] : pairs_) {
      std::optional<Change> change =
          HasMetrics(before->run->status)
              ? BehaviourChange(*before, *now, metrics_)
              : Change{1, std::format("status {} → {}", StatusName(before->run->status),
                                      StatusName(now->run->status))};
      if (change && before->input != now->input) change->words += ". Its scenario has changed too";
      changed.Add(*now, std::move(change));
    }
    changed.Report(Answer::kFailed, verdict);
    verdict.summary =
        verdict.findings.empty()
            ? std::format("the same hashes and outcomes in {}", ComparedRuns())
            : std::format("{} changed, in {}", Counted(verdict.findings.size(), "subject"),
                          ComparedRuns());
    return Concluded(std::move(verdict));
  }

  Verdict Work() const {
    Verdict verdict = {"work", "Work"};
    for (const Exhibit& now : current_.exhibits) {
      for (const std::string& reason : now.run->failures) {
        if (now.role != Exhibit::Role::kShadow && IsWorkExpectation(*now.run, reason))
          verdict.findings.push_back({Answer::kFailed, now.subject, reason, now.command});
      }
    }
    if (!CanCompareCounts(verdict)) return Concluded(std::move(verdict));
    SubjectTally risen;
    SubjectTally within;
    for (const auto& [before, now] : pairs_) {
      if (!HasMetrics(before->run->status)) continue;
      std::optional<Change> rise = WorkRise(*before, *now, metrics_, tolerances_.work);
      within.Add(*now, rise ? std::nullopt : WorkChange(*before, *now, metrics_));
      risen.Add(*now, std::move(rise));
    }
    risen.Report(Answer::kFailed, verdict);
    verdict.summary = std::format("{} over budget (the baseline's counts plus {}%), in {}",
                                  Counted(verdict.findings.size(), "subject"),
                                  ShortNumber(100 * tolerances_.work), ComparedRuns());
    within.Report(Answer::kPassed, verdict);
    return Concluded(std::move(verdict));
  }

 private:
  void ReportSkippedMetrics(Verdict& verdict) const {
    if (skipped_.empty()) return;
    const bool same_build = OfOneBuild(*baseline_, current_);
    verdict.summary += ", " + Counted(skipped_.size(), "metric") + " not compared";
    verdict.findings.push_back(
        {.answer = same_build ? Answer::kIncomplete : Answer::kPassed,
         .subject = ListInWords(skipped_),
         .detail = std::format("not compared: blank in every run of the baseline, {}",
                               same_build ? "though the same build made it" : "which may be older"),
         .is_warning = !same_build});
  }

  bool CanCompareCounts(Verdict& verdict) const {
    if (baseline_ == nullptr || pairs_.empty()) {
      verdict.answer = Answer::kIncomplete;
      verdict.summary =
          baseline_ == nullptr ? "there is no baseline" : "no finished run to compare";
    } else if (baseline_->platform != current_.platform) {
      verdict.answer = Answer::kNotComparable;
      verdict.summary =
          std::format("run on {}, but the baseline on {}", current_.platform, baseline_->platform);
    }
    return verdict.answer == Answer::kPassed;
  }

  std::string ComparedRuns() const {
    const auto is_run = [](const auto& pair) { return pair.second->role == Exhibit::Role::kRun; };
    return Counted(std::ranges::count_if(pairs_, is_run), "run");
  }

  const Evidence* baseline_;
  std::string no_baseline_;
  const Evidence& current_;
  Tolerances tolerances_;
  RunIndex before_;
  RunIndex now_;
  std::vector<Metric> metrics_;
  std::vector<std::string> skipped_;  // Metrics that only the current side has.
  std::vector<std::pair<const Exhibit*, const Exhibit*>> pairs_;  // The second has metrics.
};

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
    verdict.findings.push_back({soaked == planned ? Answer::kFailed : Answer::kIncomplete, name,
                                "no seed reached it",
                                std::format("foothold soak --seeds {}", planned)});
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
  for (const Check& check : night.checks)
    verdict.findings.push_back({check.answer, check.name, check.detail, check.command, check.log});
  for (const Check& check : baseline ? std::span(baseline->checks) : std::span<const Check>()) {
    if (std::ranges::find(night.checks, check.name, &Check::name) != night.checks.end()) continue;
    verdict.findings.push_back(
        {Answer::kIncomplete, check.name, "only the baseline ran it", check.command});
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

Judgement Judge(const Result<Evidence>& baseline, const Evidence& current,
                const Tolerances& tolerances) {
  const Hearing hearing(baseline, current, tolerances);
  Judgement judgement = {
      current.title,
      baseline.ok() ? baseline->title : "",
      {hearing.Completeness(), hearing.Invariants(), hearing.Behaviour(), hearing.Work(),
       TimeVerdict(baseline.ok() ? &*baseline : nullptr, current, tolerances.time)}};
  if (current.night == nullptr) return judgement;
  judgement.verdicts.push_back(SituationsVerdict(*current.night));
  judgement.verdicts.push_back(
      ChecksVerdict(baseline.ok() ? baseline->night : nullptr, *current.night));
  return judgement;
}

Judgement JudgeAbsence(const Result<Evidence>& baseline, const Error& why) {
  Judgement judgement = Judge(baseline, {.title = "none"});
  Verdict& completeness = judgement.verdicts.front();
  completeness.answer = Answer::kIncomplete;
  completeness.summary = "there are no current results";
  completeness.findings = {{Answer::kIncomplete, "the current results", why.ToString()}};
  return judgement;
}

}  // namespace foothold::reports::regress
