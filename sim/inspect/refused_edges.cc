#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <utility>

#include "runtime/climbing/directions.h"
#include "runtime/links/edge_links.h"
#include "runtime/nav/search/lattice.h"
#include "sim/inspect/place_index.h"
#include "sim/inspect/reasons.h"
#include "sim/inspect/refused.h"

namespace foothold::sim {
namespace {

using climbing::kUp;
using links::Edge;
using reports::RefusedRecord;

// In metres. Edges up to this high are reported.
constexpr double kAnyHeight = 1000;

class EdgeSurvey {
 public:
  EdgeSurvey(const Subject& subject, const Regions& regions)
      : subject_(subject),
        regions_(regions),
        map_(subject.map()),
        body_(subject.profile().body),
        scanner_(subject.world(), map_, subject.id(), {body_.height, kAnyHeight, kAnyHeight}),
        environment_{subject.world(), map_, subject.graphs(), subject.tick_seconds()},
        tile_metres_(scanner_.side() * map_.grid().cell_size),
        tried_places_(0.7 * tile_metres_) {
    if (subject.abilities())
      links_.emplace(validator_.emplace(environment_, *subject.abilities(), 0));
  }

  std::vector<RefusedRecord> Run() {
    const int side = scanner_.side();
    const nav::Cell last = map_.grid().all().max;
    nav::CellRect{{0, 0}, {last.x / side, last.y / side}}.ForEach([&](nav::Cell square) {
      for (int direction = 0; direction < nav::kDirections; direction += 2) {
        for (const Edge& edge : scanner_.Scan({square, direction})) Consider(edge);
      }
    });
    regions_.ForEachStandingPoint([&](nav::Location at) {
      for (int direction = 0; direction < nav::kDirections; direction += 2) {
        if (map_.node(subject_.id(), at).CanMove(direction)) continue;
        if (const std::optional<Edge> edge = UnscannedRise(at, nav::kSteps[direction]))
          Consider(*edge);
      }
    });
    return std::move(refused_);
  }

 private:
  struct Tried {
    Vec2 across;
    double height = 0;
  };

  Vec3 FeetOf(const Edge& edge) const { return map_.StandingPoint(subject_.id(), edge.from); }
  double HeightOf(const Edge& edge) const { return nav::Metres(edge.floor_mm) - FeetOf(edge).z; }

  // Looks at the real shapes for what the scanner misses: a slope that rises little within its
  // reach, and a top that the map leaves out because it has no headroom.
  std::optional<Edge> UnscannedRise(nav::Location from, nav::Cell step) {
    constexpr double kInside = 0.03;
    constexpr double kLeastOpening = 0.2;
    const Vec3 feet = map_.StandingPoint(subject_.id(), from);
    const double reach = 2 * subject_.profile().footprint() + map_.grid().cell_size;
    const CollisionWorld& world = subject_.world();
    const std::optional<Hit> face = world.Raycast(
        feet + kUp * body_.step_height, Vec3{step.x * reach, step.y * reach, 0}, body_.filter);
    if (!face || face->fraction == 0 || face->normal.z >= Cos(body_.max_slope_radians))
      return std::nullopt;
    const Vec2 across = -Normalized(face->normal.xy());
    if (IsSlope(*face)) {
      return Edge{.from = from,
                  .across = across,
                  .floor_mm = nav::Millimetres(face->point.z + body_.step_height),
                  .slope_permille = nav::Millimetres(Length(face->normal.xy()) / face->normal.z)};
    }
    const Vec2 behind = face->point.xy() + across * kInside;
    world.SpansOver({behind, behind + Vec2{0.001, 0.001}}, spans_);
    std::optional<double> top;
    for (const SolidSpan& span : spans_) {
      if (span.top <= face->point.z || span.top > top.value_or(feet.z + 2 * body_.height)) continue;
      const Vec3 over = WithZ(behind, span.top + kInside);
      const std::optional<Hit> ceiling = world.Raycast(over, kUp * body_.height, body_.filter);
      if (ceiling && ceiling->point.z - span.top >= kLeastOpening &&
          !world.Raycast(WithZ(feet.xy(), over.z), WithZ(behind - feet.xy(), 0), body_.filter))
        top = span.top;
    }
    if (!top || nav::Millimetres(*top) >= map_.surface(from)->ceiling_mm) return std::nullopt;
    return Edge{.from = from, .across = across, .floor_mm = nav::Millimetres(*top)};
  }

  void Consider(const Edge& edge) {
    const double height = HeightOf(edge);
    const auto is_alike = [&](size_t index) {
      const Tried& other = tried_[index];
      if (Dot(other.across, edge.across) <= 0.5) return false;
      // A slope has no one height.
      if (IsTooSteep(edge)) return other.height > 0;
      return std::abs(other.height - height) <= std::max(body_.step_height, std::abs(height) / 4);
    };
    if (std::ranges::any_of(tried_places_.Near(FeetOf(edge)), is_alike)) return;
    std::optional<RefusedRecord> record;
    if (!IsCrossedNearby(edge)) {
      record = height > 0 ? RefusedRise(edge) : RefusedFall(edge);
      if (!record) return;
      record->from_region = regions_.Of(edge.from);
      refused_.push_back(*std::move(record));
    }
    tried_places_.Add(FeetOf(edge), tried_.size());
    tried_.push_back({edge.across, height});
  }

  // Whether a link or a drop crosses the same edge, from within a tile of this place.
  bool IsCrossedNearby(const Edge& edge) {
    const nav::Lattice lattice(map_, subject_.id(), sweeper_);
    const Vec3 feet = FeetOf(edge);
    const double height = HeightOf(edge);
    bool crossed = false;
    const auto consider = [&](const Vec3& from, const Vec3& to, double highest) {
      const double beyond = height > 0 ? highest - from.z : to.z - from.z;
      crossed = crossed || (Dot(Normalized((to - from).xy()), edge.across) > 0.5 &&
                            beyond / height >= 1 - body_.step_height / std::abs(height));
    };
    const nav::CellRect near = nav::CellRect{edge.from.cell, edge.from.cell}.Grown(scanner_.side());
    map_.grid().Clip(near).ForEach([&](nav::Cell cell) {
      for (nav::Location at = {cell}; !crossed && map_.surface(at) != nullptr; ++at.layer) {
        if (regions_.Of(at) != regions_.Of(edge.from)) continue;
        const Vec3 from = map_.StandingPoint(subject_.id(), at);
        if (std::abs(from.z - feet.z) > body_.height / 2) continue;
        lattice.ForEachLink(at, [&](const nav::Link& link) {
          consider(from, link.course.back(), std::ranges::max(link.course, {}, &Vec3::z).z);
        });
        if (height > 0) continue;
        lattice.ForEachDrop(at, [&](nav::Location to, int, double) {
          consider(from, map_.StandingPoint(subject_.id(), to), from.z);
        });
      }
    });
    return crossed;
  }

  // The first standing point on the top that an edge leads to.
  std::optional<nav::Location> StandingPointOnTop(const Edge& edge) const {
    const nav::Grid& grid = map_.grid();
    const double top = nav::Metres(edge.floor_mm);
    for (int half = 1; half <= 2 * (scanner_.fall_cells() + 2); ++half) {
      const double ahead = half * grid.cell_size / 2;
      for (nav::Location at = {grid.CellAt(FeetOf(edge).xy() + edge.across * ahead)};
           const nav::Surface* floor = map_.surface(at); ++at.layer) {
        const double z = nav::Metres(floor->floor_mm);
        if (regions_.Of(at) != reports::kNoRegion && z - FeetOf(edge).z > body_.step_height &&
            std::abs(z - top) <= body_.step_height + ahead * edge.slope_permille / 1000)
          return at;
      }
    }
    return std::nullopt;
  }

  // The first standing point up the slope that begins at `face`.
  std::optional<nav::Location> StandingPointAbove(const Hit& face) const {
    constexpr double kLongestSlope = 30;  // In metres.
    const nav::Grid& grid = map_.grid();
    const Vec2 stride = -Normalized(face.normal.xy()) * grid.cell_size;
    const double most_rise =
        body_.step_height + 2 * grid.cell_size * Length(face.normal.xy()) / face.normal.z;
    Vec3 place = face.point;
    for (int left = nav::Floor(kLongestSlope / grid.cell_size); left > 0; --left) {
      nav::Location at = {grid.CellAt(place.xy() + stride)};
      const auto rise = [&] { return nav::Metres(map_.surface(at)->floor_mm) - place.z; };
      while (map_.surface(at) != nullptr && rise() < -body_.step_height) ++at.layer;
      if (map_.surface(at) == nullptr || rise() > most_rise) break;
      const Vec3 next = place + WithZ(stride, rise());
      // The map also has the floors behind a wall.
      if (!IsOpen(place + kUp * body_.step_height, next + kUp * body_.step_height)) break;
      if (regions_.Of(at) != reports::kNoRegion) return at;
      place = next;
    }
    return std::nullopt;
  }

  // A step's own height, without what a slope rises between the body and the step.
  double HeightAtFace(const Edge& edge, const Hit& face) const {
    constexpr double kBefore = 0.005;
    const double height = HeightOf(edge);
    const Vec3 top =
        WithZ(face.point.xy() + face.normal.xy() * kBefore, nav::Metres(edge.floor_mm));
    const std::optional<Hit> floor = subject_.world().Raycast(top, kUp * -height, body_.filter);
    const bool on_slope =
        floor && floor->normal.z < 1 && floor->normal.z >= Cos(body_.max_slope_radians);
    return on_slope && top.z - floor->point.z > body_.step_height ? top.z - floor->point.z : height;
  }

  // The face under a rise's top. Nothing if a lower obstacle stands before it, or if it is part of
  // a ramp or a stair, which is not what stops the body.
  std::optional<Hit> FaceOf(const Edge& edge) const {
    constexpr double kFeeler = 0.01;
    constexpr double kOneFace = 0.15;  // How far a face may step back, in metres.
    const Vec3 feet = FeetOf(edge);
    const double top = nav::Metres(edge.floor_mm);
    const double reach = scanner_.fall_cells() * map_.grid().cell_size;
    const auto face_above = [&](double z) {
      return subject_.world().Sweep(
          {WithZ(feet.xy(), z - kFeeler), kFeeler, std::max(top - z, 0.0) + 2 * kFeeler},
          WithZ(edge.across * reach, 0), body_.filter);
    };
    const std::optional<Hit> first = face_above(feet.z + body_.step_height);
    if (!first || first->normal.z >= Cos(body_.max_slope_radians)) return std::nullopt;
    if (IsSteepSlope(edge, *first)) return first;
    const std::optional<Hit> face =
        face_above(std::max(top - kOneFace, feet.z + body_.step_height));
    const double lean = std::max(first->normal.z, 0.0) / Length(first->normal.xy());
    if (!face || (face->fraction - first->fraction) * reach > kOneFace + lean * (top - feet.z))
      return std::nullopt;
    const Vec3 before = WithZ(face->point.xy() + face->normal.xy() * (2 * kFeeler), top);
    if (!IsSlope(*face) && !IsOpen(before, before - kUp * body_.step_height)) return std::nullopt;
    // The map also has the floors behind a wall and inside a closed mesh.
    const Vec3 above = WithZ(feet.xy(), top + kOneFace);
    const Vec3 beyond = WithZ(face->point.xy() + edge.across * (2 * kFeeler), above.z);
    return IsOpen(feet + kUp * body_.radius, above) && IsOpen(above, beyond) ? face : std::nullopt;
  }

  bool IsOpen(const Vec3& from, const Vec3& to) const {
    return !subject_.world().Raycast(from, to - from, body_.filter);
  }

  bool IsTooSteep(const Edge& edge) const {
    return edge.slope_permille > map_.walk_limits(subject_.id()).slope_permille;
  }
  // Whether the rise has no top yet, but goes on up.
  bool IsSteepSlope(const Edge& edge, const Hit& face) const {
    return IsSlope(face) && IsTooSteep(edge);
  }

  // A face that leans back by less than about 10 degrees is a wall.
  static bool IsSlope(const Hit& face) { return face.normal.z > 0.17; }

  std::optional<RefusedRecord> RefusedRise(const Edge& edge) {
    const std::optional<Hit> face = FaceOf(edge);
    if (!face) return std::nullopt;
    std::optional<nav::Location> top = StandingPointOnTop(edge);
    if (!top && IsSteepSlope(edge, *face)) top = StandingPointAbove(*face);
    RefusedRecord record = {
        .kind = "up",
        .places = {{FeetOf(edge), WithZ(face->point.xy(), nav::Metres(edge.floor_mm))}},
        .to_region = top ? regions_.Of(*top) : reports::kNoRegion,
        .body = subject_.NameOf(face->body)};
    if (IsSteepSlope(edge, *face)) {
      const double degrees = climbing::AngleBetween(face->normal, kUp) * 180 / kPi;
      const double limit = body_.max_slope_radians * 180 / kPi;
      record.places[0].to = face->point;
      record.text = std::format("a slope of {:.{}f}°; the profile walks up to {:.0f}°", degrees,
                                degrees - limit < 0.5 ? 1 : 0, limit);
      record.reasons = {{"too_steep", "", degrees, limit, "", record.text}};
    } else if (!links_) {
      const double height = HeightAtFace(edge, *face);
      record.text =
          std::format("{:.2f} m high; a step is at most {:.2f}", height, body_.step_height);
      record.reasons = {{"too_high", "", height, body_.step_height, "", record.text}};
    } else if (!ExplainClimb(edge, record)) {
      return std::nullopt;
    }
    return record;
  }

  std::optional<RefusedRecord> RefusedFall(const Edge& edge) {
    const Vec3 feet = FeetOf(edge);
    const Vec3 landing = map_.StandingPoint(subject_.id(), edge.landing);
    const Vec3 knee = feet + kUp * body_.step_height;
    const Vec3 over_landing = WithZ(landing.xy(), knee.z);
    if (!IsOpen(knee, over_landing) || !IsOpen(over_landing, landing + kUp * body_.radius) ||
        sweeper_.Probe(map_, subject_.id(), {feet, landing}).clear())
      return std::nullopt;
    const double fall = -HeightOf(edge);
    const double most = subject_.profile().max_drop;
    const std::optional<Hit> floor =
        subject_.world().Raycast(feet + kUp * body_.radius, kUp * -body_.height, body_.filter);
    RefusedRecord record = {.kind = "down",
                            .places = {{feet, landing}},
                            .to_region = regions_.Of(edge.landing),
                            .body = floor ? subject_.NameOf(floor->body) : ""};
    if (links_) return ExplainClimb(edge, record) ? std::optional(record) : std::nullopt;
    if (fall <= most || !BreaksOff(feet, landing)) return std::nullopt;
    record.text = std::format("{:.2f} m down; max_drop is {:.2f}", fall, most);
    record.reasons = {{"fall_too_far", "", fall, most, "", record.text}};
    return record;
  }

  // Whether the floor between two points falls by more than a step anywhere, unlike a stair.
  bool BreaksOff(const Vec3& from, const Vec3& to) const {
    const int strides = nav::Floor(Distance(from.xy(), to.xy()) / LeastTread(body_)) + 1;
    double last = from.z;
    for (int stride = 1; stride <= strides; ++stride) {
      const Vec2 place = Lerp(from.xy(), to.xy(), static_cast<double>(stride) / strides);
      const std::optional<Hit> floor = subject_.world().Raycast(
          WithZ(place, last + body_.step_height), kUp * (-2 * body_.step_height), body_.filter);
      if (!floor || floor->normal.z < Cos(body_.max_slope_radians)) return true;
      last = floor->point.z;
    }
    return false;
  }

  // False if the edge needs no explanation: the climber can cross it, or need not.
  bool ExplainClimb(const Edge& edge, RefusedRecord& record) {
    std::vector<links::Refusal> refusals = links_->Explain(edge);
    if (refusals.empty() ||
        std::ranges::count(refusals, links::Refusal::Cause::kNotNeeded, &links::Refusal::cause) > 0)
      return false;
    SetEdgeReasons(std::move(refusals), HeightOf(edge), subject_, record);
    return true;
  }

  const Subject& subject_;
  const Regions& regions_;
  const nav::NavMap& map_;
  const MoverSettings& body_;
  links::EdgeScanner scanner_;
  links::LinkValidator::Environment environment_;
  std::optional<links::LinkValidator> validator_;  // These two are set for a climber.
  std::optional<links::EdgeLinks> links_;
  nav::Sweeper sweeper_;
  std::vector<SolidSpan> spans_;  // Scratch.
  double tile_metres_;
  PlaceIndex tried_places_;
  std::vector<Tried> tried_;
  std::vector<RefusedRecord> refused_;
};

}  // namespace

std::vector<RefusedRecord> FindRefusedEdges(const Subject& subject, const Regions& regions) {
  return EdgeSurvey(subject, regions).Run();
}

}  // namespace foothold::sim
