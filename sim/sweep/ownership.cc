#include "sim/sweep/ownership.h"

#include <array>
#include <format>
#include <optional>
#include <vector>

#include "reports/store/errors.h"
#include "reports/store/manifest.h"
#include "reports/store/stored_text.h"
#include "reports/text.h"
#include "runtime/core/hash.h"
#include "sim/sweep/job.h"

namespace foothold::sim {
namespace {

constexpr size_t kDigestDigits = 16;
constexpr std::array kIdentityParts = {"the study", "a scenario or one of its files",
                                       "the program"};

}  // namespace

std::string IdentityOf(const SweepPlan& plan) {
  Hasher inputs;
  for (const SweepPlan::Setup& setup : plan.setups)
    inputs.Add(setup.resolved_scenario, setup.files);
  return reports::HashText(Hasher().Add(CanonicalText(plan.study)).value()) +
         reports::HashText(inputs.value()) + reports::HashText(ProgramDigest());
}

Status CheckSameIdentity(std::string_view ours, std::string_view found,
                         const std::filesystem::path& folder) {
  if (ours == found) return {};
  // A changed study has other scenarios too, so the first difference is the one to name.
  size_t part = 0;
  while (part + 1 < kIdentityParts.size() &&
         found.starts_with(ours.substr(0, (part + 1) * kDigestDigits)))
    ++part;
  const bool same_program = found.ends_with(ours.substr(ours.size() - kDigestDigits));
  return Error{std::string(reports::kNotComparable), folder.string(),
               std::format("{} has changed since this folder was begun; give another --out{}",
                           same_program ? kIdentityParts.at(part) : kIdentityParts.back(),
                           same_program ? ", and --reuse with this folder to keep the runs that "
                                          "are still the same"
                                        : "")};
}

Status CheckHoldsNoOtherResults(const reports::StudyRuns& study,
                                const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "manifest.json";
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return {};
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> text, reports::ReadIfPresent(file));
  FOOTHOLD_ASSIGN_OR_RETURN(const reports::StudyRuns found,
                            reports::ReadManifest(text.value_or(""), file.string()));
  std::vector<std::string> keys = reports::ManifestDifferences(study, found);
  std::erase(keys, "commit");
  if (keys.empty()) return {};
  return Error{std::string(reports::kNotComparable), folder.string(),
               std::format("holds other results, which differ in {}; give another --out",
                           reports::ListInWords(keys))};
}

}  // namespace foothold::sim
