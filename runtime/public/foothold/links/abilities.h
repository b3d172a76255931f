// What one of a map's profiles can climb.
#ifndef FOOTHOLD_LINKS_ABILITIES_H_
#define FOOTHOLD_LINKS_ABILITIES_H_

#include <memory>
#include <span>
#include <vector>

#include "foothold/climbing/runtime.h"
#include "foothold/nav/profile.h"

namespace foothold::links {

// A graph keeps its place in the list, and the list its length. One that is absent is null.
using Graphs = std::span<const std::shared_ptr<climbing::AnchorGraph>>;

struct Abilities {
  // Those of `runtime`, with the clips that it has validated and the providers of `context`.
  Abilities(nav::ProfileId id, const climbing::Runtime& runtime, const climbing::Context& context);

  // How far it jumps up to a hold.
  double jump_height() const;

  nav::ProfileId profile;  // Whose capsule must be that of `definitions`.
  climbing::SharedProfile definitions;
  climbing::Character character;
  // Those that it may begin, in the order of their ids.
  std::vector<const climbing::Action*> actions;
  double stamina = kInfinity;  // The most that one link may take.
  climbing::Tags tags;         // An edge is used only if it requires none but these.
  double cost_factor = 1;      // A link costs what could be walked in its time, times this.
};

}  // namespace foothold::links

#endif  // FOOTHOLD_LINKS_ABILITIES_H_
