// The contenders of a study, and the runs that it needs. A run that several of its rows share is
// planned once.
#ifndef FOOTHOLD_SIM_SWEEP_SWEEP_PLAN_H_
#define FOOTHOLD_SIM_SWEEP_SWEEP_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/metrics.h"
#include "reports/model/records.h"
#include "scenarios/loading/study/study.h"
#include "scenarios/loading/text/files.h"
#include "sim/engine/contender.h"

namespace foothold::sim {

// One of a study's `strategies`, whose name is its text, or of its `contenders`.
struct NamedContender {
  std::string name;
  std::string path;  // Of the study's field.
  Contender contender;
};

// Fills in the study's strategies, baseline and replay strategy where it leaves them out. Checks
// them, the driver, and every setting of a parameter. The contenders' other settings are left to
// be checked against each scenario.
Result<std::vector<NamedContender>> CompleteContenders(scenarios::Study& study);

// The contenders of one condition, with its parameters. Each strategy has its canonical spelling:
// "chunk:size=8", and "chunk" for the default size.
struct ResolvedContenders {
  std::vector<Contender> contenders;  // As many as the study has. Two may be the same.
  std::string driver;
};

ResolvedContenders ResolveContenders(const scenarios::Study& study,
                                     std::span<const NamedContender> contenders,
                                     const scenarios::Study::Condition& condition);

// The same study and program give the same plan, wherever they are.
struct SweepPlan {
  // A setup with one contender's settings applied.
  struct Variant {
    uint64_t behaviour = 0;  // As Setup::behaviour.
    bool changes_profiles = false;
    reports::ContenderNotes notes;
  };
  // A scenario with its settings. It is resolved again when it is needed, since maps are large.
  struct Setup {
    size_t condition = 0;  // The first condition with this setup.
    std::string description;
    std::string resolved_scenario;
    uint64_t files = 0;      // A digest of the files that it and the contenders read, or 0.
    uint64_t behaviour = 0;  // A digest of all that can affect a run, its own files included.
    uint64_t floor = 0;      // A digest of all that decides whether a crowd is confined.
    bool map_depends_on_seed = false;
    double work_price = 0;
    double tick_rate_hz = 0;
    std::vector<Variant> variants;  // [contender]
    reports::Inputs inputs;
  };
  // Everything that defines a run except its seed.
  struct RunTemplate {
    size_t setup = 0;
    std::string driver;             // A contender.
    uint64_t identity = 0;          // A digest of its behaviour and its driver's strategy.
    std::set<std::string> shadows;  // For all the conditions that take their detection from it.
    bool timed = false;
  };
  struct Condition {
    size_t setup = 0;
    ResolvedContenders resolved;
    size_t shadow_template = 0;
    std::vector<size_t> driven_templates;  // [contender]
  };

  scenarios::Study study;       // With every default filled in.
  scenarios::FileBundle files;  // As they were when the plan was made.
  reports::Metric primary_metric = reports::Metric::At(0);
  std::vector<NamedContender> contenders;
  std::vector<uint64_t> seeds;  // Those reported, and then those for tuning.
  std::vector<Setup> setups;
  std::vector<RunTemplate> templates;
  std::vector<Condition> conditions;  // As the study has them.

  // A job is a run, or the making of the replay page, which comes last. Runs go seed by seed, so
  // that a sweep that is under way has a fair sample of its conditions.
  size_t runs() const { return templates.size() * seeds.size(); }
  size_t jobs() const { return runs() + 1; }
  size_t replay_job() const { return runs(); }
  size_t JobOf(size_t run_template, size_t seed_index) const {
    return seed_index * templates.size() + run_template;
  }
  const RunTemplate& TemplateOf(size_t job) const { return templates[job % templates.size()]; }
  uint64_t SeedOf(size_t job) const { return seeds[job / templates.size()]; }

  // Which of `shards` has a job. Their shares of the runs differ by one at most.
  uint64_t ShardOf(size_t job, uint64_t shards) const;
  // Requires the name of one of the contenders.
  size_t IndexOf(const std::string& name) const;
  // The baseline and, unless the first condition runs it in the same way, the replay strategy.
  std::vector<size_t> ReplayContenders() const;
  // Names the contender and the condition in an error about the contender's settings.
  Error OfContender(size_t contender, size_t condition, const Error& error) const;
  // From `files`, and not from the disk.
  scenarios::Scenario ScenarioOf(size_t setup) const;
};

// Makes every check of every condition that does not need its world to be built. An error is bad
// input.
Result<SweepPlan> PlanSweep(scenarios::Study study);
Result<SweepPlan> PlanSweep(const std::filesystem::path& study_file);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_SWEEP_PLAN_H_
