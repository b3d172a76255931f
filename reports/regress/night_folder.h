// The files that hold a night: night.json, history.json, and a result folder for each comparison.
#ifndef FOOTHOLD_REPORTS_REGRESS_NIGHT_FOLDER_H_
#define FOOTHOLD_REPORTS_REGRESS_NIGHT_FOLDER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "reports/regress/night.h"
#include "reports/store/output_folder.h"

namespace foothold::reports::regress {

inline constexpr const char* kNightFile = "night.json";
inline constexpr const char* kHistoryFile = "history.json";
inline constexpr const char* kComparisonsFolder = "comparisons";
inline constexpr const char* kSoakFolder = "soak";

bool HoldsNight(const std::filesystem::path& folder);

// Relative to the night's folder.
std::filesystem::path FolderOfComparison(const std::string& name);

// night.json and history.json.
std::vector<OutputFile> NightFiles(const Night& night);

// Reads all of a night. A comparison whose folder has been removed becomes a missing case.
Result<Night> ReadNight(const std::filesystem::path& folder);

// Only night.json, without the history and the comparisons.
Result<Night> ReadCasesOfNight(const std::filesystem::path& folder);

// Empty if the folder has none.
Result<History> ReadHistory(const std::filesystem::path& folder);

// Renames a damaged history.json to an unused name, and returns the new path.
Result<std::filesystem::path> SetHistoryAside(const std::filesystem::path& folder);

// For passing a case between processes.
std::string CaseText(const Case& item);
Result<Case> ReadCase(std::string_view text);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_NIGHT_FOLDER_H_
