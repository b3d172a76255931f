#include "sim/physics/mujoco_calls.h"

#include <mujoco/mujoco.h>

#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::sim {
namespace {

class MujocoFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

thread_local std::optional<Error> first_warning;

void OnMessage(const mjLogMessage* message) {
  // MuJoCo carries on with bad data if the handler of an error returns.
  if (message->level == mjLOG_ERROR) throw MujocoFailure(message->subject);
  if (message->level == mjLOG_WARNING && !first_warning)
    first_warning = MujocoError(message->subject);
}

}  // namespace

Status CatchMujocoErrors(const std::function<Status()>& work) {
  static std::once_flag installed;
  std::call_once(installed, [] { mju_setLogHandler(OnMessage); });

  first_warning.reset();
  try {
    FOOTHOLD_RETURN_IF_ERROR(work());
  } catch (const MujocoFailure& failure) {
    return MujocoError(failure.what());
  }
  if (first_warning) return *first_warning;
  return {};
}

std::optional<Error> TakeMujocoWarning() { return std::exchange(first_warning, std::nullopt); }

Error MujocoError(std::string_view text) {
  std::string message = "MuJoCo reports: ";
  for (const char letter : text.substr(0, text.find_last_not_of(".\n ") + 1)) {
    message += letter == '\n' ? ' ' : letter;
  }
  return {"physics.mujoco", "", std::move(message)};
}

Result<Owned<mjModel>> CompileCopy(const mjSpec& spec, const mjVFS* files,
                                   const std::function<void(mjSpec&)>& edit,
                                   std::vector<Error>* warnings) {
  const std::optional<Error> earlier = TakeMujocoWarning();
  const Owned<mjSpec> copy(mj_copySpec(&spec));
  if (!copy) return MujocoError("the model cannot be copied");
  edit(*copy);
  Owned<mjModel> model(mj_compile(copy.get(), files));
  if (!model) return MujocoError(mjs_getError(copy.get()));
  first_warning = earlier;
  for (int i = 0; warnings != nullptr && i < mjs_numWarnings(copy.get()); ++i)
    warnings->push_back(MujocoError(mjs_getWarning(copy.get(), i)));
  return model;
}

}  // namespace foothold::sim
