#ifndef FOOTHOLD_REPORTS_PLAYER_PLAYER_PAGE_H_
#define FOOTHOLD_REPORTS_PLAYER_PLAYER_PAGE_H_

#include <string>

#include "reports/player/film.h"

namespace foothold::reports {

// One HTML file that plays the films side by side, and uses no network. Requires a film.
std::string PlayerPage(const Screening& screening);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_PLAYER_PLAYER_PAGE_H_
