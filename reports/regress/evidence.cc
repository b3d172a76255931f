#include "reports/regress/evidence.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "foothold/core/hash.h"
#include "reports/format/shell.h"
#include "reports/format/text.h"
#include "reports/regress/fields.h"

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

// The arguments with which `foothold run` leaves out the scenario's expectations and its audit.
std::string WithoutChecks(const std::string& resolved_scenario) {
  const Fields fields = FieldsOfScenario(resolved_scenario);
  return std::string(fields.contains("expect[0]") ? " --set expect=" : "") +
         (fields.contains("audit") ? " --set audit=" : "");
}

// Lays out the runs of one condition.
class ConditionClerk {
 public:
  // Two comparisons of a night may have scenarios of one name, so `scope` is part of each key.
  ConditionClerk(const StudyRuns& study, const Condition& condition, bool tuning,
                 const std::string& scope)
      : runs_(tuning ? condition.tuning : condition.runs),
        rerun_(condition.rerun),
        name_(runs_.scenario),
        without_checks_(WithoutChecks(runs_.manifest.resolved_scenario)) {
    key_.Add(scope, runs_.scenario, tuning);
    for (size_t i = 0; i < study.factors.size(); ++i) {
      const Factor& factor = study.factors[i];
      key_.Add(factor.name, factor.levels[condition.levels[i]]);
      name_ += ", " + factor.name + '=' + factor.levels[condition.levels[i]];
    }
    if (tuning) name_ += ", for tuning";
    if (rerun_.strategies.empty()) {
      rerun_.strategies = runs_.strategies;
      rerun_.driver = runs_.driver;
    }
  }

  void AddTo(Evidence& evidence) const {
    evidence.scenarios[key_.value()] = {
        .name = name_,
        .file = rerun_.scenario.empty() ? "" : rerun_.scenario.front(),
        .overridden = std::ranges::count(rerun_.scenario, "--set") != 0,
        .compared = true,
        .resolved = runs_.manifest.resolved_scenario,
        .inputs = runs_.manifest.inputs};
    for (size_t strategy = 0; strategy < runs_.strategies.size(); ++strategy) {
      for (size_t seed = 0; seed < runs_.seeds.size(); ++seed) {
        evidence.exhibits.push_back(Of(runs_.closed_loop[strategy][seed], runs_.seeds[seed],
                                       " with " + runs_.strategies[strategy],
                                       rerun_.strategies[strategy]));
      }
      if (runs_.cpu_seconds.empty()) continue;
      evidence.timings.push_back(TimingOf(strategy));
      evidence.timed_scenarios[evidence.timings.back().name] = key_.value();
    }
    for (size_t seed = 0; seed < runs_.seeds.size(); ++seed) AddShadowRun(seed, evidence);
  }

 private:
  // Empty if the results do not say which file was run, as those made in Python may not.
  std::string CommandOf(std::string_view verb, const std::string& arguments) const {
    if (rerun_.scenario.empty()) return "";
    return std::format("foothold {} {}{}", verb, ShellWords(rerun_.scenario), arguments);
  }

  Exhibit Of(const RunResult& run, uint64_t seed, const std::string& manner,
             const std::string& driver, const std::string& shadows = "") const {
    return {.key = Hasher(key_).Add(manner, seed).value(),
            .subject = name_ + manner,
            .instance = std::format("seed {}", seed),
            .command = CommandOf(
                "run", std::format("{} --seed {} --json --strategy {}{}", without_checks_, seed,
                                   ShellWord(driver),
                                   shadows.empty() ? "" : " --shadow " + ShellWord(shadows))),
            .scenario = key_.value(),
            .run = &run,
            .metrics = &run.metrics};
  }

  void AddShadowRun(size_t seed, Evidence& evidence) const {
    const RunResult& run = runs_.shadow_runs[seed];
    const auto driven = [&](const std::string& shadows) {
      return Of(run, runs_.seeds[seed], " driven by " + runs_.driver, rerun_.driver, shadows);
    };
    // It may have been a shadow that broke the run.
    evidence.exhibits.push_back(driven(Join(rerun_.strategies, ",")));
    for (size_t strategy = 0; strategy < runs_.strategies.size(); ++strategy) {
      const auto shadow = run.shadow.find(runs_.strategies[strategy]);
      if (shadow == run.shadow.end()) continue;
      evidence.exhibits.push_back(
          ShadowExhibit(driven(rerun_.strategies[strategy]), shadow->first, shadow->second));
    }
  }

  Timing TimingOf(size_t strategy) const {
    Timing timing = {
        name_ + " with " + runs_.strategies[strategy],
        CommandOf("compare",
                  std::format(" --seed {} --seeds {} --time --strategies {}", runs_.seeds.front(),
                              runs_.seeds.size(), ShellWord(rerun_.strategies[strategy])))};
    for (size_t seed = 0; seed < runs_.seeds.size(); ++seed) {
      if (!HasMetrics(runs_.closed_loop[strategy][seed].status)) continue;
      timing.seconds.push_back(runs_.cpu_seconds[strategy][seed]);
      timing.seeds.push_back(runs_.seeds[seed]);
    }
    return timing;
  }

  const ComparisonRuns& runs_;
  RerunArguments rerun_;
  std::string name_;
  std::string without_checks_;
  Hasher key_;
};

void AddStudy(const StudyRuns& study, const std::string& scope, Evidence& evidence) {
  for (const Condition& condition : study.conditions) {
    ConditionClerk(study, condition, /*tuning=*/false, scope).AddTo(evidence);
    if (!condition.tuning.seeds.empty())
      ConditionClerk(study, condition, /*tuning=*/true, scope).AddTo(evidence);
  }
}

void AddCase(const Case& item, Evidence& evidence) {
  const bool soaked = IsSoak(item.part);
  constexpr std::array kSubjects = {"library scenario ", "soak, fixed seeds", "soak, fresh seeds",
                                    "comparison "};
  Exhibit exhibit = {
      .role = item.part == Part::kFreshSeeds ? Exhibit::Role::kFreshRun : Exhibit::Role::kRun,
      .key = Hasher().Add(item.part, item.name).value(),
      .subject = kSubjects[static_cast<size_t>(item.part)] + (soaked ? "" : item.name),
      .instance = soaked ? "seed " + item.name : "",
      .command = item.command,
      .generated = soaked ? item.input : 0,
      .run = &item.run,
      .metrics = &item.run.metrics,
      .item = &item,
      .part = item.part};
  if (item.run.status == RunStatus::kExpectationFailed) exhibit.command += " --set expect=";
  if (item.part == Part::kLibrary) {
    exhibit.scenario = exhibit.key;
    evidence.timed_scenarios[TimingNameOf(item)] = exhibit.key;
    evidence.scenarios[exhibit.key] = {.name = exhibit.subject,
                                       .file = item.file,
                                       .resolved = item.resolved_scenario,
                                       .digest = item.input,
                                       .inputs = item.inputs};
  }
  evidence.exhibits.push_back(exhibit);
  for (const auto& [shadow, metrics] : item.run.shadow)
    evidence.exhibits.push_back(ShadowExhibit(exhibit, shadow, metrics));
}

}  // namespace

Evidence EvidenceOf(const StudyRuns& study) {
  Evidence evidence =
      BlankEvidence(study.conditions.front().runs.manifest, study.source_digest, study.machine);
  evidence.title = study.name + ", " + evidence.title;
  evidence.is_sweep = study.kind == StudyRuns::Kind::kSweep;
  AddStudy(study, "", evidence);
  return evidence;
}

Evidence EvidenceOf(const Night& night) {
  Evidence evidence = BlankEvidence(night.build, night.source_digest, night.machine);
  evidence.title = std::format("the night of {}, {}", night.started, evidence.title);
  evidence.night = &night;
  for (const Case& item : night.cases) AddCase(item, evidence);
  for (const auto& [name, study] : night.comparisons) AddStudy(study, name, evidence);
  evidence.timings = night.timings;
  evidence.timings.insert(evidence.timings.end(), night.benchmarks.begin(), night.benchmarks.end());
  return evidence;
}

std::vector<Exhibit> WithOtherSeeds(const Exhibit& exhibit) {
  std::vector<Exhibit> seeds = {exhibit};
  if (exhibit.item == nullptr || exhibit.item->other_seeds.empty()) return seeds;
  seeds.front().instance = std::format("seed {}", exhibit.run->seed);
  const std::string command =
      exhibit.item->command + WithoutChecks(exhibit.item->resolved_scenario);
  for (const RunResult& run : exhibit.item->other_seeds) {
    Exhibit& other = seeds.emplace_back(exhibit);
    other.instance = std::format("seed {}", run.seed);
    other.command = std::format("{} --seed {}", command, run.seed);
    other.run = &run;
    other.metrics = &run.metrics;
  }
  return seeds;
}

}  // namespace foothold::reports::regress
