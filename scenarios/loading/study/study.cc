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

constexpr int kMostSeeds = 100'000;
constexpr int kMostLevels = 10'000;

constexpr std::initializer_list<FieldRule> kStudyRules = {
    {.field = "Study.scenarios", .limit_unit = "scenarios", .most_items = kMostLevels},
    {.field = "Study.strategies", .limit_unit = "strategies", .most_items = 256},
    {.field = "Study.contenders", .limit_unit = "contenders", .most_items = 256},
    {.field = "Study.factors", .limit_unit = "factors", .most_items = kMostFactors},
    {.field = "Study.exclude", .limit_unit = "exclusions", .most_items = 1000},
    {.field = "Study.set", .limit_unit = "settings", .most_items = 1000},
    {.field = "Study.seeds",
     .range = Range{1, kMostSeeds},
     .fallback = "10",
     .limit_unit = "seeds"},
    {.field = "Study.first_seed", .fallback = "1"},
    {.field = "Study.tuning_seeds", .range = Range{0, kMostSeeds}, .limit_unit = "seeds"},
    {.field = "Study.first_tuning_seed", .fallback = "1000001"},
    {.field = "Study.primary_metric", .fallback = "score"},
    {.field = "Study.driver", .fallback = "none"},
    {.field = "Study.time_limit_seconds", .range = Range{0.001, 1e7}, .fallback = "3600"},

    {.field = "Study.Source.file", .is_file = true},
    {.field = "Study.Contender.strategy", .fallback = "corridor"},
    {.field = "Study.Contender.set", .limit_unit = "settings", .most_items = 1000},
    {.field = "Study.Factor.field", .limit_unit = "fields", .most_items = 64},
    {.field = "Study.Factor.numbers",
     .limit_unit = "levels",
     .most_items = kMostLevels,
     .choice = "levels"},
    {.field = "Study.Factor.values",
     .limit_unit = "levels",
     .most_items = kMostLevels,
     .choice = "levels"},
    {.field = "Study.Factor.levels",
     .limit_unit = "levels",
     .most_items = kMostLevels,
     .choice = "levels"},
};

const Schema& StudySchema() {
  static const Schema kSchema("study", *v1::Study::descriptor()->file(), kStudyRules);
  return kSchema;
}

Status CheckSeeds(const Study& study) {
  const v1::Study& spec = study.spec;
  const bool tunes = std::ranges::any_of(spec.factors(), &v1::Study::Factor::tuned);
  if (tunes != (spec.tuning_seeds() > 0)) {
    return study.Fail("conflict", "tuning_seeds",
                      tunes ? "a tuned factor needs some" : "no factor has 'tuned: true'");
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
                    std::format("the tuning seeds, {} to {}, overlap those reported, {} to {}",
                                spec.first_tuning_seed(), last_tuning, spec.first_seed(), last));
}

// How well some bytes read as one kind of document, from 0 to 2.
int Likeness(std::string_view bytes, Format format, const Schema& schema, Message& root) {
  Places places;
  const Status decoded = Decode(bytes, format, {schema, root, places});
  for (const Field* field : FieldsOf(root)) {
    if (IsGiven(root, *field) && field->name() != "name" && field->name() != "description")
      return 2;
  }
  if (decoded.ok()) return 0;
  // The first field of its own may have a bad value, or be the misspelt one.
  if (!decoded.error().code.ends_with(".unknown_field")) return 2;
  return decoded.error().message.find("did you mean") != std::string::npos ? 1 : 0;
}

}  // namespace

Error Study::Fail(std::string_view kind, std::string_view path, std::string message) const {
  return {std::format("{}.{}", StudySchema().name(), kind), places.Of(path), std::move(message)};
}

bool IsStudyFile(const std::filesystem::path& file) {
  const std::optional<Format> format = FormatOf(file);
  if (!format || IsClimbingDocument(file)) return false;
  const Result<std::string> bytes = ReadBytes(file);
  if (!bytes.ok()) return false;
  v1::Study study;
  v1::Scenario scenario;
  const int likeness = Likeness(*bytes, *format, StudySchema(), study);
  return likeness > 0 && likeness > Likeness(*bytes, *format, ScenarioSchema(), scenario);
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
  const Document document{StudySchema(), study.spec, study.places};
  FOOTHOLD_RETURN_IF_ERROR(Decode(bytes, format, document));
  FOOTHOLD_RETURN_IF_ERROR(CheckFields(document));
  RenameFiles(document.schema, study.spec,
              [&](const std::string& file) { return (folder / file).string(); });
  FOOTHOLD_RETURN_IF_ERROR(CheckFilesExist(document));
  FillDefaults(document.schema, study.spec);
  if (study.spec.name().empty()) study.spec.set_name(DefaultName(name));

  FOOTHOLD_RETURN_IF_ERROR(CheckSeeds(study));
  FOOTHOLD_RETURN_IF_ERROR(ReadSources(study, document));
  FOOTHOLD_RETURN_IF_ERROR(ReadFactors(study, document));
  FOOTHOLD_RETURN_IF_ERROR(CrossFactors(study));
  return study;
}

std::string CanonicalText(const Study& study) {
  return ToCanonicalText(StudySchema(), study.spec, study.folder);
}

}  // namespace foothold::scenarios
