// What one of a map's profiles can climb.
#ifndef FOOTHOLD_LINKS_ABILITIES_H_
#define FOOTHOLD_LINKS_ABILITIES_H_

#include <memory>
#include <span>
#include <vector>

#include "foothold/climbing/runtime.h"
#include "foothold/nav/profile.h"

namespace foothold::links {

// A graph keeps its index in the list, and the list never shrinks. An absent graph is null.
using Graphs = std::span<const std::shared_ptr<climbing::AnchorGraph>>;

struct Abilities {
  // Every action of `climbs` that needs no animation clip, stamina or condition.
  Abilities(nav::ProfileId id, const climbing::SharedProfile& climbs,
            const climbing::Character& who = {});
  // Every action that `runtime` may begin with the clips that it has validated and the providers of
  // `context`. Crossing such links needs a ClimberHost that has the same clips and providers.
  Abilities(nav::ProfileId id, const climbing::Runtime& runtime, const climbing::Context& context);

  // How far the climber jumps up to a hold.
  double jump_height() const;

  nav::ProfileId profile;  // Its capsule must be that of `definitions`.
  climbing::SharedProfile definitions;
  climbing::Character character;
  // The actions that the climber may begin, in the order of their ids. They are in `definitions`.
  std::vector<const climbing::Action*> actions;
  double stamina = kInfinity;  // The most that one link may take.
  climbing::Tags tags;         // A graph's edge is used only if it requires no other tags.
  double cost_factor = 1;      // A link costs this times the distance walked in the same time.
};

}  // namespace foothold::links

#endif  // FOOTHOLD_LINKS_ABILITIES_H_
