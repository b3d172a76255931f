#include "reports/regress/result_set.h"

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

ResultSet BlankResultSet(const Manifest& build, const std::string& source_digest,
                         const std::string& machine) {
  const std::string platform = build.platform + ", MuJoCo " + build.mujoco_version;
  return {std::format("commit {} on {}", build.commit, platform),
          platform,
          machine,
          build.commit,
          source_digest,
          build.hash_version};
}

RunRecord ShadowRecord(RunRecord record, const std::string& shadow, const MetricValues& metrics) {
  record.role = RunRecord::Role::kShadow;
  record.key = Hasher().Add(record.key, shadow).value();
  record.subject += ", shadow " + shadow;
  record.metrics = &metrics;
  return record;
}

// The arguments with which `foothold run` leaves out the scenario's expectations and its audit.
std::string WithoutChecks(const std::string& resolved_scenario) {
  const Fields fields = FieldsOfScenario(resolved_scenario);
  return std::string(fields.contains("expect[0]") ? " --set expect=" : "") +
         (fields.contains("audit") ? " --set audit=" : "");
}

// Lays out the runs of one condition.
class ConditionRecords {
 public:
  // Two comparisons of a night may have scenarios of one name, so `scope` is part of each key.
  ConditionRecords(const StudyRuns& study, const Condition& condition, bool tuning,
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

  void AddTo(ResultSet& result_set) const {
    result_set.scenarios[key_.value()] = {
        .name = name_,
        .file = rerun_.scenario.empty() ? "" : rerun_.scenario.front(),
        .overridden = std::ranges::count(rerun_.scenario, "--set") != 0,
        .compared = true,
        .resolved = runs_.manifest.resolved_scenario,
        .inputs = runs_.manifest.inputs};
    for (size_t strategy = 0; strategy < runs_.strategies.size(); ++strategy) {
      for (size_t seed = 0; seed < runs_.seeds.size(); ++seed) {
        result_set.records.push_back(Of(runs_.closed_loop[strategy][seed], runs_.seeds[seed],
                                        " with " + runs_.strategies[strategy],
                                        rerun_.strategies[strategy]));
      }
      if (runs_.cpu_seconds.empty()) continue;
      result_set.timings.push_back(TimingOf(strategy));
      result_set.timed_scenarios[result_set.timings.back().name] = key_.value();
    }
    for (size_t seed = 0; seed < runs_.seeds.size(); ++seed) AddShadowRun(seed, result_set);
  }

 private:
  // Empty if the results do not say which file was run, as those made in Python may not.
  std::string CommandOf(std::string_view verb, const std::string& arguments) const {
    if (rerun_.scenario.empty()) return "";
    return std::format("foothold {} {}{}", verb, ShellWords(rerun_.scenario), arguments);
  }

  RunRecord Of(const RunResult& run, uint64_t seed, const std::string& manner,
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

  void AddShadowRun(size_t seed, ResultSet& result_set) const {
    const RunResult& run = runs_.shadow_runs[seed];
    const auto driven = [&](const std::string& shadows) {
      return Of(run, runs_.seeds[seed], " driven by " + runs_.driver, rerun_.driver, shadows);
    };
    // It may have been a shadow that broke the run.
    result_set.records.push_back(driven(Join(rerun_.strategies, ",")));
    for (size_t strategy = 0; strategy < runs_.strategies.size(); ++strategy) {
      const auto shadow = run.shadow.find(runs_.strategies[strategy]);
      if (shadow == run.shadow.end()) continue;
      result_set.records.push_back(
          ShadowRecord(driven(rerun_.strategies[strategy]), shadow->first, shadow->second));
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

void AddStudy(const StudyRuns& study, const std::string& scope, ResultSet& result_set) {
  for (const Condition& condition : study.conditions) {
    ConditionRecords(study, condition, /*tuning=*/false, scope).AddTo(result_set);
    if (!condition.tuning.seeds.empty())
      ConditionRecords(study, condition, /*tuning=*/true, scope).AddTo(result_set);
  }
}

void AddCase(const Case& item, ResultSet& result_set) {
  const bool soaked = IsSoak(item.part);
  constexpr std::array kSubjects = {"library scenario ", "soak, fixed seeds", "soak, fresh seeds",
                                    "comparison "};
  RunRecord record = {
      .role = item.part == Part::kFreshSeeds ? RunRecord::Role::kFreshRun : RunRecord::Role::kRun,
      .key = Hasher().Add(item.part, item.name).value(),
      .subject = kSubjects[static_cast<size_t>(item.part)] + (soaked ? "" : item.name),
      .instance = soaked ? "seed " + item.name : "",
      .command = item.command,
      .generated = soaked ? item.input : 0,
      .run = &item.run,
      .metrics = &item.run.metrics,
      .item = &item,
      .part = item.part};
  if (item.run.status == RunStatus::kExpectationFailed) record.command += " --set expect=";
  if (item.part == Part::kLibrary) {
    record.scenario = record.key;
    result_set.timed_scenarios[TimingNameOf(item)] = record.key;
    result_set.scenarios[record.key] = {.name = record.subject,
                                        .file = item.file,
                                        .resolved = item.resolved_scenario,
                                        .digest = item.input,
                                        .inputs = item.inputs};
  }
  result_set.records.push_back(record);
  for (const auto& [shadow, metrics] : item.run.shadow)
    result_set.records.push_back(ShadowRecord(record, shadow, metrics));
}

}  // namespace

ResultSet ResultSetOf(const StudyRuns& study) {
  ResultSet result_set =
      BlankResultSet(study.conditions.front().runs.manifest, study.source_digest, study.machine);
  result_set.title = study.name + ", " + result_set.title;
  result_set.is_sweep = study.kind == StudyRuns::Kind::kSweep;
  AddStudy(study, "", result_set);
  return result_set;
}

ResultSet ResultSetOf(const Night& night) {
  ResultSet result_set = BlankResultSet(night.build, night.source_digest, night.machine);
  result_set.title = std::format("the night of {}, {}", night.started, result_set.title);
  result_set.night = &night;
  for (const Case& item : night.cases) AddCase(item, result_set);
  for (const auto& [name, study] : night.comparisons) AddStudy(study, name, result_set);
  result_set.timings = night.timings;
  result_set.timings.insert(result_set.timings.end(), night.benchmarks.begin(),
                            night.benchmarks.end());
  return result_set;
}

std::vector<RunRecord> WithOtherSeeds(const RunRecord& record) {
  std::vector<RunRecord> seeds = {record};
  if (record.item == nullptr || record.item->other_seeds.empty()) return seeds;
  seeds.front().instance = std::format("seed {}", record.run->seed);
  const std::string command = record.item->command + WithoutChecks(record.item->resolved_scenario);
  for (const RunResult& run : record.item->other_seeds) {
    RunRecord& other = seeds.emplace_back(record);
    other.instance = std::format("seed {}", run.seed);
    other.command = std::format("{} --seed {}", command, run.seed);
    other.run = &run;
    other.metrics = &run.metrics;
  }
  return seeds;
}

}  // namespace foothold::reports::regress
