#include "foothold/links/abilities.h"

#include <algorithm>

#include "foothold/geometry/shape_world.h"

namespace foothold::links {

Abilities::Abilities(nav::ProfileId id, const climbing::SharedProfile& climbs,
                     const climbing::Character& who)
    : Abilities(id, climbing::Runtime(climbs, who), {ShapeWorld()}) {}

Abilities::Abilities(nav::ProfileId id, const climbing::Runtime& runtime,
                     const climbing::Context& context)
    : profile(id), definitions(runtime.profile()), character(runtime.character()) {
  // Links are validated without clips. Reserve queries for a clip that shrinks the capsule, whose
  // path is checked in three parts.
  constexpr int kQueriesForClip = 3;
  character.query_budget = std::max(1, character.query_budget - kQueriesForClip);
  for (const climbing::Action& action : definitions->actions) {
    if (runtime.Permits(context, action).ok()) actions.push_back(&action);
  }
}

double Abilities::jump_height() const {
  const double speed = definitions->jump_speed;
  return speed * speed / (2.0 * definitions->gravity);
}

}  // namespace foothold::links
