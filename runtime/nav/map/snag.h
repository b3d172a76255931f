#ifndef FOOTHOLD_RUNTIME_NAV_MAP_SNAG_H_
#define FOOTHOLD_RUNTIME_NAV_MAP_SNAG_H_

#include "runtime/core/archive.h"
#include "runtime/core/vec.h"
#include "runtime/nav/map/profile.h"

namespace foothold::nav {

// A place where the world stopped a body that the map would have let pass. The map does not know
// where in a cell a shape stands, so it can see a stair or a drop that is not there.
struct Snag {
  ProfileId profile = 0;
  Vec3 feet;
  Vec2 heading;  // Unit.

  void Persist(Archive& archive) {
    archive.Field("profile", profile).Field("feet", feet).Field("heading", heading);
  }
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_MAP_SNAG_H_
