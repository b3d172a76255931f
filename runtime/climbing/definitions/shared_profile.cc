#include "foothold/climbing/shared_profile.h"

#include <algorithm>
#include <string>

#include "foothold/climbing/answer.h"

namespace foothold::climbing {

Result<SharedProfile> SharedProfile::Make(Profile profile) {
  FOOTHOLD_RETURN_IF_ERROR(Validate(profile));
  const auto refuse = [](const char* field, const char* range) {
    return DocumentError(Category::kUnsupported, field,
                         std::string("can be simulated only ") + range);
  };
  if (profile.capsule_radius < 0.001F || profile.capsule_radius > 100)
    return refuse("capsuleRadius", "from 0.001 to 100 m");
  if (profile.capsule_height > 200) return refuse("capsuleHeight", "up to 200 m");
  if (profile.skin > 10) return refuse("skin", "up to 10 m");
  std::ranges::sort(profile.actions, {}, &Action::id);
  return SharedProfile(std::make_shared<const Profile>(std::move(profile)));
}

Result<SharedProfile> SharedProfile::With(Action action) const {
  // Alone first, so that an error's place is in the action's own document.
  FOOTHOLD_RETURN_IF_ERROR(Validate(action));
  Profile profile = *profile_;
  std::erase_if(profile.actions, [&](const Action& old) { return old.id == action.id; });
  profile.actions.push_back(std::move(action));
  return Make(std::move(profile));
}

}  // namespace foothold::climbing
