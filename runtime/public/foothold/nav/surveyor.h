// Derives a map's floors from the physical world.
#ifndef FOOTHOLD_NAV_SURVEYOR_H_
#define FOOTHOLD_NAV_SURVEYOR_H_

#include <span>
#include <vector>

#include "foothold/geometry/collision_world.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/snag.h"

namespace foothold::nav {

// A shape counts in a cell when it reaches more than 1 mm into it, and then it counts as filling
// the whole cell over the heights that it has there. Gaps too low for any profile are solid.
class Surveyor {
 public:
  // The slope of a floor that Learn() has given up. No survey finds one so steep.
  static constexpr int16_t kSnaggedSlope = INT16_MAX;

  // Both must outlive the surveyor.
  Surveyor(const CollisionWorld& world, MapEditor& editor);

  // Fills in a new map.
  void SurveyAll() { SurveyNew(editor_.map().grid().all()); }
  // Edits the cells under the world's change feed. The caller commits, and clears the feed.
  void SurveyChanges();
  // For each snag, gives up the floor that most likely caused it, so that the same path is not
  // found again. That holds for every profile that steps no higher, until the world changes over
  // that cell. Bare ground is never given up. The caller commits.
  void Learn(std::span<const Snag> snags);

 private:
  void SurveyNew(const CellRect& cells);
  // What stands over `cells`, as if they were one.
  Column Survey(const CellRect& cells);

  const CollisionWorld& world_;
  MapEditor& editor_;
  int32_t least_headroom_mm_ = Surface::kSky;
  std::vector<SolidSpan> spans_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SURVEYOR_H_
