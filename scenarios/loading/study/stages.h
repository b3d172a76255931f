// The stages of ParseStudy(), in their order.
#ifndef FOOTHOLD_SCENARIOS_LOADING_STUDY_STAGES_H_
#define FOOTHOLD_SCENARIOS_LOADING_STUDY_STAGES_H_

#include <google/protobuf/repeated_ptr_field.h>

#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"
#include "scenarios/loading/study/study.h"

namespace foothold::scenarios {

// Reads "FIELD=VALUE", found at `path` in a study. Refuses fields that the study would ignore.
Result<Setting> ReadSetting(std::string_view text, const std::string& path, const Document& study);
// Appends the settings of the list at `path`.
Status ReadSettings(const google::protobuf::RepeatedPtrField<std::string>& texts,
                    const std::string& path, const Document& document,
                    std::vector<Setting>& settings);

// Each fills its part of `study`. `document` must wrap `study.spec`.
Status ReadSources(Study& study, const Document& document);
Status ReadFactors(Study& study, const Document& document);
Status CrossFactors(Study& study);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_STUDY_STAGES_H_
