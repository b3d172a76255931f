#include "runtime/climbing/probing/obstacle.h"

#include <algorithm>
#include <array>

namespace foothold::climbing {
namespace {

// A face that is met at less than about 15 degrees is passed, not climbed.
constexpr double kLeastSquareness = 0.25;
// How far inside a surface a query goes, so that it does not graze it. In metres.
constexpr double kInset = 1e-3;
// Lower things are floor.
constexpr double kLowestObstacle = 0.01;
// A top that is deeper than this has this depth, which is also an action's "no limit".
constexpr double kDeepest = 1000;
// The tries to get past a face that leans back, to the top behind it.
constexpr int kMostDescents = 4;
// The radius of a finger, in metres.
constexpr double kFinger = 0.015;
// Two surfaces are one top across a gap and a step of this much, in metres.
constexpr double kSeam = 0.05;

// The highest top that counts, with room to find it from above.
double CeilingOfProbe(const ProbeQueries& queries, const Vec3& feet) {
  return feet.z + queries.reach().height + kInset;
}

// Lowers a ball as wide as the body onto the shape. Where a ray would meet the flank of a round
// rail, that comes to rest near its crest.
std::optional<Hit> FindTop(const ProbeQueries& queries, const Vec3& feet, const Hit& contact,
                           Vec2 inward) {
  const double radius = queries.footprint();
  const double from_z = CeilingOfProbe(queries, feet);
  std::optional<Hit> top;
  for (int descent = 0; descent < kMostDescents; ++descent) {
    const Vec2 place = contact.point.xy() + inward * (kInset + descent * radius);
    const std::optional<Hit> hit = queries.Sweep({WithZ(place, from_z), radius, 2 * radius},
                                                 kUp * (feet.z - radius - from_z), contact.shape);
    if (!hit || hit->fraction == 0) break;
    top = hit;
    if (queries.IsLevelEnough(hit->normal)) break;
  }
  return top;
}

// Whether fingers could get from the body to the top. They cannot at the seam between two stacked
// shapes, nor through a wall.
bool IsExposed(const ProbeQueries& queries, const Vec3& feet, const Hit& top) {
  const Vec3 above =
      top.point + kUp * (kFinger / std::max(top.normal.z, kLeastSquareness) - kFinger + kInset);
  const std::optional<Hit> hit = queries.Sweep({WithZ(feet.xy(), above.z), kFinger, 2 * kFinger},
                                               WithZ(above.xy() - feet.xy(), 0));
  return !hit || hit->shape == top.shape;
}

double RestingHeight(const ProbeQueries& queries, const Hit& top) {
  return top.point.z + queries.footprint() * (1 / std::max(top.normal.z, kLeastSquareness) - 1);
}

// Where a line along the face at `top` leaves its shape, which is convex.
Vec3 FarEdge(const ProbeQueries& queries, const Hit& top, Vec2 facing) {
  const Vec3 along =
      WithZ(facing, -Dot(facing, top.normal.xy()) / std::max(top.normal.z, kLeastSquareness));
  const Vec3 back = along * -kDeepest;
  const std::optional<Hit> exit =
      queries.Ray(top.point - top.normal * kInset - back, back, top.shape);
  return exit ? exit->point + top.normal * kInset : top.point;
}

// The point of the top's plane that lies `along` the approach from `top`.
Vec3 AlongTop(const Hit& top, Vec2 facing, double along) {
  return top.point +
         WithZ(facing, -Dot(facing, top.normal.xy()) / std::max(top.normal.z, kLeastSquareness)) *
             along;
}

// FarEdge() for a mesh: follows its top with rays, to its end or until it is deeper than `enough`.
// Updates `top`, and what the obstacle has of the top's shape.
Vec3 FollowMeshTop(const ProbeQueries& queries, Vec2 facing, double enough, Hit& top,
                   Obstacle& obstacle) {
  constexpr int kMostStrides = 32;
  constexpr int kHalvings = 7;
  const auto top_ahead = [&](double along) {
    const double play = kSeam + along;
    const std::optional<Hit> next =
        queries.Ray(AlongTop(top, facing, along) + kUp * play, kUp * (-2 * play), top.shape);
    return next && next->fraction > 0 && queries.IsLevelEnough(next->normal) ? next : std::nullopt;
  };
  double stride = std::max(2 * kSeam, enough / kMostStrides);
  while (const std::optional<Hit> next = top_ahead(stride)) {
    obstacle.measured.curvature =
        std::max(obstacle.measured.curvature, AngleBetween(top.normal, next->normal) / stride);
    top = *next;
    const double depth = Dot(top.point.xy() - obstacle.edge.xy(), facing);
    // Farther in, the landing decides how high the capsule must go.
    if (depth <= 2 * obstacle.reach)
      obstacle.highest = std::max(obstacle.highest, RestingHeight(queries, top));
    if (depth > enough) return top.point;
  }
  for (int halving = 0; halving < kHalvings; ++halving) top = top_ahead(stride /= 2).value_or(top);
  return top.point;
}

// Lowers a finger from `from_z` onto the mesh behind `contact`, within `room` of it. Returns the
// first level place.
std::optional<Hit> FindMeshTop(const ProbeQueries& queries, const Hit& contact, Vec2 facing,
                               double from_z, double room) {
  const double stride = queries.footprint() / kMostDescents;
  const double depth = from_z - contact.point.z + kFinger;
  for (int descent = 0; descent <= kMostDescents; ++descent) {
    const double along = 2 * kInset + descent * stride;
    if (along > room) break;
    const std::optional<Hit> hit =
        queries.Sweep({WithZ(contact.point.xy() + facing * along, from_z), kFinger, 2 * kFinger},
                      kUp * -depth, contact.shape);
    if (!hit || hit->fraction == 0) break;
    if (!queries.IsLevelEnough(hit->normal)) continue;
    // Only a ray tells a face's own normal from that of an edge.
    const std::optional<Hit> face = queries.Ray(hit->point + WithZ(facing * kInset, kFinger),
                                                kUp * (-2 * kFinger), contact.shape);
    return face && queries.IsLevelEnough(face->normal) ? face : hit;
  }
  return std::nullopt;
}

// Whether the floor leads up to `top`, as on a ramp, so that there is no edge before it.
bool IsWalkedOnto(const ProbeQueries& queries, const Hit& top, const Hit& contact, Vec2 inward) {
  const Vec3 before = WithZ(contact.point.xy() - inward * kFinger, top.point.z + kInset);
  const std::optional<Hit> floor = queries.Ray(before, kUp * -kSeam, top.shape);
  return floor && queries.IsLevelEnough(floor->normal);
}

void AddMeasurements(const ProbeQueries& queries, const Vec3& feet, const Hit& contact,
                     const Hit& top, Obstacle& obstacle) {
  const ShapeTraits traits = queries.world().TraitsOf(obstacle.shape);
  obstacle.measured = {
      .height = top.point.z - feet.z,
      .distance = std::max(0.0, Dot(contact.point.xy() - feet.xy(), obstacle.inward)),
      .slope_radians = AngleBetween(top.normal, kUp),
      .tag = traits.tag,
      .material = traits.material};
}

// The edge above `contact`, if it has one. The band above is free at `from_z` for `room` metres.
std::optional<Obstacle> MeshEdgeAbove(const ProbeQueries& queries, const Vec3& feet, Vec2 facing,
                                      const Hit& contact, double from_z, double room) {
  const Vec2 inward = -Normalized(contact.normal.xy());
  const double squareness = Dot(inward, facing);
  if (squareness < kLeastSquareness) return std::nullopt;
  const std::optional<Hit> top = FindMeshTop(queries, contact, facing, from_z, room);
  if (!top || top->point.z > CeilingOfProbe(queries, feet) ||
      IsWalkedOnto(queries, *top, contact, inward) || !IsExposed(queries, feet, *top))
    return std::nullopt;
  Obstacle obstacle = {.body = contact.body,
                       .shape = contact.shape,
                       .edge = WithZ(contact.point.xy(), top->point.z),
                       .face_normal = WithZ(-inward, 0),
                       .inward = inward,
                       .top_normal = top->normal,
                       .highest = RestingHeight(queries, *top),
                       .reach = queries.footprint() / squareness};
  // A face may lean back from the contact. A sheet without thickness has no face.
  const Vec3 before = WithZ(contact.point.xy() - inward * kFinger, top->point.z - 2 * kInset);
  if (const std::optional<Hit> face =
          queries.Ray(before, WithZ(top->point.xy() - before.xy(), 0), contact.shape);
      face && !queries.IsLevelEnough(face->normal)) {
    obstacle.edge = WithZ(face->point.xy(), top->point.z);
    obstacle.face_normal = face->normal;
  }
  AddMeasurements(queries, feet, contact, *top, obstacle);
  obstacle.face = Dot(obstacle.edge.xy() - feet.xy(), inward) / squareness;
  obstacle.touch = obstacle.measured.distance / squareness - obstacle.reach;
  return obstacle;
}

}  // namespace

std::span<const NearShape> ShapesAhead(ProbeQueries& queries, const Vec3& feet, Vec2 facing,
                                       std::span<NearShape> nearest) {
  const double radius = queries.standing().radius;
  const Vec3 far = feet + WithZ(facing, 0) * std::max(0.0, queries.reach().distance - radius);
  const Aabb box = {
      Min(feet, far) + Vec3{-radius, -radius, kLowestObstacle},
      WithZ(Max(feet, far).xy() + Vec2{radius, radius}, CeilingOfProbe(queries, feet))};
  const size_t found = queries.world().ShapesNear(feet, box, queries.standing().filter, nearest);
  queries.tally().broad_phase_hits += static_cast<int64_t>(found);
  return nearest.first(std::min(found, nearest.size()));
}

std::optional<Obstacle> FindEdge(const ProbeQueries& queries, const Vec3& feet, Vec2 facing,
                                 ShapeHandle shape) {
  // Its round ends lie beyond the heights that count, so its flank is what meets things.
  const double radius = queries.standing().radius - SlackOf(queries.standing());
  const Capsule outline = {feet - kUp * radius, radius,
                           CeilingOfProbe(queries, feet) - feet.z + 2 * radius};
  const double travel = queries.reach().distance - radius + kRangeTolerance;
  if (travel <= 0) return std::nullopt;
  const std::optional<Hit> contact = queries.Sweep(outline, WithZ(facing * travel, 0), shape);
  if (!contact || queries.IsLevelEnough(contact->normal)) return std::nullopt;
  const Vec2 inward = -Normalized(contact->normal.xy());
  const double squareness = Dot(inward, facing);
  if (squareness < kLeastSquareness) return std::nullopt;

  const std::optional<Hit> top = FindTop(queries, feet, *contact, inward);
  if (!top || !IsExposed(queries, feet, *top)) return std::nullopt;
  Obstacle obstacle = {.body = contact->body,
                       .shape = shape,
                       .edge = top->point - WithZ(inward * kInset, 0),
                       .face_normal = contact->normal,
                       .inward = inward,
                       .top_normal = top->normal,
                       .highest = RestingHeight(queries, *top),
                       .touch = travel * contact->fraction - queries.standing().skin / squareness,
                       .reach = queries.footprint() / squareness};
  // A face may lean back from the contact, and only a ray tells its own normal from an edge's.
  const Vec3 before = WithZ(contact->point.xy() - inward * radius, top->point.z - 2 * kInset);
  const double across = radius * (1 + kMostDescents) + kInset;
  if (const std::optional<Hit> face = queries.Ray(before, WithZ(inward * across, 0), shape);
      face && !queries.IsLevelEnough(face->normal) && face->fraction > 0) {
    obstacle.edge = WithZ(face->point.xy(), top->point.z);
    obstacle.face_normal = face->normal;
  }
  obstacle.face = Dot(obstacle.edge.xy() - feet.xy(), inward) / squareness;
  AddMeasurements(queries, feet, *contact, *top, obstacle);
  return obstacle;
}

BoundedVector<Obstacle, kHeightBands> FindMeshEdges(const ProbeQueries& queries, const Vec3& feet,
                                                    Vec2 facing, ShapeHandle shape) {
  const double lowest = feet.z + kLowestObstacle + kFinger;
  const double band = (CeilingOfProbe(queries, feet) + kFinger - lowest) / kHeightBands;
  BoundedVector<Obstacle, kHeightBands> edges;
  if (band <= 0) return edges;
  // The sweeps go past the probe's reach, to tell whether there is room above an edge at its limit.
  const double travel = queries.reach().distance + queries.footprint();
  const auto floor_of = [&](size_t index) { return lowest + band * static_cast<double>(index); };
  std::array<std::optional<Hit>, kHeightBands + 1> contacts;
  for (size_t i = 0; i < contacts.size(); ++i) {
    contacts[i] =
        queries.Sweep({WithZ(feet.xy(), floor_of(i) - kFinger), kFinger, band + 2 * kFinger},
                      WithZ(facing * travel, 0), shape);
  }
  for (size_t i = 0; i < kHeightBands; ++i) {
    const std::optional<Hit>& contact = contacts[i];
    if (!contact) continue;
    const double ahead = Dot(contact->point.xy() - feet.xy(), facing);
    const std::optional<Hit>& above = contacts[i + 1];
    const double room = travel * (above ? above->fraction : 1) - ahead;
    if (!Within(ahead, 0, queries.reach().distance)) continue;
    const std::optional<Obstacle> edge =
        MeshEdgeAbove(queries, feet, facing, *contact, floor_of(i + 1) + band - kFinger, room);
    // A face that leans back leads several bands to one top.
    if (edge && (edges.empty() || Distance(edges.back().edge, edge->edge) > kSeam))
      edges.push_back(*edge);
  }
  return edges;
}

void MeasureTop(const ProbeQueries& queries, Vec2 facing, double enough, Obstacle& obstacle) {
  constexpr int kSamplesPerSector = 4;
  Measurements& measured = obstacle.measured;
  Hit top = {.point = obstacle.edge + WithZ(obstacle.inward * kInset, 0),
             .normal = obstacle.top_normal,
             .shape = obstacle.shape};
  const int samples = kSamplesPerSector * queries.profile().probe_sectors;
  for (int sample = 1;; ++sample) {
    const bool convex = queries.world().IsConvex(top.shape);
    const Vec3 far = convex ? FarEdge(queries, top, facing)
                            : FollowMeshTop(queries, facing, enough, top, obstacle);
    measured.depth =
        std::clamp(Dot(far.xy() - obstacle.edge.xy(), facing), measured.depth, kDeepest);
    if (measured.depth > enough) return;

    const std::optional<Hit> next =
        queries.Ray(far + WithZ(facing * kSeam, kSeam), kUp * (-2 * kSeam));
    if (!next || next->fraction == 0 || !queries.IsLevelEnough(next->normal)) return;
    if (sample == samples) {
      measured.depth = kDeepest;
      return;
    }
    measured.curvature = std::max(measured.curvature, AngleBetween(top.normal, next->normal) /
                                                          Distance(top.point, next->point));
    // On a round top, the samples lie close together and find its crest.
    if (next->shape == top.shape)
      obstacle.highest = std::max(obstacle.highest, RestingHeight(queries, *next));
    top = *next;
  }
}

}  // namespace foothold::climbing
