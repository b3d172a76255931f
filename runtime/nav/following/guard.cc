#include "runtime/nav/following/guard.h"

#include <algorithm>

#include "runtime/motion/walker.h"

namespace foothold::nav {

Guard::Guard(const CollisionWorld& world, const Profile& profile)
    : world_(world), body_(profile.body) {
  // Include the skin, so that the guard stops wherever the mover would. Subtract some slack, so
  // that it passes whatever the map allows: a shape may reach 1 mm into a free cell.
  constexpr double kSlack = 0.002;
  body_.radius = std::max(body_.radius / 2, body_.radius + body_.skin - kSlack);
  body_.height = std::max(2 * body_.radius, body_.height + SkinOverhead(body_.skin));
  body_.skin = 0;
}

double Guard::Reach(const Profile& profile, double seconds) {
  return std::max(kLeastReach, StoppingDistance(profile, seconds));
}

std::optional<double> Guard::LookAlong(const Vec3& feet, const Path& path, double begin,
                                       double end) const {
  std::optional<double> stopped_at;
  Vec3 from = feet;
  path.ForEachLeg(begin, std::min(end, path.EndOfWalk(begin)),
                  [&](const Leg& leg, double leg_begin) {
                    const Clearance clearance = Look(from, leg.to.xy());
                    if (clearance.blocked)
                      stopped_at = leg_begin + std::min(clearance.distance, leg.length());
                    from = clearance.feet;
                    return !clearance.blocked;
                  });
  return stopped_at;
}

}  // namespace foothold::nav
