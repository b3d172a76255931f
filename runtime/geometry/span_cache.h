#ifndef FOOTHOLD_RUNTIME_GEOMETRY_SPAN_CACHE_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_SPAN_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/vec.h"
#include "runtime/geometry/face.h"
#include "runtime/geometry/short_slope.h"
#include "runtime/geometry/solid.h"

namespace foothold {

// What one CollisionWorld::CachedSpansOver() leaves for the next. A survey divides an area again
// and again, and the faces near each part are among the few that were near the whole.
class SpanCache {
 public:
  // Must be called whenever the world has changed.
  void Clear();

  // The numbers of the faces of a mesh that are near `area`, until the next call. Nothing if they
  // are too many to keep.
  std::optional<std::span<const uint32_t>> FacesNear(const Solid& solid, const Rect& area);
  const Face& face(uint32_t number) const { return faces_[number]; }

  // The same as MeasureShortSlope().
  SlopeEnds EndsOf(const Solid& solid, const SlopeLine& line);

 private:
  // An area that was asked about. It lies inside those of the levels before it.
  struct Level {
    const Solid* solid = nullptr;
    Rect area;
    size_t first_near = 0;  // Its part of near_.
    size_t end_near = 0;
    size_t first_face = 0;  // The first of faces_ that no earlier level needs.
  };
  struct Measured {
    const Solid* solid = nullptr;
    SlopeLine line;
    SlopeEnds ends;
  };

  void DropLastLevel();

  std::vector<Level> levels_;
  std::vector<uint32_t> near_;
  std::vector<Face> faces_;
  std::vector<Measured> measured_;  // A hash table, in which a newcomer takes the slot.
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_SPAN_CACHE_H_
