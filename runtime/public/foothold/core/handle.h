// Generational handles: small values that name an object, and go stale when it is destroyed.
#ifndef FOOTHOLD_CORE_HANDLE_H_
#define FOOTHOLD_CORE_HANDLE_H_

#include <compare>
#include <cstdint>

#include "foothold/core/archive.h"

namespace foothold {

// `Tag` makes each kind of handle its own type. The default value is null, and never valid.
template <typename Tag>
struct Handle {
  uint32_t owner = 0;       // The id of the world or registry that issued it.
  uint32_t slot = 0;        // Reused after the object is destroyed.
  uint32_t generation = 0;  // Goes up on each reuse of the slot. The first is 1.

  explicit operator bool() const { return generation != 0; }
  auto operator<=>(const Handle&) const = default;

  void Persist(Archive& archive) {
    archive.Field("owner", owner).Field("slot", slot).Field("generation", generation);
  }
};

}  // namespace foothold

#endif  // FOOTHOLD_CORE_HANDLE_H_
