#ifndef FOOTHOLD_REPORTS_INSPECT_LEVEL_PAGE_H_
#define FOOTHOLD_REPORTS_INSPECT_LEVEL_PAGE_H_

#include <string>
#include <string_view>

#include "reports/inspect/level_report.h"
#include "reports/view3d/model.h"

namespace foothold::reports {

// Only such a page has this text.
inline constexpr std::string_view kLevelPageMark =
    R"(<script id="level" type="application/octet-stream">)";

// One HTML file that shows the model in 3D beside lists of its items, and uses no network. The
// model's profiles are those of the report.
std::string LevelPage(const LevelReport& report, const Model& model);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_INSPECT_LEVEL_PAGE_H_
