#include "runtime/climbing/probing/probe_queries.h"

#include <cmath>
#include <utility>

#include "foothold/climbing/move.h"
#include "runtime/motion/walker.h"

namespace foothold::climbing {

ProbeQueries::ProbeQueries(const CollisionWorld& world, const Profile& profile,
                           const Character& character, Capture* capture)
    : world_(&world, character.query_budget, capture),
      profile_(profile),
      standing_(MoverSettingsOf(profile, character)),
      reach_{profile.max_probe_distance, profile.max_obstacle_height},
      capture_(capture),
      least_floor_normal_(SlopeCosine(character.max_slope_radians)) {
  if (capture != nullptr) capture->BeginProbe();
}

ProbeWork ProbeQueries::Work() const {
  ProbeWork work = tally_;
  work.queries = world_.used();
  work.over_budget = world_.over_budget();
  return work;
}

std::optional<Hit> ProbeQueries::Ray(const Vec3& origin, const Vec3& motion,
                                     ShapeHandle only) const {
  QueryFilter filter = standing_.filter;
  filter.only_shape = only;
  return world_.Raycast(origin, motion, filter);
}

std::optional<Hit> ProbeQueries::Sweep(const Capsule& capsule, const Vec3& motion,
                                       ShapeHandle only) const {
  QueryFilter filter = standing_.filter;
  filter.only_shape = only;
  return world_.Sweep(capsule, motion, filter);
}

Capsule ProbeQueries::Body(const Vec3& feet, bool compact) const {
  MoverSettings settings = standing_;
  if (compact) settings.height = profile_.compact_capsule_height;
  return Slimmed(settings, feet, SlackOf(settings));
}

std::optional<Contact> ProbeQueries::Overlap(const Vec3& feet, bool compact) const {
  const std::optional<Contact> contact =
      world_.DeepestOverlap(Body(feet, compact), standing_.filter);
  if (contact) last_blocker_ = {contact->body, contact->point, contact->normal};
  return contact;
}

bool ProbeQueries::IsLevelEnough(const Vec3& normal) const {
  return normal.z > 0 && Within(normal.z, profile_.min_top_normal_up, 1);
}

std::optional<Footing> ProbeQueries::FindFooting(const Vec3& from, double depth,
                                                 bool compact) const {
  const auto bears = [&](const Hit& hit) {
    return IsLevelEnough(hit.normal) && hit.normal.z >= least_floor_normal_;
  };
  const std::optional<Hit> contact = Sweep(Body(from, compact), kUp * -depth);
  // A capsule that begins in a shape would be put on top of it, through a ceiling if need be.
  if (!contact || contact->fraction == 0 || !bears(*contact)) return std::nullopt;
  // With its slack given back, the body rests on the contact.
  Vec3 feet = from - kUp * (depth * contact->fraction - SlackOf(standing_) / contact->normal.z);
  if (contact->normal.z == 1) feet.z = contact->point.z;

  const double below = footprint() / contact->normal.z + standing_.step_height;
  const std::optional<Hit> floor = Ray(feet + kUp * footprint(), kUp * -below);
  if (!floor || floor->fraction == 0 || !bears(*floor)) return std::nullopt;
  return Footing{feet, *floor};
}

std::optional<Footing> ProbeQueries::FindFootingAbout(const Vec3& expected, double depth,
                                                      bool compact) const {
  // Beginning low comes first, since a ceiling may leave no room to begin high.
  for (const double rise : {standing_.skin + SlackOf(standing_),
                            standing_.skin + standing_.step_height + kRangeTolerance}) {
    if (std::optional<Footing> footing = FindFooting(expected + kUp * rise, rise + depth, compact))
      return footing;
  }
  return std::nullopt;
}

bool ProbeQueries::IsClear(const Trajectory& trajectory, double from_time, double to_time,
                           bool compact) const {
  Vec3 at = trajectory.At(from_time);
  return trajectory.ForEachStop(from_time, to_time, [&](const Vec3& stop) {
    const Vec3 from = std::exchange(at, stop);
    if (from == stop) return true;
    const std::optional<Hit> hit = Sweep(Body(from, compact), stop - from);
    if (hit) last_blocker_ = {hit->body, hit->point, hit->normal};
    return !hit;
  });
}

bool ProbeQueries::IsClear(const Trajectory& trajectory, const CompactSpan& compact) const {
  if (!compact.ever()) return IsClear(trajectory, 0, 1, /*compact=*/false);
  const double end = std::min(compact.end, 1.0);
  const bool stays_compact = end == 1 || Overlap(trajectory.At(end), /*compact=*/false);
  return IsClear(trajectory, 0, compact.start, /*compact=*/false) &&
         IsClear(trajectory, compact.start, end, /*compact=*/true) &&
         IsClear(trajectory, end, 1, stays_compact);
}

}  // namespace foothold::climbing
