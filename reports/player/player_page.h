#ifndef FOOTHOLD_REPORTS_PLAYER_PLAYER_PAGE_H_
#define FOOTHOLD_REPORTS_PLAYER_PLAYER_PAGE_H_

#include <string>

#include "reports/player/replay_data.h"

namespace foothold::reports {

// One HTML file that plays the replays side by side, and uses no network. Requires a replay.
std::string PlayerPage(const ReplayPageData& page);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_PLAYER_PLAYER_PAGE_H_
