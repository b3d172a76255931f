// Derives a map's floors from the physical world.
#ifndef FOOTHOLD_NAV_SURVEYOR_H_
#define FOOTHOLD_NAV_SURVEYOR_H_

#include <memory>
#include <optional>
#include <vector>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/nav/map_editor.h"

namespace foothold::nav {

// A cell in which a shape at rest ends, or bends, is divided into patches, down to LeastPatch(). A
// shape counts in a patch when it reaches more than 0.1 mm into it. It then fills the whole patch,
// from its lowest to its highest point there. A gap too low for every profile is solid, and so is a
// crack between two floors that every profile walks across.
//
// A terrain is followed only as closely as matters. Away from steps, a sheet that bends by up to
// 3 cm counts as the plane above it. What is too steep or has too little headroom for every profile
// is not divided, unless it stands on a floor or hangs low over one.
class Surveyor {
 public:
  // Both must outlive the surveyor.
  Surveyor(const CollisionWorld& world, MapEditor& editor);
  Surveyor(Surveyor&& other) noexcept;
  ~Surveyor();

  // Fills in a new map.
  void SurveyAll();
  // Updates the cells that the world's change feed touches. The caller must then commit the edits
  // and clear the feed.
  void SurveyChanges();

 private:
  // The shapes over `area` that some profile collides with, from the highest top.
  void ListSpans(const Rect& area, SpanCache& cache, std::vector<SolidSpan>& spans) const;
  void SurveyNew(const CellRect& cells);
  void SurveyCell(Cell cell);
  // The floors over a part of `cell`, unless that has to be divided.
  std::optional<Column> SurveyPatch(Cell cell, const CellRect& subcells);
  // Adds the patches of a part that SurveyPatch() has just refused.
  void Divide(Cell cell, const CellRect& subcells, std::vector<Patch>& patches);

  // These work on spans_, the shapes over `area`.
  void FlattenSheets(const Rect& area);
  bool IsOnePatch() const;
  // Whether a partial span is no floor, and in the way on none.
  bool IsOutOfTheWay(const SolidSpan& span) const;
  bool MayHaveCracks(const Rect& area);
  void FillCracks(const Rect& area);
  void FillCrackAcross(const Rect& area, double Vec2::* axis);
  // Splits `subcells` where a shape ends, or else in the middle. Returns the lower part.
  CellRect LowerPart(const Rect& cell_area, const CellRect& subcells) const;
  Column Floors(const Rect& area);
  bool IsGentle(const SolidSpan& span) const;
  // Whether every profile can walk on all of a partial span's slopes, or on none of them.
  bool HasOneKindOfSlope(const SolidSpan& span) const;

  const CollisionWorld& world_;
  MapEditor& editor_;
  int least_patch_;  // In subcells.
  // Over all profiles. Lengths are in metres.
  int32_t least_headroom_mm_ = Surface::kSky;
  double ample_headroom_ = 0;
  double highest_step_ = 0;
  double steepest_slope_ = 0;
  double widest_crack_;  // That is filled. A cell depends on the shapes this near to it.

  // For the areas that are divided, and for those around them.
  std::unique_ptr<SpanCache> inner_cache_;
  std::unique_ptr<SpanCache> outer_cache_;
  bool look_for_cracks_ = true;  // In the cell that is being surveyed.
  std::vector<SolidSpan> spans_;
  std::vector<SolidSpan> before_;  // On either side of a crack.
  std::vector<SolidSpan> after_;
  std::vector<Surface> floors_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SURVEYOR_H_
