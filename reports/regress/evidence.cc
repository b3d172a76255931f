#include "reports/regress/evidence.h"

#include <array>
#include <format>
#include <utility>

#include "reports/shell.h"
#include "reports/text.h"
#include "runtime/core/hash.h"

namespace foothold::reports::regress {
namespace {

Evidence BlankEvidence(const Manifest& build, const std::string& source_digest,
                       const std::string& machine) {
  const std::string platform = build.platform + ", MuJoCo " + build.mujoco_version;
  return {std::format("commit {} on {}", build.commit, platform), platform, machine, build.commit,
          source_digest};
}

Exhibit ShadowExhibit(Exhibit exhibit, const std::string& shadow, const MetricValues& metrics) {
  exhibit.role = Exhibit::Role::kShadow;
  exhibit.key = Hasher().Add(exhibit.key, shadow).value();
  exhibit.subject += ", shadow " + shadow;
  exhibit.metrics = &metrics;
  return exhibit;
}

// Lays out the runs of one condition.
class ConditionClerk {
 public:
  ConditionClerk(const StudyRuns& study, const Condition& condition, bool tuning)
      : runs_(tuning ? condition.tuning : condition.runs),
        rerun_(condition.rerun),
        name_(runs_.scenario),
        input_(Hasher().Add(runs_.manifest.resolved_scenario).value()) {
    key_.Add(runs_.scenario, tuning);
    for (size_t i = 0; i < study.factors.size(); ++i) {
      const Factor& factor = study.factors[i];
      key_.Add(factor.name, factor.levels[condition.levels[i]]);
      name_ += ", " + factor.name + '=' + factor.levels[condition.levels[i]];
    }
    if (tuning) name_ += ", for tuning";
    if (rerun_.scenario.empty()) rerun_.scenario = {"SCENARIO"};
    if (rerun_.strategies.empty()) {
      rerun_.strategies = runs_.strategies;
      rerun_.driver = runs_.driver;
    }
  }

  void AddTo(Evidence& evidence) const {
    for (size_t strategy = 0; strategy < runs_.strategies.size(); ++strategy) {
      for (size_t seed = 0; seed < runs_.seeds.size(); ++seed) {
        evidence.exhibits.push_back(Of(runs_.closed_loop[strategy][seed], runs_.seeds[seed],
                                       " with " + runs_.strategies[strategy],
                                       rerun_.strategies[strategy]));
      }
      if (!runs_.cpu_seconds.empty()) evidence.timings.push_back(TimingOf(strategy));
    }
    for (size_t seed = 0; seed < runs_.seeds.size(); ++seed) AddShadowRun(seed, evidence);
  }

 private:
  Exhibit Of(const RunResult& run, uint64_t seed, const std::string& manner,
             const std::string& driver) const {
    return {.key = Hasher(key_).Add(manner, seed).value(),
            .subject = name_ + manner,
            .instance = std::format("seed {}", seed),
            .command = std::format("foothold run {} --seed {} --json --strategy {}",
                                   ShellWords(rerun_.scenario), seed, ShellWord(driver)),
            .input = input_,
            .run = &run,
            .metrics = &run.metrics};
  }

  void AddShadowRun(size_t seed, Evidence& evidence) const {
    const RunResult& run = runs_.shadow_runs[seed];
    const Exhibit driven = Of(run, runs_.seeds[seed], " driven by " + runs_.driver, rerun_.driver);
    // It may have been a shadow that broke the run.
    evidence.exhibits.emplace_back(driven).command +=
        " --shadow " + ShellWord(Join(rerun_.strategies, ","));
    for (size_t strategy = 0; strategy < runs_.strategies.size(); ++strategy) {
      const auto shadow = run.shadow.find(runs_.strategies[strategy]);
      if (shadow == run.shadow.end()) continue;
      evidence.exhibits.emplace_back(ShadowExhibit(driven, shadow->first, shadow->second))
          .command += " --shadow " + ShellWord(rerun_.strategies[strategy]);
    }
  }

  Timing TimingOf(size_t strategy) const {
    Timing timing = {name_ + " with " + runs_.strategies[strategy],
                     std::format("foothold compare {} --seed {} --seeds {} --time --strategies {}",
                                 ShellWords(rerun_.scenario), runs_.seeds.front(),
                                 runs_.seeds.size(), ShellWord(rerun_.strategies[strategy]))};
    for (size_t seed = 0; seed < runs_.seeds.size(); ++seed) {
      if (!HasMetrics(runs_.closed_loop[strategy][seed].status)) continue;
      timing.seconds.push_back(runs_.cpu_seconds[strategy][seed]);
      timing.seeds.push_back(runs_.seeds[seed]);
    }
    return timing;
  }

  const ComparisonRuns& runs_;
  Rerun rerun_;
  std::string name_;
  uint64_t input_;
  Hasher key_;
};

// Two comparisons of a night may have scenarios of one name, so `scope` is part of each key.
void AddStudy(const StudyRuns& study, const std::string& scope, Evidence& evidence) {
  const size_t first = evidence.exhibits.size();
  for (const Condition& condition : study.conditions) {
    ConditionClerk(study, condition, /*tuning=*/false).AddTo(evidence);
    if (!condition.tuning.seeds.empty())
      ConditionClerk(study, condition, /*tuning=*/true).AddTo(evidence);
  }
  for (Exhibit& exhibit : std::span(evidence.exhibits).subspan(first))
    exhibit.key = Hasher().Add(scope, exhibit.key).value();
}

Exhibit CaseExhibit(const Case& item) {
  const bool soaked = IsSoak(item.part);
  constexpr std::array kSubjects = {"library scenario ", "soak, fixed seeds", "soak, fresh seeds",
                                    "comparison "};
  return {.role = item.part == Part::kFreshSeeds ? Exhibit::Role::kFreshRun : Exhibit::Role::kRun,
          .key = Hasher().Add(item.part, item.name).value(),
          .subject = kSubjects[static_cast<size_t>(item.part)] + (soaked ? "" : item.name),
          .instance = soaked ? "seed " + item.name : "",
          .command = item.command,
          .input = item.input,
          .run = &item.run,
          .metrics = &item.run.metrics};
}

}  // namespace

Evidence EvidenceOf(const StudyRuns& study) {
  Evidence evidence =
      BlankEvidence(study.conditions.front().runs.manifest, study.source_digest, study.machine);
  evidence.title = study.name + ", " + evidence.title;
  AddStudy(study, "", evidence);
  return evidence;
}

Evidence EvidenceOf(const Night& night) {
  Evidence evidence = BlankEvidence(night.build, night.source_digest, night.machine);
  evidence.title = std::format("the night of {}, {}", night.started, evidence.title);
  evidence.night = &night;
  for (const Case& item : night.cases) {
    evidence.exhibits.push_back(CaseExhibit(item));
    for (const auto& [shadow, metrics] : item.run.shadow)
      evidence.exhibits.push_back(ShadowExhibit(CaseExhibit(item), shadow, metrics));
  }
  for (const auto& [name, study] : night.comparisons) AddStudy(study, name, evidence);
  evidence.timings = night.timings;
  evidence.timings.insert(evidence.timings.end(), night.benchmarks.begin(), night.benchmarks.end());
  return evidence;
}

}  // namespace foothold::reports::regress
