// scenes.json: what the report draws its maps from.
#ifndef FOOTHOLD_REPORTS_STORE_SCENES_H_
#define FOOTHOLD_REPORTS_STORE_SCENES_H_

#include <optional>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"

namespace foothold::reports {

// Nothing if no scene has a cell.
std::optional<std::string> ScenesText(const StudyRuns& study);

// Reads the scenes into the conditions that have none yet. `file` is for errors.
Status ReadScenes(std::string_view text, const std::string& file, StudyRuns& study);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_SCENES_H_
