// A level's report for the terminal and for programs.
#ifndef FOOTHOLD_REPORTS_INSPECT_LEVEL_OUTPUT_H_
#define FOOTHOLD_REPORTS_INSPECT_LEVEL_OUTPUT_H_

#include <string>
#include <vector>

#include "reports/format/json.h"
#include "reports/inspect/level_report.h"

namespace foothold::reports {

// A summary: the largest regions, and one refusal for each cause between two regions.
std::string LevelText(const LevelReport& report);
// For each profile, the links and refusals that are nearest to `point`.
std::string LevelTextAt(const LevelReport& report, const Vec3& point);
// Everything.
std::string LevelJson(const LevelReport& report);

// The summary, and then a line for each place.
std::vector<std::string> ObstructionLines(const Obstruction& obstruction);
Json ObstructionJson(const Obstruction& obstruction);

// The parts that the terminal, the page and the 3D model share. None is escaped.

// "(1.00, 2.00, 0.00)".
std::string PlaceText(const Vec3& point);
// "Up 'block', from region 1 to 2".
std::string RefusedTitle(const RefusedRecord& refused);
// "mantle, from region 1 to 2".
std::string LinkTitle(const LinkRecord& link);
// "2 (mantle 12, vault 3), 4 (drop 8)": where the ways out of a region lead.
std::string WaysOutText(const ProfileReport& profile, int region);
// "has a path of 4.20 m to (1.00, 2.00, 0.00).", or that it has no path or no goal.
std::string AgentText(const AgentReport& agent);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_INSPECT_LEVEL_OUTPUT_H_
