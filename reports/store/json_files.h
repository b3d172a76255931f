// The JSON files of a result folder. manifest.json holds a study's plan and the build that ran it,
// and is the same in every shard. scenes.json holds what the report draws its maps from.
#ifndef FOOTHOLD_REPORTS_STORE_JSON_FILES_H_
#define FOOTHOLD_REPORTS_STORE_JSON_FILES_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"
#include "reports/store/json_mapping.h"

namespace foothold::reports {

// Raise this when an older release would misread the new files. Adding a metric does not need it.
inline constexpr int kResultFormat = 1;

std::string ManifestText(const StudyRuns& study);

// The study without its slots: `closed_loop` and `shadow_runs` are empty. `file` is for errors.
Result<StudyRuns> ReadManifest(std::string_view text, const std::string& file);

// The top-level keys on which the manifests of the two studies differ.
std::vector<std::string> ManifestDifferences(const StudyRuns& a, const StudyRuns& b);

// The parts that night.json has too.
void MapJson(const JsonField& json, Inputs& inputs);
void MapBuild(const JsonField& json, Manifest& build);

// scenes.json, or nothing if no scene has a cell.
std::optional<std::string> ScenesText(const StudyRuns& study);

// Reads the scenes into the conditions that have none yet. `file` is for errors.
Status ReadScenes(std::string_view text, const std::string& file, StudyRuns& study);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_JSON_FILES_H_
