#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_METERED_WORLD_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_METERED_WORLD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "foothold/climbing/inspection.h"
#include "runtime/geometry/forwarding_world.h"

namespace foothold::climbing {

// Counts the casts and overlap tests of one call, and records them if there is a capture. Once over
// budget, every query finds nothing, so the caller must discard its results.
class MeteredWorld final : public ForwardingWorld {
 public:
  explicit MeteredWorld(const CollisionWorld* inner, int64_t budget = INT64_MAX,
                        Capture* capture = nullptr)
      : ForwardingWorld(inner), budget_(budget), capture_(capture) {}

  int64_t used() const { return used_; }
  int64_t left() const { return budget_ - used_; }
  bool over_budget() const { return over_budget_; }

  std::optional<Hit> Sweep(const Capsule& capsule, const Vec3& motion,
                           const QueryFilter& filter) const override;
  std::optional<Hit> Raycast(const Vec3& origin, const Vec3& motion,
                             const QueryFilter& filter) const override;
  size_t Overlaps(const Capsule& capsule, const QueryFilter& filter,
                  std::span<Contact> contacts) const override;

 private:
  bool Spend() const;
  void Record(const Capsule& capsule, const Vec3& motion, const Vec3* hit) const;

  int64_t budget_;
  Capture* capture_;
  mutable int64_t used_ = 0;
  mutable bool over_budget_ = false;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_METERED_WORLD_H_
