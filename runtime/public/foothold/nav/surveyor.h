// Derives a map's floors from the physical world.
#ifndef FOOTHOLD_NAV_SURVEYOR_H_
#define FOOTHOLD_NAV_SURVEYOR_H_

#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/profile.h"

namespace foothold::nav {

// A place where the world stopped a body that the map would have let pass. The map does not know
// where in a cell a shape stands, so it can see a stair or a drop that is not there.
struct Snag {
  ProfileId profile = 0;
  Vec3 feet;
  Vec2 heading;  // Unit.

  void Persist(Archive& archive) {
    archive.Field("profile", profile).Field("feet", feet).Field("heading", heading);
  }
};

// A shape counts in a cell when it reaches more than 1 mm into the cell. It then fills the whole
// cell, from its lowest to its highest point there. A gap too low for every profile is solid.
class Surveyor {
 public:
  // Marks a floor that Learn() has made unwalkable. No real floor gets so steep a slope.
  static constexpr int16_t kSnaggedSlope = INT16_MAX;

  // Both must outlive the surveyor.
  Surveyor(const CollisionWorld& world, MapEditor& editor);

  // Fills in a new map.
  void SurveyAll() { SurveyNew(editor_.map().grid().all()); }
  // Updates the cells that the world's change feed touches. The caller must then commit the edits
  // and clear the feed.
  void SurveyChanges();
  // For each snag, marks the floor that most likely caused it as unwalkable, so that the same path
  // is not found again. The mark affects every profile with the same or a lower step height, until
  // the world changes in that cell. Bare ground is never marked. The caller must commit the edits.
  void Learn(std::span<const Snag> snags);

 private:
  void SurveyNew(const CellRect& cells);
  // The column over `cells`, treated as one large cell.
  Column Survey(const CellRect& cells);

  const CollisionWorld& world_;
  MapEditor& editor_;
  int32_t least_headroom_mm_ = Surface::kSky;
  std::vector<SolidSpan> spans_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SURVEYOR_H_
