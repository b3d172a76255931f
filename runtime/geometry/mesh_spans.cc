// The parts of a mesh that lie over a rectangle. Each triangle is clipped to the rectangle. Pieces
// that cover it in one plane make a whole span, and neighbours among the rest make partial ones.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/triangle_mesh.h"
#include "runtime/geometry/clipping.h"
#include "runtime/geometry/face.h"
#include "runtime/geometry/mesh_queries.h"
#include "runtime/geometry/short_slope.h"
#include "runtime/geometry/solid.h"
#include "runtime/geometry/span_cache.h"

namespace foothold {
namespace {

// In metres: how far a piece may stray from a plane that it is part of, and the widest gap between
// pieces that still cover an area.
constexpr double kInPlane = 0.002;
constexpr double kHairline = 1e-4;
// Over an area with more pieces than this, every span is partial.
constexpr size_t kMostPieces = 64;

using FlatOutline = Outline<Vec2, 16>;

// The part of one triangle that lies over the area. X and Y are from the area's middle.
struct Piece {
  double HeightAt(Vec2 place) const { return height + Dot(gradient, place); }

  uint32_t triangle = 0;
  bool wall = false;
  bool taken = false;  // A span has it.
  Aabb bounds;
  // A wall has none of the rest.
  std::array<Vec2, 3> corners;  // Of the whole triangle, anticlockwise.
  Vec2 gradient;
  double slope = 0;
  double height = 0;  // Of its plane, in the middle of the area.
  double area = 0;    // Seen from above.
  Outline<Vec2, 9> outline;
};

// Each of these cuts out the part of a face that reaches inside the rectangle from -half to half,
// and returns whether there is any. `origin` is where the solid's centre lies.

bool CutWall(const Face& face, const Vec3& origin, Vec2 half, Piece& piece) {
  const auto& [a, b, c] = face.corners;
  ClippedTriangle part = {{origin + a, origin + b, origin + c}, 3};
  const Vec3 front = WithZ(face.front, 0);
  ClipTo({Min(front, {}).xy() - half, Max(front, {}).xy() + half}, part);
  piece.bounds = {part.corners[0], part.corners[0]};
  for (const Vec3& point : part.points()) piece.bounds = Union(piece.bounds, {point, point});
  return part.size > 0;
}

bool CutSlope(const Face& face, const Vec3& origin, Vec2 half, Piece& piece) {
  const Aabb whole = {origin + face.bounds.min, origin + face.bounds.max};
  if (whole.min.x >= half.x || whole.max.x <= -half.x || whole.min.y >= half.y ||
      whole.max.y <= -half.y)
    return false;
  for (int i = 0; i < 3; ++i) piece.corners[i] = (origin + face.corners[i]).xy();
  // Few edges of a triangle cross a patch, so it is the rectangle that is cut.
  auto& outline = piece.outline;
  for (const Vec2 at : {-half, Vec2{half.x, -half.y}, half, Vec2{-half.x, half.y}})
    outline.corners[outline.size++] = at;
  for (int i = 0; i < 3; ++i) {
    const Vec2 edge = piece.corners[i == 2 ? 0 : i + 1] - piece.corners[i];
    const double inside = Cross(piece.corners[i], edge);
    const double reach = std::abs(edge.y) * half.x + std::abs(edge.x) * half.y;
    if (inside <= -reach) return false;
    if (inside < reach) outline.Keep([&](Vec2 point) { return inside - Cross(point, edge); });
  }
  if (outline.size == 0) return false;

  piece.gradient = face.gradient;
  piece.slope = face.slope;
  piece.height = origin.z + face.corners[0].z - Dot(face.gradient, piece.corners[0]);
  const std::span<const Vec2> points = outline.points();
  const Vec3 first = WithZ(points[0], piece.HeightAt(points[0]));
  Aabb bounds = {first, first};
  for (size_t i = 1; i < points.size(); ++i) {
    const Vec3 point = WithZ(points[i], piece.HeightAt(points[i]));
    bounds = Union(bounds, {point, point});
    piece.area += std::abs(Cross(points[i - 1] - points[0], points[i] - points[0])) / 2;
  }
  // Rounding must not carry a piece beyond its triangle.
  const auto within = [&](const Vec3& point) { return Max(whole.min, Min(point, whole.max)); };
  piece.bounds = {within(bounds.min), within(bounds.max)};
  return true;
}

// Whether the triangles of `pieces` leave nothing of `region` open but hairlines. Adding up their
// areas would not do, since faces may overlap.
bool AreCovering(std::span<Piece* const> pieces, FlatOutline region) {
  for (size_t i = 0; i < pieces.size(); ++i) {
    const auto beyond = [&corners = pieces[i]->corners](int edge) {
      const Vec2 along = corners[(edge + 1) % 3] - corners[edge];
      return [along, from = corners[edge], slack = kHairline * Length(along)](Vec2 point) {
        return Cross(point - from, along) - slack;
      };
    };
    const auto separates = [&](int edge) {
      return std::ranges::all_of(region.points(), [](double d) { return d >= 0; }, beyond(edge));
    };
    if (separates(0) || separates(1) || separates(2)) continue;
    for (int edge = 0; edge < 3 && region.size > 0; ++edge) {
      if (region.full()) return false;
      const auto outside = beyond(edge);
      FlatOutline rest = region;
      rest.Keep(outside);
      if (rest.size == 0) continue;
      if (!AreCovering(pieces.subspan(i + 1), rest)) return false;
      region.Keep([&](Vec2 point) { return -outside(point); });
    }
    return true;
  }
  return false;
}

// Of two partial spans, the one that gives the slope of both: the higher, and then the flatter.
auto SlopePriority(const SolidSpan& span) {
  return std::tuple(std::floor(span.top * 1000 + 0.5), -LengthSquared(span.top_gradient),
                    span.top_gradient.x, span.top_gradient.y);
}

bool HeightsMeet(double low, double high, double other_low, double other_high) {
  return low <= other_high + kHairline && other_low <= high + kHairline;
}

void Absorb(const SolidSpan& other, SolidSpan& span) {
  if (SlopePriority(other) > SlopePriority(span)) span.top_gradient = other.top_gradient;
  span.bottom = std::min(span.bottom, other.bottom);
  span.top = std::max(span.top, other.top);
  span.top_low = std::min(span.top_low, other.top_low);
  span.extent = {Min(WithZ(span.extent.min, 0), WithZ(other.extent.min, 0)).xy(),
                 Max(WithZ(span.extent.max, 0), WithZ(other.extent.max, 0)).xy()};
}

// Makes the spans of one mesh over one area.
class SpanMaker {
 public:
  SpanMaker(const Solid& solid, const Rect& area, SpanCache* cache, std::vector<SolidSpan>& spans)
      : solid_(solid),
        cache_(cache),
        area_(area),
        middle_((area.min + area.max) / 2),
        half_((area.max - area.min) / 2),
        spans_(spans),
        first_span_(spans.size()) {}

  void Add(const Face& face) {
    Piece& piece = *std::construct_at(&slots_[count_].piece);
    piece.triangle = face.triangle;
    piece.wall = face.wall;
    const Vec3 origin = solid_.centre - WithZ(middle_, 0);
    if (!(face.wall ? CutWall(face, origin, half_, piece) : CutSlope(face, origin, half_, piece)))
      return;
    if (!crowded_ && count_ < kMostPieces) {
      pieces_[count_++] = &piece;
      return;
    }
    crowded_ = true;
    AddToLayers(piece);
    while (count_ > 0) AddToLayers(*pieces_[--count_]);
  }

  void Finish() {
    const std::span<Piece*> pieces = {pieces_.data(), count_};
    std::ranges::sort(pieces, {},
                      [](const Piece* piece) { return std::pair(-piece->area, piece->triangle); });
    for (const Piece* piece : pieces) {
      if (!piece->taken && !piece->wall) TryWholeSpan(*piece, pieces);
    }
    for (Piece* piece : pieces) {
      if (!piece->taken) AddPartialSpan(*piece, pieces);
    }
  }

 private:
  // Spares the time to clear pieces that are never used.
  union Slot {
    Slot() {}  // NOLINT(modernize-use-equals-default): the default would be deleted.
    Piece piece;
  };

  SolidSpan PartialSpanOf(const Piece& piece) const {
    const auto in_area = [&](const Vec3& point) {
      return Max(WithZ(area_.min, 0), Min(point + WithZ(middle_, 0), WithZ(area_.max, 0))).xy();
    };
    return {.bottom = piece.bounds.min.z,
            .top = piece.bounds.max.z,
            .top_gradient = piece.gradient,
            .top_low = piece.wall ? piece.bounds.max.z : piece.bounds.min.z,
            .partial = true,
            .extent = {in_area(piece.bounds.min), in_area(piece.bounds.max)}};
  }

  void AddToLayers(const Piece& piece) {
    SolidSpan layer = PartialSpanOf(piece);
    for (size_t i = spans_.size(); i-- > first_span_;) {
      if (!HeightsMeet(layer.bottom, layer.top, spans_[i].bottom, spans_[i].top)) continue;
      Absorb(spans_[i], layer);
      spans_[i] = spans_.back();
      spans_.pop_back();
    }
    spans_.push_back(layer);
  }

  void AddSpan(SolidSpan& span, const Piece& top) {
    if (top.slope > kTangentOf40Degrees) {
      Vec2 sum;
      for (const Vec2 point : top.outline.points()) sum += point;
      const SlopeLine line = SlopeLineAt(top.triangle, top.corners, top.gradient / top.slope,
                                         sum / static_cast<double>(top.outline.size));
      const auto [base, peak] =
          cache_ != nullptr ? cache_->EndsOf(solid_, line) : MeasureShortSlope(solid_, line);
      span.base = base;
      span.peak = std::max(span.top, peak);
    }
    spans_.push_back(span);
  }

  void TryWholeSpan(const Piece& plane, std::span<Piece* const> pieces) {
    std::array<Piece*, kMostPieces> members;
    size_t count = 0;
    double covered = 0;
    const double tilt = std::abs(plane.gradient.x) * half_.x + std::abs(plane.gradient.y) * half_.y;
    for (Piece* piece : pieces) {
      if (piece->taken || piece->wall || piece->bounds.max.z > plane.height + tilt + 2 * kInPlane ||
          piece->bounds.min.z < plane.height - tilt - 2 * kInPlane)
        continue;
      const auto in_plane = [&](Vec2 point) {
        return std::abs(piece->HeightAt(point) - plane.HeightAt(point)) <= kInPlane;
      };
      if (piece != &plane && !std::ranges::all_of(piece->outline.points(), in_plane)) continue;
      members[count++] = piece;
      covered += piece->area;
    }
    const double whole = 4 * half_.x * half_.y;
    const FlatOutline region = {{{-half_, {half_.x, -half_.y}, half_, {-half_.x, half_.y}}}, 4};
    if (plane.area < whole &&
        (covered < 0.9 * whole || !AreCovering({members.data(), count}, region)))
      return;
    SolidSpan span = {
        .bottom = kInfinity, .top = -kInfinity, .top_gradient = plane.gradient, .extent = area_};
    for (Piece* piece : std::span(members.data(), count)) {
      piece->taken = true;
      span.bottom = std::min(span.bottom, piece->bounds.min.z);
      span.top = std::max(span.top, piece->bounds.max.z);
    }
    span.top_low = span.bottom;
    span.bottom_high = span.top;
    AddSpan(span, plane);
  }

  // Pieces on the two sides of a crack stay apart, so that a map can find the crack.
  bool AreNeighbours(const Piece& a, const Piece& b) const {
    const TriangleMesh::Triangle& corners = solid_.mesh->triangles()[a.triangle];
    const auto is_shared = [&](uint32_t vertex) {
      return vertex == corners[0] || vertex == corners[1] || vertex == corners[2];
    };
    return a.wall == b.wall &&
           HeightsMeet(a.bounds.min.z, a.bounds.max.z, b.bounds.min.z, b.bounds.max.z) &&
           std::ranges::count_if(solid_.mesh->triangles()[b.triangle], is_shared) == 2;
  }

  void AddPartialSpan(Piece& first, std::span<Piece* const> pieces) {
    std::array<const Piece*, kMostPieces> members;
    size_t count = 0;
    members[count++] = &first;
    first.taken = true;
    SolidSpan span = PartialSpanOf(first);
    const Piece* top = &first;
    for (size_t next = 0; next < count; ++next) {
      for (Piece* piece : pieces) {
        if (piece->taken || !AreNeighbours(*members[next], *piece)) continue;
        piece->taken = true;
        members[count++] = piece;
        const SolidSpan more = PartialSpanOf(*piece);
        if (SlopePriority(more) > SlopePriority(span)) top = piece;
        Absorb(more, span);
      }
    }
    if (first.wall) {
      span.top_low = span.top;
      span.least_slope = kInfinity;
    } else {
      MeasureSheet({members.data(), count}, span);
    }
    AddSpan(span, *top);
  }

  void MeasureSheet(std::span<const Piece* const> sheet, SolidSpan& span) const {
    const auto [least, greatest] = std::ranges::minmax(sheet, {}, &Piece::slope);
    span.least_slope = least->slope;
    span.greatest_slope = greatest->slope;

    double covered = 0;
    SolidSpan::Slab slab = {.low = kInfinity, .high = -kInfinity};
    for (const Piece* piece : sheet) {
      covered += piece->area;
      slab.gradient += piece->gradient * piece->area;
    }
    // Joined pieces have more area than this where they fold over, and less where they end.
    if (std::abs(covered - 4 * half_.x * half_.y) > kHairline * kHairline) return;
    slab.gradient = slab.gradient / covered;
    for (const Piece* piece : sheet) {
      for (const Vec2 point : piece->outline.points()) {
        const double height = piece->HeightAt(point) - Dot(slab.gradient, point);
        slab.low = std::min(slab.low, height);
        slab.high = std::max(slab.high, height);
      }
    }
    span.slab = slab;
  }

  const Solid& solid_;
  SpanCache* cache_;
  Rect area_;
  Vec2 middle_;
  Vec2 half_;
  std::vector<SolidSpan>& spans_;
  size_t first_span_;
  bool crowded_ = false;
  size_t count_ = 0;
  std::array<Slot, kMostPieces + 1> slots_;
  std::array<Piece*, kMostPieces> pieces_;
};

}  // namespace

void AppendMeshSpans(const Solid& solid, const Rect& area, SpanCache* cache,
                     std::vector<SolidSpan>& spans) {
  SpanMaker maker(solid, area, cache, spans);
  if (const auto near = cache != nullptr ? cache->FacesNear(solid, area) : std::nullopt) {
    for (const uint32_t number : *near) maker.Add(cache->face(number));
  } else {
    ForTrianglesOver(solid, area, [&](uint32_t triangle) { maker.Add(Face(solid, triangle)); });
  }
  maker.Finish();
}

}  // namespace foothold
