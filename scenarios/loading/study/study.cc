#include "scenarios/loading/study/study.h"

#include <algorithm>
#include <cstdint>
#include <format>
#include <utility>

#include "scenarios/loading/climbing_files.h"
#include "scenarios/loading/document/decode.h"
#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/document/values.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/study/stages.h"
#include "scenarios/loading/text/files.h"

namespace foothold::scenarios {
namespace {

Status CheckSeeds(const Study& study) {
  const v1::Study& spec = study.spec;
  const bool tunes = std::ranges::any_of(spec.factors(), &v1::Study::Factor::tuned);
  if (tunes != (spec.tuning_seeds() > 0)) {
    return study.Fail(
        "conflict", "tuning_seeds",
        tunes ? "must be at least 1, since a factor is tuned" : "no factor has 'tuned: true'");
  }
  constexpr const char* kPastTheEnd = "the last seed would be past the largest, 2^64 - 1";
  if (spec.seeds() - 1 > UINT64_MAX - spec.first_seed())
    return study.Fail("invalid_value", "first_seed", kPastTheEnd);
  if (!tunes) return {};
  if (spec.tuning_seeds() - 1 > UINT64_MAX - spec.first_tuning_seed())
    return study.Fail("invalid_value", "first_tuning_seed", kPastTheEnd);
  const uint64_t last = spec.first_seed() + (spec.seeds() - 1);
  const uint64_t last_tuning = spec.first_tuning_seed() + (spec.tuning_seeds() - 1);
  if (last < spec.first_tuning_seed() || last_tuning < spec.first_seed()) return {};
  return study.Fail("conflict", "first_tuning_seed",
                    std::format("the tuning seeds, {} to {}, overlap the reported seeds, {} to {}",
                                spec.first_tuning_seed(), last_tuning, spec.first_seed(), last));
}

// How well `bytes` match the type of `root`: 0 for not at all, 1 for a misspelt field of that
// type, and 2 for a field that only that type has.
int MatchScore(std::string_view bytes, Format format, Message& root) {
  Places places;
  const Status decoded = Decode(bytes, format, {root, places});
  for (const Field* field : FieldsOf(root)) {
    if (IsGiven(root, *field) && field->name() != "name" && field->name() != "description")
      return 2;
  }
  if (decoded.ok()) return 0;
  // No such field was stored, but the first one may have had a bad value or a misspelt name.
  if (!decoded.error().code.ends_with(".unknown_field")) return 2;
  return decoded.error().message.find("did you mean") != std::string::npos ? 1 : 0;
}

}  // namespace

Error Study::Fail(std::string_view kind, std::string_view path, std::string message) const {
  return {std::format("study.{}", kind), places.Of(path), std::move(message)};
}

bool IsStudyFile(const std::filesystem::path& file) {
  const std::optional<Format> format = FormatOf(file);
  if (!format || IsClimbingDocument(file)) return false;
  const Result<std::string> bytes = ReadBytes(file);
  if (!bytes.ok()) return false;
  v1::Study study;
  v1::Scenario scenario;
  const int score = MatchScore(*bytes, *format, study);
  return score > 0 && score > MatchScore(*bytes, *format, scenario);
}

Result<Study> LoadStudy(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(file));
  const std::optional<Format> format = FormatOf(file);
  if (!format) return UnknownFormat(file.string(), "study");
  Result<Study> study = ParseStudy(bytes, *format, file.string(), file.parent_path());
  if (!study.ok() && !IsStudyFile(file) && LoadScenario(file).ok()) {
    return Error{"study.is_a_scenario", file.string(),
                 "is a scenario; a study names one, as in scenarios { file: \"door.txtpb\" }"};
  }
  return study;
}

Result<Study> ParseStudy(std::string_view bytes, Format format, std::string_view name,
                         const std::filesystem::path& folder) {
  Study study{.folder = folder, .places = Places(std::string(name))};
  const Document document{study.spec, study.places};
  FOOTHOLD_RETURN_IF_ERROR(Decode(bytes, format, document));
  FOOTHOLD_RETURN_IF_ERROR(CheckFields(document));
  RenameFiles(study.spec, [&](const std::string& file) { return (folder / file).string(); });
  FOOTHOLD_RETURN_IF_ERROR(CheckFilesExist(document));
  FillDefaults(study.spec);
  if (study.spec.name().empty()) study.spec.set_name(DefaultName(name));

  FOOTHOLD_RETURN_IF_ERROR(CheckSeeds(study));
  FOOTHOLD_RETURN_IF_ERROR(ReadSources(study, document));
  FOOTHOLD_RETURN_IF_ERROR(ReadFactors(study, document));
  FOOTHOLD_RETURN_IF_ERROR(CrossFactors(study));
  return study;
}

std::string CanonicalText(const Study& study) { return ToCanonicalText(study.spec, study.folder); }

}  // namespace foothold::scenarios
