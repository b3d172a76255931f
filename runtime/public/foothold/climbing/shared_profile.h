#ifndef FOOTHOLD_CLIMBING_SHARED_PROFILE_H_
#define FOOTHOLD_CLIMBING_SHARED_PROFILE_H_

#include <memory>
#include <utility>

#include "foothold/climbing/action.h"
#include "foothold/climbing/profile.h"
#include "foothold/core/result.h"

namespace foothold::climbing {

// A validated, immutable profile, with its actions sorted by id. Any number of runtimes and threads
// may share it, and copying it allocates nothing.
class SharedProfile {
 public:
  // Calls Validate(), and checks that the capsule can be simulated: its radius is from 1 mm to 100
  // m, its height at most 200 m and its skin at most 10 m.
  static Result<SharedProfile> Make(Profile profile);

  const Profile& operator*() const { return *profile_; }
  const Profile* operator->() const { return profile_.get(); }

  // A pointer to one of this profile's actions, which stays valid after a reload.
  std::shared_ptr<const Action> Pin(const Action& action) const { return {profile_, &action}; }
  // A copy with `action` added, in place of any action that has the same id.
  Result<SharedProfile> With(Action action) const;

 private:
  explicit SharedProfile(std::shared_ptr<const Profile> profile) : profile_(std::move(profile)) {}

  std::shared_ptr<const Profile> profile_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_SHARED_PROFILE_H_
