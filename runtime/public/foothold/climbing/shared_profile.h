#ifndef FOOTHOLD_CLIMBING_SHARED_PROFILE_H_
#define FOOTHOLD_CLIMBING_SHARED_PROFILE_H_

#include <memory>
#include <utility>

#include "foothold/climbing/action.h"
#include "foothold/climbing/profile.h"
#include "foothold/core/result.h"

namespace foothold::climbing {

// A valid profile that never changes, with its actions in the order of their ids. Any number of
// runtimes and threads may share one, and copying it allocates nothing.
class SharedProfile {
 public:
  // Validate(), and that the capsule can be simulated: its radius is from 1 mm to 100 m, its height
  // at most 200 m and its skin at most 10 m.
  static Result<SharedProfile> Make(Profile profile);

  const Profile& operator*() const { return *profile_; }
  const Profile* operator->() const { return profile_.get(); }

  // Keeps one of its actions alive, whatever is reloaded.
  std::shared_ptr<const Action> Pin(const Action& action) const { return {profile_, &action}; }
  // A copy, in which `action` replaces the one with its id, or is added.
  Result<SharedProfile> With(Action action) const;

 private:
  explicit SharedProfile(std::shared_ptr<const Profile> profile) : profile_(std::move(profile)) {}

  std::shared_ptr<const Profile> profile_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_SHARED_PROFILE_H_
