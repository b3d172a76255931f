#ifndef FOOTHOLD_CLIMBING_BUILT_IN_H_
#define FOOTHOLD_CLIMBING_BUILT_IN_H_

#include "foothold/climbing/profile.h"

namespace foothold::climbing {

// A profile with one action of each kind, named after the kind, plus `node_grab`, which grabs a
// graph's node from any side. No action needs a clip. Their ranges scale with `height`.
Profile BuiltInProfile(float radius = 0.3F, float height = 1.8F, float skin = 0.03F);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_BUILT_IN_H_
