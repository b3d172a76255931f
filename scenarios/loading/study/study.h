// Loading a study. docs/studies.md describes the format.
#ifndef FOOTHOLD_SCENARIOS_LOADING_STUDY_STUDY_H_
#define FOOTHOLD_SCENARIOS_LOADING_STUDY_STUDY_H_

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"
#include "scenarios/scenario.h"
#include "scenarios/schema/study.pb.h"

namespace foothold::scenarios {

// A value that a study gives to a scenario's field, or to a strategy's parameter.
struct Setting {
  std::string strategy;  // "chunk" in "chunk:size=8". Empty for a scenario's field.
  std::string field;     // "size", or "crowds[0].count".
  std::string value;
  std::string path;  // The study's field that this setting came from.

  std::string Target() const { return strategy.empty() ? field : strategy + ":" + field; }
  std::string Assignment() const { return field + "=" + value; }
};

inline constexpr int kMostConditions = 100'000;  // Before exclusions.

// A study whose own text is valid. The caller must call ResolveScenario() for each condition, and
// check the contenders, the parameters of strategies and the metric.
struct Study {
  struct Source {
    Scenario decoded;                       // As written: not checked, and without defaults.
    std::filesystem::path to_study_folder;  // Relative to the scenario's folder.
    std::vector<Setting> settings;          // The study's settings, then this source's.
  };
  struct Level {
    std::string name;
    std::vector<Setting> settings;
  };
  struct Condition {
    size_t scenario = 0;
    std::vector<size_t> levels;  // [factor]
  };

  // Defaults are filled in, except those that depend on the list of strategies. File names work
  // from the current directory.
  v1::Study spec;
  std::filesystem::path folder;  // The folder that file names were relative to.
  Places places;

  std::vector<Source> sources;             // [scenario]
  std::vector<std::vector<Level>> levels;  // [factor][level]
  std::vector<Condition> conditions;  // Without the excluded ones. The last factor varies fastest.

  // `kind` ends the code, as in "study.invalid_value".
  Error Fail(std::string_view kind, std::string_view path, std::string message) const;
};

// Whether a file is meant as a study, valid or not, and not as a scenario.
bool IsStudyFile(const std::filesystem::path& file);

// Reads text, JSON or binary, by the extension, and the files of its scenarios.
Result<Study> LoadStudy(const std::filesystem::path& file);
// The same from memory. `name` stands for the file's name, and `folder` for its folder.
Result<Study> ParseStudy(std::string_view bytes, Format format, std::string_view name,
                         const std::filesystem::path& folder = {});

// Text format with the defaults written out. Loading it from the same folder gives the same text.
std::string CanonicalText(const Study& study);

// A condition's settings, in the order in which they apply. The pointers are into `study`.
std::vector<const Setting*> SettingsOf(const Study& study, const Study::Condition& condition);

// The factor's own `unit`, or else the one that all its fields share. May be empty.
std::string UnitOfFactor(const Study& study, int factor);

// "warehouse, crowd=30, response=REPLAN".
std::string ConditionInWords(const Study& study, const Study::Condition& condition);

// Applies a condition's settings, except the strategies' parameters, and loads the result.
Result<Scenario> ResolveScenario(const Study& study, const Study::Condition& condition);

// Adds the condition's name to an error about its scenario. If a setting caused the error, the
// error's place becomes that setting's place in the study.
Error InCondition(const Study& study, const Study::Condition& condition, Error error);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_STUDY_STUDY_H_
