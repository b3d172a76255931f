#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "reports/regress/judge.h"
#include "reports/regress/slowdown.h"

namespace foothold::reports::regress {
namespace {

std::string SecondsText(double seconds) {
  if (seconds >= 1) return ShortNumber(seconds) + " s";
  if (seconds >= 1e-3) return ShortNumber(seconds * 1e3) + " ms";
  return seconds >= 1e-6 ? ShortNumber(seconds * 1e6) + " µs" : ShortNumber(seconds * 1e9) + " ns";
}

class TimingCheck {
 public:
  TimingCheck(const Matching& matching, double tolerance)
      : matching_(matching),
        baseline_(matching.baseline),
        current_(matching.current),
        tolerance_(tolerance) {}

  Verdict Time() const {
    Verdict verdict = {"time", "Time", Answer::kNotMeasured};
    std::map<std::string, const Timing*> befores;
    if (baseline_ != nullptr) {
      for (const Timing& timing : baseline_->timings) befores.emplace(timing.name, &timing);
    }
    if (current_.night != nullptr) FindMissingTimings(befores, verdict);
    if (baseline_ == nullptr) {
      verdict.summary = "there is no baseline";
    } else if (befores.empty() || current_.timings.empty()) {
      verdict.summary = "not timed on both sides";
    } else if (current_.machine.empty() || baseline_->machine.empty()) {
      verdict.summary = "not timed on one known machine";
    } else if (current_.machine != baseline_->machine) {
      verdict.summary =
          std::format("timed on {}, but the baseline on {}", current_.machine, baseline_->machine);
    } else {
      CompareTimings(befores, verdict);
    }
    if (baseline_ != nullptr && !current_.timings.empty() && verdict.answer == Answer::kNotMeasured)
      verdict.caveat = "time was not compared";
    return Concluded(std::move(verdict));
  }

 private:
  void FindMissingTimings(std::map<std::string, const Timing*> befores, Verdict& verdict) const {
    const auto lacks = [&](const Timing& timing, const std::string& why) {
      verdict.findings.push_back({Answer::kIncomplete, timing.name, why, timing.command});
      verdict.findings.back().code = "time.missing";
    };
    for (const Timing& timing : current_.timings) {
      const auto before = befores.extract(timing.name);
      if (!timing.problem.empty()) {
        lacks(timing, timing.problem);
      } else if (timing.seconds.size() < kLeastTimings) {
        lacks(timing, std::format("it takes {} repeats to measure noise", kLeastTimings));
      } else if (baseline_ != nullptr &&
                 (!before || before.mapped()->seconds.size() < kLeastTimings)) {
        lacks(timing, "the baseline did not time it");
      }
    }
    for (const auto& [name, timing] : befores) lacks(*timing, "only the baseline timed it");
  }

  std::vector<double> EarlierTimes(const std::string& name) const {
    std::vector<double> times;
    if (current_.night == nullptr) return times;
    for (const auto& [started, past] : current_.night->history) {
      if (started < current_.night->started && past.machine == current_.machine &&
          past.seconds.contains(name))
        times.push_back(past.seconds.at(name));
    }
    return times;
  }

  // How many times as long the calibration took as in the baseline. At least 1, so that it can
  // excuse a rise but never make one.
  double MachineSlowness() const {
    const Night* const before = baseline_->night;
    const Night* const now = current_.night;
    if (before == nullptr || now == nullptr ||
        std::min(before->calibration.size(), now->calibration.size()) < kLeastTimings)
      return 1;
    return std::max(1.0, TypicalTime(now->calibration) / TypicalTime(before->calibration));
  }

  Finding FindingOfRise(const Timing& timing, const Slowdown& slowdown, double slowness) const {
    const double ratio = slowdown.now / slowdown.before;
    const auto scenario = current_.timed_scenarios.find(timing.name);
    const InputChanges& inputs =
        matching_.ChangesOf(scenario != current_.timed_scenarios.end() ? scenario->second : 0);
    const bool failed = slowdown.clear && !inputs.edited;
    const char* const excuse = inputs.edited ? ", in an edited scenario"
                               : ratio / slowness - 1 <= tolerance_
                                   ? ", which the slower machine explains"
                                   : ", which may be noise";
    return {.answer = failed ? Answer::kFailed : Answer::kPassed,
            .subject = timing.name,
            .detail = std::format("{} → {} (+{}%){}", SecondsText(slowdown.before),
                                  SecondsText(slowdown.now), ShortNumber(100 * (ratio - 1)),
                                  failed ? "" : excuse),
            .command = timing.command,
            .is_warning = !failed,
            .code = failed ? "time.slower" : "time.rose",
            .edits = inputs.edits};
  }

  void CompareTimings(const std::map<std::string, const Timing*>& befores, Verdict& verdict) const {
    const double slowness = MachineSlowness();
    const double allowed = (1 + tolerance_) * slowness - 1;
    size_t compared = 0;
    size_t risen = 0;
    size_t slower = 0;
    for (const Timing& timing : current_.timings) {
      if (!befores.contains(timing.name)) continue;
      const std::vector<double> earlier = EarlierTimes(timing.name);
      const std::optional<Slowdown> slowdown = MeasureSlowdown(
          *befores.at(timing.name), timing, {allowed, current_.timings.size(), earlier});
      if (!slowdown) continue;
      ++compared;
      if (slowdown->now / slowdown->before - 1 <= tolerance_) continue;
      ++risen;
      verdict.findings.push_back(FindingOfRise(timing, *slowdown, slowness));
      slower += verdict.findings.back().answer == Answer::kFailed ? 1 : 0;
    }
    if (compared == 0) {
      verdict.summary =
          std::format("it takes {} times on each side to measure noise", kLeastTimings);
      return;
    }
    verdict.answer = Answer::kPassed;
    verdict.summary = std::format("{} of {} clearly more than {}% slower", slower,
                                  Counted(compared, "timing"), ShortNumber(100 * tolerance_));
    if (risen != 0 && slowness > 1) {
      verdict.summary += std::format(", allowing for a machine that was {}% slower at calibration",
                                     ShortNumber(100 * (slowness - 1)));
    }
    if (risen != slower) verdict.summary += ", with " + Counted(risen - slower, "rise") + " noted";
  }

  const Matching& matching_;
  const ResultSet* baseline_;
  const ResultSet& current_;
  double tolerance_;
};

}  // namespace

Verdict TimeVerdict(const Matching& matching, double tolerance) {
  return TimingCheck(matching, tolerance).Time();
}

}  // namespace foothold::reports::regress
