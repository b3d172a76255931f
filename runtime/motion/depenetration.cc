#include "runtime/motion/depenetration.h"

#include <optional>

#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"
#include "runtime/motion/walker.h"

namespace foothold {
namespace {

// An overlap this shallow, in metres, is left alone.
constexpr double kTolerated = 1e-7;
constexpr int kMostPushes = 16;

// A squeezed character looks for room on rings around and above it, each a tenth farther than the
// last.
constexpr int kEscapeDirections = 16;
constexpr int kEscapeRings = 56;
constexpr double kFirstRingInRadii = 0.125;

// True if the middle of the body can go straight from one place to the other. A shape that already
// holds it is no barrier.
bool CanReach(const CollisionWorld& world, const MoverSettings& settings, const Vec3& from,
              const Vec3& to) {
  const Vec3 middle = from + Vec3{0, 0, settings.height / 2};
  const std::optional<Hit> hit = world.Raycast(middle, to - from, settings.filter);
  if (!hit || hit->fraction > 0) return !hit;
  QueryFilter others = settings.filter;
  others.ignored_shape = hit->shape;
  return !world.Raycast(middle, to - from, others);
}

// Leaves the deepest overlap, again and again. Fails between surfaces that face each other.
std::optional<Vec3> PushOut(const CollisionWorld& world, const MoverSettings& settings,
                            const Walker& walker, const Vec3& start) {
  Vec3 feet = start;
  for (int push = 0; push < kMostPushes; ++push) {
    const std::optional<Contact> contact = world.DeepestOverlap(walker.At(feet), settings.filter);
    if (!contact || contact->depth <= kTolerated) {
      if (push > 0 && !CanReach(world, settings, start, feet)) break;
      return feet;
    }
    // Ground pushes straight up, or a character would creep down a rising slope.
    feet += walker.IsWalkable(contact->normal) ? Vec3{0, 0, contact->depth / contact->normal.z}
                                               : contact->normal * contact->depth;
  }
  return std::nullopt;
}

std::optional<Vec3> Escape(const CollisionWorld& world, const MoverSettings& settings,
                           const Walker& walker, const Vec3& start) {
  double distance = settings.radius * kFirstRingInRadii;
  for (int ring = 0; ring < kEscapeRings; ++ring, distance *= 1.1) {
    for (const double elevation : {0.0, kPi / 4, kPi * 7 / 16}) {
      for (int direction = 0; direction < kEscapeDirections; ++direction) {
        const double angle = 2 * kPi * direction / kEscapeDirections;
        const Vec2 level = Vec2{Cos(angle), Sin(angle)} * Cos(elevation);
        const Vec3 candidate = start + WithZ(level, Sin(elevation)) * distance;
        if (!CanReach(world, settings, start, candidate)) continue;
        const std::optional<Vec3> feet = PushOut(world, settings, walker, candidate);
        if (feet && CanReach(world, settings, start, *feet)) return feet;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

double WorkingSkin(const MoverSettings& settings) { return settings.skin - kTolerated; }

std::optional<FreePlace> FindFreePlace(const CollisionWorld& world, const MoverSettings& settings,
                                       const Vec3& feet) {
  const Walker padded(world, settings, WorkingSkin(settings));
  if (const auto place = PushOut(world, settings, padded, feet)) return FreePlace{*place, padded};
  const Walker bare(world, settings, 0);
  std::optional<Vec3> place = PushOut(world, settings, bare, feet);
  if (!place) place = Escape(world, settings, bare, feet);
  if (!place) return std::nullopt;
  return FreePlace{*place, bare};
}

}  // namespace foothold
