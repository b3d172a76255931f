// Reads the same bytes as a study in each format. Whatever is accepted must have a canonical form
// that loads to itself, and gives the same plan.
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/accepted.h"
#include "fuzz/text_mutator.h"
#include "fuzz/text_of.h"
#include "scenarios/loading/study/study.h"
#include "scenarios/loading/text/files.h"
#include "sim/sweep/job.h"
#include "sim/sweep/sweep_plan.h"

namespace foothold::scenarios {
namespace {

constexpr size_t kMostConditionsToPlan = 32;
constexpr size_t kMostSeedsToPlan = 100;

// The only files that inputs can name. None can be named by a scenario, so nothing reads the disk.
const FileBundle& Files() {
  static const FileBundle kFiles = {
      "/fuzz",
      {{"/fuzz/a.txtpb",
        "world { grid { open { columns: 6 rows: 4 } } } crowds { count: 2 } churn {}"},
       {"/fuzz/b.json", R"({"name": "b", "agents": [{"name": "x", "goal": {"x": 2}}]})"}}};
  return kFiles;
}

// Planning reads what the scenarios name from the disk, so it is for those that name nothing.
bool IsSafeToPlan(const Study& study) {
  if (study.conditions.size() > kMostConditionsToPlan ||
      study.spec.seeds() + study.spec.tuning_seeds() > kMostSeedsToPlan)
    return false;
  return std::ranges::all_of(study.conditions, [&](const Study::Condition& condition) {
    const Result<Scenario> scenario = ResolveScenario(study, condition);
    return Accepted(scenario) && scenario->spec.world().mjcf_file().empty();
  });
}

void FuzzStudy(std::string_view bytes, Format format) {
  const BundleScope scope = BundleScope::Sealed(Files());
  const Result<Study> study = ParseStudy(bytes, format, "fuzz");
  if (!Accepted(study)) return;
  const std::string canonical = CanonicalText(*study);
  FOOTHOLD_CHECK(CanonicalText(*ParseStudy(canonical, Format::kText, "again")) == canonical,
                 "a study's canonical form is a fixed point");

  if (!IsSafeToPlan(*study)) return;
  const Result<sim::SweepPlan> plan = sim::PlanSweep(*study);
  if (!Accepted(plan)) return;
  const std::string complete = CanonicalText(plan->study);
  const sim::SweepPlan again = *sim::PlanSweep(*ParseStudy(complete, Format::kText, "again"));
  FOOTHOLD_CHECK(CanonicalText(again.study) == complete && JobKeys(again) == JobKeys(*plan),
                 "a study's canonical form has the same plan");
}

}  // namespace
}  // namespace foothold::scenarios

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return foothold::MutateInPlace(data, size, capacity, seed, foothold::MutateText);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using foothold::scenarios::Format;
  for (const Format format : {Format::kText, Format::kJson, Format::kBinary})
    foothold::scenarios::FuzzStudy(foothold::TextOf(data, size), format);
  return 0;
}
