// A Scene as a picture.
#ifndef FOOTHOLD_REPORTS_HTML_MAP_PICTURE_H_
#define FOOTHOLD_REPORTS_HTML_MAP_PICTURE_H_

#include <string>

#include "reports/model/records.h"

namespace foothold::reports {

// A <figure> with a key and a scale bar, of bounded size whatever the map and the crowd. Empty for
// a scene without cells. `origin` is taken as the lowest corner of the first cell.
std::string MapPicture(const Scene& scene);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_HTML_MAP_PICTURE_H_
