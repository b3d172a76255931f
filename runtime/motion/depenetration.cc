#include "runtime/motion/depenetration.h"

#include <algorithm>
#include <optional>
#include <span>

#include "foothold/core/bounded_vector.h"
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
constexpr int kMostRounds = 64;
// A push may be this many times as long as the first overlap asks for. So surfaces that meet at
// less than about 15 degrees hold a character, and do not shoot it out.
constexpr double kMostLeverage = 4;

// A pinched character looks for room on level rings, out to its radius or to this many metres.
constexpr double kLeastSlip = 0.25;
constexpr int kSlipRings = 4;
constexpr int kSlipDirections = 16;

// The feet must have Dot(normal, feet) >= offset, and get there by moving along `way`.
struct Constraint {
  double DepthAt(const Vec3& feet) const { return offset - Dot(normal, feet); }
  Vec3 PushAt(const Vec3& feet) const { return way * (DepthAt(feet) / Dot(normal, way)); }

  Vec3 normal;
  double offset = 0;
  Vec3 way;
};

// Satisfies each constraint in turn, which in a wedge takes many rounds but no queries.
Vec3 Relax(std::span<const Constraint> constraints, Vec3 feet) {
  bool moved = true;
  for (int round = 0; moved && round < kMostRounds; ++round) {
    moved = false;
    for (const Constraint& constraint : constraints) {
      if (constraint.DepthAt(feet) <= kTolerated / 2) continue;
      feet += constraint.PushAt(feet);
      moved = true;
    }
  }
  return feet;
}

// The search for a way out of the overlaps at one place.
class Depenetration {
 public:
  Depenetration(const CollisionWorld& world, const MoverSettings& settings, const Vec3& start,
                double most_lift, double seconds)
      : world_(world),
        settings_(settings),
        start_(start),
        most_lift_(most_lift),
        seconds_(seconds) {}

  // With the skin if there is room for it, and otherwise without.
  std::optional<FreePlace> Run() const {
    for (const double skin : {WorkingSkin(settings_), 0.0}) {
      const Walker walker(world_, settings_, skin);
      if (const std::optional<Vec3> feet = PushOut(walker, start_)) return FreePlace{*feet, walker};
    }
    return SlipAside();
  }

 private:
  // Between two narrow faces, such as the edges of a door and its jamb, the contacts show no way
  // out although one is near.
  std::optional<FreePlace> SlipAside() const {
    const Walker walker(world_, settings_, WorkingSkin(settings_));
    const std::optional<Contact> pinch = Overlap(walker, start_);
    if (pinch && pinch->depth > settings_.radius) return std::nullopt;
    const double farthest = std::max(settings_.radius, kLeastSlip);
    for (int ring = 1; ring <= kSlipRings; ++ring) {
      for (int direction = 0; direction < kSlipDirections; ++direction) {
        const double angle = 2 * kPi * direction / kSlipDirections;
        const Vec3 aside = Vec3{Cos(angle), Sin(angle), 0} * (farthest * ring / kSlipRings);
        const std::optional<Vec3> feet = PushOut(walker, start_ + aside);
        if (feet && Distance(start_, *feet) <= farthest + settings_.skin + kNegligible &&
            CanReach(*feet))
          return FreePlace{*feet, walker};
      }
    }
    return std::nullopt;
  }

  // Leaves the deepest overlap, again and again. Fails between surfaces that face each other.
  std::optional<Vec3> PushOut(const Walker& walker, const Vec3& from) const {
    std::optional<Contact> contact = Overlap(walker, from);
    if (!contact) return from;
    BoundedVector<Constraint, kMostPushes> constraints;
    Vec3 feet = from;
    double longest = 0;
    double rise = 0;
    for (int push = 0; contact; ++push, contact = Overlap(walker, feet)) {
      if (push == kMostPushes) return std::nullopt;
      const Constraint constraint = {contact->normal, Dot(contact->normal, feet) + contact->depth,
                                     WayOut(walker, feet, *contact)};
      if (push == 0) longest = LongestPush(Length(constraint.PushAt(feet)));
      rise = std::max(rise, RiseOf(*contact));
      constraints.push_back(constraint);
      feet = Relax({constraints.begin(), constraints.end()}, feet);
    }
    if (Distance(from, feet) > longest || feet.z - start_.z > most_lift_ + rise || !CanReach(feet))
      return std::nullopt;
    return feet;
  }

  // A deep overlap must not throw the character past its neighbours.
  double LongestPush(double first) const {
    return std::min(kMostLeverage * first, first + settings_.radius) + settings_.skin;
  }

  std::optional<Contact> Overlap(const Walker& walker, const Vec3& feet) const {
    const std::optional<Contact> contact = world_.DeepestOverlap(walker.At(feet), settings_.filter);
    return contact && contact->depth > kTolerated ? contact : std::nullopt;
  }

  Vec3 WayOut(const Walker& walker, const Vec3& feet, const Contact& contact) const {
    // Ground pushes straight up, or a character would creep down a rising slope.
    if (walker.IsWalkable(contact.normal)) return {0, 0, 1};
    // A steep face that lifted a character off its floor would wedge it up a wall. The edge of a
    // step may lift it.
    const bool stays_level = contact.normal.z > kNegligible && HasFloor() &&
                             !walker.Supports(feet, {0, contact.point, contact.normal, contact.body,
                                                     contact.shape, contact.triangle});
    return stays_level ? WithZ(contact.normal.xy(), 0) : contact.normal;
  }

  bool HasFloor() const {
    const double reach = settings_.radius / 2;
    return world_.Raycast(start_ + Vec3{0, 0, reach}, {0, 0, -2 * reach}, settings_.filter)
        .has_value();
  }

  // How far the shape has risen since the last move.
  double RiseOf(const Contact& contact) const {
    return world_.StateOf(contact.body).value_or(BodyState{}).VelocityAt(contact.point).z *
           seconds_;
  }

  // True if the middle of the body can go straight there. A shape that already holds it is no
  // barrier.
  bool CanReach(const Vec3& feet) const {
    const Vec3 middle = start_ + Vec3{0, 0, settings_.height / 2};
    const std::optional<Hit> hit = world_.Raycast(middle, feet - start_, settings_.filter);
    if (!hit || hit->fraction > 0) return !hit;
    QueryFilter others = settings_.filter;
    others.ignored_shape = hit->shape;
    return !world_.Raycast(middle, feet - start_, others);
  }

  const CollisionWorld& world_;
  const MoverSettings& settings_;
  Vec3 start_;
  double most_lift_;
  double seconds_;
};

}  // namespace

double WorkingSkin(const MoverSettings& settings) { return settings.skin - kTolerated; }

std::optional<FreePlace> FindFreePlace(const CollisionWorld& world, const MoverSettings& settings,
                                       const Vec3& feet, double seconds) {
  const double most_lift = std::max(settings.step_height, settings.radius) + kNegligible;
  return Depenetration(world, settings, feet, most_lift, seconds).Run();
}

Vec3 FindPlaceToStart(const CollisionWorld& world, const MoverSettings& settings,
                      const Vec3& feet) {
  const std::optional<FreePlace> place = Depenetration(world, settings, feet, kInfinity, 0).Run();
  return place ? place->feet : feet;
}

}  // namespace foothold
