#include "runtime/geometry/span_cache.h"

#include <algorithm>
#include <ranges>

#include "runtime/geometry/mesh_queries.h"

namespace foothold {

void SpanCache::Clear() {
  levels_.clear();
  near_.clear();
  faces_.clear();
  measured_.clear();
}

void SpanCache::DropLastLevel() {
  near_.resize(levels_.back().first_near);
  faces_.erase(faces_.begin() + static_cast<ptrdiff_t>(levels_.back().first_face), faces_.end());
  levels_.pop_back();
}

std::optional<std::span<const uint32_t>> SpanCache::FacesNear(const Solid& solid,
                                                              const Rect& area) {
  constexpr size_t kFewFaces = 3;  // Are not worth sifting.
  constexpr size_t kMostKept = 8192;
  const auto holds_area = [&](const Rect& outer) {
    return outer.min.x <= area.min.x && outer.min.y <= area.min.y && area.max.x <= outer.max.x &&
           area.max.y <= outer.max.y;
  };
  const auto faces_of = [&](const Level& level) {
    return std::span<const uint32_t>(near_).first(level.end_near).subspan(level.first_near);
  };
  while (!levels_.empty() && !holds_area(levels_.back().area)) DropLastLevel();

  Level level = {&solid, area, near_.size(), near_.size(), faces_.size()};
  const Vec2 middle = (area.min + area.max) / 2 - solid.centre.xy();
  const Vec2 half = (area.max - area.min) / 2;
  const auto outer = std::ranges::find(levels_.rbegin(), levels_.rend(), &solid, &Level::solid);
  if (outer != levels_.rend()) {
    if (outer->end_near - outer->first_near <= kFewFaces ||
        (outer->area.min == area.min && outer->area.max == area.max))
      return faces_of(*outer);
    for (size_t i = outer->first_near; i < outer->end_near; ++i) {
      const uint32_t number = near_[i];
      if (faces_[number].IsNear(middle, half)) near_.push_back(number);
    }
  } else {
    ForTrianglesOver(solid, area, [&](uint32_t triangle) {
      if (faces_.size() > kMostKept) return;
      const Face face(solid, triangle);
      if (!face.IsNear(middle, half)) return;
      near_.push_back(static_cast<uint32_t>(faces_.size()));
      faces_.push_back(face);
    });
  }
  level.end_near = near_.size();
  levels_.push_back(level);
  if (faces_.size() <= kMostKept) return faces_of(level);
  DropLastLevel();
  return std::nullopt;
}

SlopeEnds SpanCache::EndsOf(const Solid& solid, const SlopeLine& line) {
  constexpr size_t kSlots = 2039;
  measured_.resize(kSlots);
  Measured& slot = measured_[(size_t{line.triangle} * 101 + line.strip) % kSlots];
  if (slot.solid != &solid || slot.line != line)
    slot = {&solid, line, MeasureShortSlope(solid, line)};
  return slot.ends;
}

}  // namespace foothold
