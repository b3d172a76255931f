#ifndef FOOTHOLD_NAV_SNAG_H_
#define FOOTHOLD_NAV_SNAG_H_

#include "foothold/core/archive.h"
#include "foothold/core/vec.h"
#include "foothold/nav/profile.h"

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

#endif  // FOOTHOLD_NAV_SNAG_H_
