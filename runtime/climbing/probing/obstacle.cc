#include "runtime/climbing/probing/obstacle.h"

#include <algorithm>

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
  constexpr double kFinger = 0.015;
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

  const ShapeTraits traits = queries.world().TraitsOf(shape);
  obstacle.measured = {.height = top->point.z - feet.z,
                       .distance = std::max(0.0, Dot(contact->point.xy() - feet.xy(), inward)),
                       .slope_radians = AngleBetween(top->normal, kUp),
                       .tag = traits.tag,
                       .material = traits.material};
  return obstacle;
}

void MeasureTop(const ProbeQueries& queries, Vec2 facing, double enough, Obstacle& obstacle) {
  // Two shapes are one top across a gap and a step of this much, in metres.
  constexpr double kSeam = 0.05;
  constexpr int kSamplesPerSector = 4;
  Measurements& measured = obstacle.measured;
  Hit top = {.point = obstacle.edge + WithZ(obstacle.inward * kInset, 0),
             .normal = obstacle.top_normal,
             .shape = obstacle.shape};
  const int samples = kSamplesPerSector * queries.profile().probe_sectors;
  for (int sample = 1;; ++sample) {
    const Vec3 far = FarEdge(queries, top, facing);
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
