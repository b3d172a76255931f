// A study's scenarios: reading them once, and resolving them for each condition.
#include <format>
#include <ranges>
#include <set>
#include <system_error>
#include <utility>

#include "scenarios/loading/document/override.h"
#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/study/stages.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

namespace fs = std::filesystem;

fs::path WayBetween(const fs::path& from, const fs::path& to) {
  std::error_code error;
  const fs::path way = fs::relative(to.empty() ? "." : to, from.empty() ? "." : from, error);
  if (error) return fs::absolute(to, error);
  return way == "." ? fs::path() : way;
}

Result<Study::Source> ReadSource(const v1::Study::Source& spec, const std::string& path,
                                 const Study& study, const Document& document) {
  const fs::path file = spec.file();
  if (file.empty()) return document.Fail("missing_field", path, "needs a 'file'");
  const std::optional<Format> format = FormatOf(file);
  if (!format) return UnknownFormat(document.places.Of(FieldPath(path, "file")), "scenario");
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(file));
  Study::Source source = {.to_study_folder = WayBetween(file.parent_path(), study.folder)};
  FOOTHOLD_ASSIGN_OR_RETURN(source.decoded,
                            DecodeScenario(bytes, *format, file.string(), file.parent_path()));
  FOOTHOLD_RETURN_IF_ERROR(ReadSettings(study.spec.set(), "set", document, source.settings));
  FOOTHOLD_RETURN_IF_ERROR(
      ReadSettings(spec.set(), FieldPath(path, "set"), document, source.settings));
  return source;
}

}  // namespace

Status ReadSettings(const google::protobuf::RepeatedPtrField<std::string>& texts,
                    const std::string& path, const Document& document,
                    std::vector<Setting>& settings) {
  for (int i = 0; i < texts.size(); ++i) {
    FOOTHOLD_ASSIGN_OR_RETURN(settings.emplace_back(),
                              ReadSetting(texts[i], ItemPath(path, i), document));
  }
  return {};
}

Status ReadSources(Study& study, const Document& document) {
  if (study.spec.scenarios().empty()) {
    return document.Fail("missing_field", "scenarios",
                         "a study needs a scenario, as in scenarios { file: \"door.txtpb\" }");
  }
  std::set<std::string> names;
  for (int i = 0; i < study.spec.scenarios_size(); ++i) {
    v1::Study::Source& spec = *study.spec.mutable_scenarios(i);
    const std::string path = ItemPath("scenarios", i);
    FOOTHOLD_ASSIGN_OR_RETURN(Study::Source source, ReadSource(spec, path, study, document));
    if (spec.name().empty()) spec.set_name(source.decoded.spec.name());
    if (spec.name().empty()) spec.set_name(DefaultName(spec.file()));
    if (spec.family().empty()) spec.set_family(spec.name());
    if (!names.insert(spec.name()).second) {
      return document.Fail(
          "duplicate_name", path,
          std::format("another scenario is named {} too; give one of them a 'name' in the study",
                      Quoted(spec.name())));
    }
    source.decoded.spec.set_name(spec.name());
    study.sources.push_back(std::move(source));
  }
  return {};
}

std::vector<const Setting*> SettingsOf(const Study& study, const Study::Condition& condition) {
  std::vector<const Setting*> settings;
  for (const Setting& setting : study.sources[condition.scenario].settings)
    settings.push_back(&setting);
  for (size_t factor = 0; factor < condition.levels.size(); ++factor) {
    for (const Setting& setting : study.levels[factor][condition.levels[factor]].settings)
      settings.push_back(&setting);
  }
  return settings;
}

Result<Scenario> ResolveScenario(const Study& study, const Study::Condition& condition) {
  const Study::Source& source = study.sources[condition.scenario];
  Scenario scenario = source.decoded;
  const Document document{scenario.spec, scenario.places};
  RenameFiles(scenario.spec, [](const std::string& name) { return kOwnFileMark + name; });
  for (const Setting* setting : SettingsOf(study, condition)) {
    if (!setting->strategy.empty()) continue;
    const Status applied = ApplyOverride(setting->Assignment(), document);
    if (!applied.ok()) return InCondition(study, condition, applied.error());
  }
  scenario.contender_folder = scenario.folder / source.to_study_folder;
  // By way of the scenario's folder, so that its canonical text is the same from anywhere.
  RenameFiles(scenario.spec, [&](const std::string& name) {
    const fs::path file =
        name[0] == kOwnFileMark ? fs::path(name.substr(1)) : source.to_study_folder / name;
    return (scenario.folder / file).string();
  });
  const Status completed = CompleteScenario(scenario);
  if (!completed.ok()) return InCondition(study, condition, completed.error());
  return scenario;
}

Error InCondition(const Study& study, const Study::Condition& condition, Error error) {
  const std::vector<const Setting*> settings = SettingsOf(study, condition);
  for (const Setting* setting : std::views::reverse(settings)) {
    const std::string option = "--set " + setting->Assignment();
    if (error.where != option && !error.where.starts_with(option + ": ")) continue;
    error.where = std::format("{}: {}{}", study.places.Of(setting->path), setting->Assignment(),
                              error.where.substr(option.size()));
    break;
  }
  error.message = std::format("in {}: {}", ConditionInWords(study, condition), error.message);
  return error;
}

}  // namespace foothold::scenarios
