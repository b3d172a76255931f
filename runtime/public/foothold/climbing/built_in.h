#ifndef FOOTHOLD_CLIMBING_BUILT_IN_H_
#define FOOTHOLD_CLIMBING_BUILT_IN_H_

#include "foothold/climbing/profile.h"

namespace foothold::climbing {

// Has an action of every kind, named as the kind is, and `node_grab`, which catches a graph's node
// from any side. None needs a clip. Their reach is in proportion to the capsule's height.
Profile BuiltInProfile(float radius = 0.3F, float height = 1.8F, float skin = 0.03F);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_BUILT_IN_H_
