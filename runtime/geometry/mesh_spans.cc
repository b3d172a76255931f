// The parts of a mesh that lie over a rectangle. Each triangle is clipped to the rectangle. Pieces
// that cover it in one plane make a whole span, and neighbours among the rest make partial ones.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/triangle_mesh.h"
#include "runtime/geometry/clipping.h"
#include "runtime/geometry/mesh_queries.h"
#include "runtime/geometry/short_slope.h"
#include "runtime/geometry/solid.h"

namespace foothold {
namespace {

// In metres: how far a piece may stray from a plane that it is part of, the widest gap between
// pieces that still cover an area, and the thickness behind a vertical face.
constexpr double kInPlane = 0.002;
constexpr double kHairline = 1e-4;
constexpr double kWallThickness = 3e-4;
// A face is vertical if its unit normal rises less than this.
constexpr double kWallRise = 0.01;
// Over an area with more pieces than this, every span is partial.
constexpr size_t kMostPieces = 64;

using FlatOutline = Outline<Vec2, 16>;

// The part of one triangle that lies over the area. X and Y are from the area's middle.
struct Piece {
  double HeightAt(Vec2 place) const { return height + Dot(gradient, place); }

  uint32_t triangle = 0;
  bool wall = false;
  bool taken = false;           // A span has it.
  std::array<Vec2, 3> corners;  // Of the whole triangle. Anticlockwise, unless it is a wall.
  Vec2 gradient;                // Zero for a wall, whose top counts as level.
  double height = 0;            // Of its plane, in the middle of the area.
  double area = 0;              // Seen from above.
  ClippedTriangle outline;
  Aabb bounds;
};

enum class Overlap { kNone, kSome, kAll };

// How much of the rectangle from -half to half an anticlockwise triangle may cover.
Overlap OverlapOf(const std::array<Vec2, 3>& corners, Vec2 half) {
  Overlap overlap = Overlap::kAll;
  for (int i = 0; i < 3; ++i) {
    const Vec2 edge = corners[(i + 1) % 3] - corners[i];
    const double inside = Cross(corners[i], edge);
    const double reach = std::abs(edge.y) * half.x + std::abs(edge.x) * half.y;
    if (inside <= -reach) return Overlap::kNone;
    if (inside < reach) overlap = Overlap::kSome;
  }
  return overlap;
}

// Returns false if the triangle does not reach inside the rectangle from -half to half.
bool CutPiece(const std::array<Vec3, 3>& corners, Vec2 half, Piece& piece) {
  const auto& [a, b, c] = corners;
  const Vec3 normal = Cross(b - a, c - a);
  piece.wall = normal.z * normal.z < kWallRise * kWallRise * LengthSquared(normal);
  piece.corners = {a.xy(), (normal.z < 0 ? c : b).xy(), (normal.z < 0 ? b : c).xy()};
  piece.outline.size = 3;
  std::ranges::copy(corners, piece.outline.corners.begin());
  if (piece.wall) {
    const Vec3 front = Normalized(normal) * kWallThickness;
    ClipTo({Min(front, {}).xy() - half, Max(front, {}).xy() + half}, piece.outline);
  } else {
    const Overlap overlap = OverlapOf(piece.corners, half);
    if (overlap == Overlap::kNone) return false;
    piece.gradient = Vec2{} - normal.xy() / normal.z;
    piece.height = a.z - Dot(piece.gradient, a.xy());
    if (overlap == Overlap::kSome) {
      ClipTo({-half, half}, piece.outline);
    } else {
      piece.outline.size = 0;
      for (const Vec2 at : {-half, Vec2{half.x, -half.y}, half, Vec2{-half.x, half.y}})
        piece.outline.corners[piece.outline.size++] = WithZ(at, piece.HeightAt(at));
    }
  }
  const std::span<const Vec3> points = piece.outline.points();
  if (points.empty()) return false;
  piece.bounds = {points[0], points[0]};
  for (size_t i = 1; i < points.size(); ++i) {
    piece.bounds = Union(piece.bounds, {points[i], points[i]});
    piece.area +=
        std::abs(Cross((points[i - 1] - points[0]).xy(), (points[i] - points[0]).xy())) / 2;
  }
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
      const FlatOutline rest = region.Where(outside);
      if (rest.size == 0) continue;
      if (!AreCovering(pieces.subspan(i + 1), rest)) return false;
      region = region.Where([&](Vec2 point) { return -outside(point); });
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
  SpanMaker(const Solid& solid, const Rect& area, std::vector<SolidSpan>& spans)
      : solid_(solid),
        area_(area),
        middle_((area.min + area.max) / 2),
        half_((area.max - area.min) / 2),
        spans_(spans),
        first_span_(spans.size()) {}

  void Add(uint32_t triangle) {
    std::array<Vec3, 3> corners = solid_.mesh->CornersOf(triangle);
    const Vec3 origin = solid_.centre - WithZ(middle_, 0);
    for (Vec3& corner : corners) corner = origin + solid_.DirectionToWorld(corner);
    Piece& piece = *std::construct_at(&slots_[count_].piece);
    piece.triangle = triangle;
    if (!CutPiece(corners, half_, piece)) return;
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

  void AddSpan(SolidSpan span, const Piece& top) {
    Vec2 sum;
    for (const Vec3& point : top.outline.points()) sum += point.xy();
    MeasureShortSlope(solid_, top.triangle, middle_ + sum / static_cast<double>(top.outline.size),
                      span);
    spans_.push_back(span);
  }

  void TryWholeSpan(const Piece& plane, std::span<Piece* const> pieces) {
    std::array<Piece*, kMostPieces> members;
    size_t count = 0;
    double covered = 0;
    for (Piece* piece : pieces) {
      const auto in_plane = [&](const Vec3& point) {
        return std::abs(point.z - plane.HeightAt(point.xy())) <= kInPlane;
      };
      if (piece->taken || piece->wall || !std::ranges::all_of(piece->outline.points(), in_plane))
        continue;
      members[count++] = piece;
      covered += piece->area;
    }
    const double whole = 4 * half_.x * half_.y;
    const FlatOutline region = {{{-half_, {half_.x, -half_.y}, half_, {-half_.x, half_.y}}}, 4};
    if (plane.area < whole &&
        (covered < 0.9 * whole || !AreCovering({members.data(), count}, region)))
      return;
    SolidSpan span = PartialSpanOf(plane);
    for (Piece* piece : std::span(members.data(), count)) {
      piece->taken = true;
      Absorb(PartialSpanOf(*piece), span);
    }
    span.top_gradient = plane.gradient;
    span.partial = false;
    span.extent = area_;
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
    if (first.wall) span.top_low = span.top;
    AddSpan(span, *top);
  }

  const Solid& solid_;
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

void AppendMeshSpans(const Solid& solid, const Rect& area, std::vector<SolidSpan>& spans) {
  const Aabb bounds = solid.Bounds();
  constexpr Vec3 kReach = Vec3{2, 2, 2} * kWallThickness;
  const Vec3 low = Max(bounds.min, WithZ(area.min, -kInfinity)) - kReach;
  const Vec3 high = Min(bounds.max, WithZ(area.max, kInfinity)) + kReach;
  if (low.x > high.x || low.y > high.y) return;
  SpanMaker maker(solid, area, spans);
  ForTrianglesNear(solid, {low, high}, [&](uint32_t triangle) { maker.Add(triangle); });
  maker.Finish();
}

}  // namespace foothold
