#ifndef FOOTHOLD_SCENARIOS_LOADING_STUDY_SETTING_H_
#define FOOTHOLD_SCENARIOS_LOADING_STUDY_SETTING_H_

#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"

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

// Reads "FIELD=VALUE", found at `path` in a study. Refuses fields that the study would ignore.
Result<Setting> ReadSetting(std::string_view text, const std::string& path, const Document& study);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_STUDY_SETTING_H_
