#include "sim/sweep/ownership.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <format>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "foothold/core/hash.h"
#include "reports/format/text.h"
#include "reports/regress/folders.h"
#include "reports/store/file_names.h"
#include "reports/store/file_system.h"
#include "reports/store/json_files.h"
#include "reports/store/output_folder.h"
#include "reports/store/result_folder.h"
#include "sim/sweep/job.h"
#include "sim/sweep/journal.h"

namespace foothold::sim {
namespace {

constexpr size_t kDigestDigits = 16;
constexpr std::array kIdentityParts = {"the study", "a scenario or one of its files",
                                       "the program"};

Error FolderIsTaken(const std::filesystem::path& folder, std::string_view why) {
  return {reports::kNotComparable, folder.string(),
          std::format("{}; give another --out, or --force to replace it", why)};
}

// The study in the folder's manifest. Without one, files with the names of results are the user's.
Result<std::optional<reports::StudyRuns>> OwnerOf(const std::filesystem::path& folder) {
  const std::set<std::string> names = reports::NamesIn(folder);
  if (names.contains(reports::kManifestFile)) {
    const std::filesystem::path file = folder / reports::kManifestFile;
    FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<std::string> text, reports::ReadIfPresent(file));
    FOOTHOLD_ASSIGN_OR_RETURN(reports::StudyRuns found,
                              reports::ReadManifest(text.value_or(""), file.string()));
    return std::optional(std::move(found));
  }
  // The manifest is put in place last, so a writer that was killed on the way has left its draft.
  const bool half_written = std::ranges::any_of(names, [](const std::string& name) {
    return reports::IsDraftOf(name, reports::kManifestFile);
  });
  std::vector<std::string> taken;
  std::ranges::copy_if(names, std::back_inserter(taken), reports::IsResultFile);
  if (taken.empty() || half_written) return std::optional<reports::StudyRuns>();
  return FolderIsTaken(folder, std::format("is not a result folder, and its {} would be lost",
                                           reports::ListInWords(taken)));
}

bool HoldsJournalOrResults(const std::filesystem::path& folder) {
  return IsJournal(folder / kJournalName) || reports::HasManifest(folder);
}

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
  return Error{
      reports::kNotComparable, folder.string(),
      std::format("{} has changed since the sweep in this folder started; give another --out{}",
                  same_program ? kIdentityParts.at(part) : kIdentityParts.back(),
                  same_program ? ", and --reuse with this folder to keep the runs that "
                                 "are still the same"
                               : "")};
}

Status CheckHoldsNoOtherResults(const reports::StudyRuns& study,
                                const std::filesystem::path& folder) {
  FOOTHOLD_RETURN_IF_ERROR(reports::regress::CheckIsNoBaseline(folder));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<reports::StudyRuns> found, OwnerOf(folder));
  if (!found) return {};
  std::vector<std::string> keys = reports::ManifestDifferences(study, *found);
  std::erase(keys, "commit");
  if (keys.empty()) return {};
  return FolderIsTaken(folder,
                       "holds other results, which differ in " + reports::ListInWords(keys));
}

Status CheckHoldsAtMostAComparison(const std::filesystem::path& folder) {
  FOOTHOLD_RETURN_IF_ERROR(reports::regress::CheckIsNoBaseline(folder));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::optional<reports::StudyRuns> found, OwnerOf(folder));
  const auto is_of_sweep = [&](const std::string& name) {
    if (name == kJournalName) return IsJournal(folder / name);
    return reports::BeginsLikeShardName(name) && HoldsJournalOrResults(folder / name);
  };
  if ((found && found->kind == reports::StudyRuns::Kind::kSweep) ||
      std::ranges::any_of(reports::NamesIn(folder), is_of_sweep))
    return FolderIsTaken(folder, "holds a sweep");
  return {};
}

Status CheckHoldsNoOtherJournal(const std::filesystem::path& folder) {
  if (!reports::Exists(folder / kJournalName) || IsJournal(folder / kJournalName)) return {};
  return Error{reports::kNotComparable, folder.string(),
               "holds a file 'journal' that no sweep wrote; move it, or give another --out"};
}

Status ClearForOtherResults(const std::filesystem::path& folder) {
  FOOTHOLD_RETURN_IF_ERROR(reports::regress::CheckIsNoBaseline(folder));
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored)) return {};
  std::vector<std::filesystem::path> places = reports::FolderAndShards(folder);
  std::erase_if(
      places, [&](const auto& place) { return place != folder && !HoldsJournalOrResults(place); });
  // Every journal is locked first, so that nothing is removed while a sweep is at work.
  std::map<std::filesystem::path, std::unique_ptr<Journal>> journals;
  for (const std::filesystem::path& place : places) {
    if (!IsJournal(place / kJournalName)) continue;
    FOOTHOLD_ASSIGN_OR_RETURN(
        journals[place],
        Journal::Open(place / kJournalName, [](uint64_t, std::string_view) { return Status(); }));
  }
  for (const std::filesystem::path& place : places) {
    FOOTHOLD_RETURN_IF_ERROR(reports::RemoveResults(place));
    if (journals.contains(place)) {
      FOOTHOLD_RETURN_IF_ERROR(
          reports::WriteFiles(place, std::vector<reports::OutputFile>{{kJournalName}}));
    }
    if (place != folder) rmdir(place.c_str());  // Unless files of the user's are left in it.
  }
  return {};
}

}  // namespace foothold::sim
