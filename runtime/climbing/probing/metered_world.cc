#include "runtime/climbing/probing/metered_world.h"

namespace foothold::climbing {

bool MeteredWorld::Spend() const {
  over_budget_ = used_ >= budget_;
  used_ += over_budget_ ? 0 : 1;
  return !over_budget_;
}

void MeteredWorld::Record(const Capsule& capsule, const Vec3& motion, const Vec3* hit) const {
  if (capture_ == nullptr || capture_->queries.size() >= Capture::kMostEntries) return;
  capture_->queries.push_back(
      {capsule, motion, hit != nullptr ? std::optional(*hit) : std::nullopt});
}

std::optional<Hit> MeteredWorld::Sweep(const Capsule& capsule, const Vec3& motion,
                                       const QueryFilter& filter) const {
  if (!Spend()) return std::nullopt;
  const std::optional<Hit> hit = ForwardingWorld::Sweep(capsule, motion, filter);
  Record(capsule, motion, hit ? &hit->point : nullptr);
  return hit;
}

std::optional<Hit> MeteredWorld::Raycast(const Vec3& origin, const Vec3& motion,
                                         const QueryFilter& filter) const {
  if (!Spend()) return std::nullopt;
  const std::optional<Hit> hit = ForwardingWorld::Raycast(origin, motion, filter);
  Record({origin}, motion, hit ? &hit->point : nullptr);
  return hit;
}

size_t MeteredWorld::Overlaps(const Capsule& capsule, const QueryFilter& filter,
                              std::span<Contact> contacts) const {
  if (!Spend()) return 0;
  const size_t count = ForwardingWorld::Overlaps(capsule, filter, contacts);
  Record(capsule, {}, count > 0 ? &contacts[0].point : nullptr);
  return count;
}

}  // namespace foothold::climbing
