// Ownership, conversions and error handling for calls into MuJoCo.
#ifndef FOOTHOLD_SIM_PHYSICS_MUJOCO_CALLS_H_
#define FOOTHOLD_SIM_PHYSICS_MUJOCO_CALLS_H_

#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"

namespace foothold::sim {

struct MujocoDeleter {
  void operator()(mjSpec* spec) const { mj_deleteSpec(spec); }
  void operator()(mjModel* model) const { mj_deleteModel(model); }
  void operator()(mjData* data) const { mj_deleteData(data); }
};
template <typename T>
using Owned = std::unique_ptr<T, MujocoDeleter>;

// Runs `work`, and turns MuJoCo's first error or warning on this thread into an Error. Every call
// that can raise either must be made inside `work`: by default MuJoCo writes a log file and ends
// the process.
Status CatchMujocoErrors(const std::function<Status()>& work);

// Inside CatchMujocoErrors(): the first warning so far, which then is no failure.
std::optional<Error> TakeMujocoWarning();

// MuJoCo's own text, on one line.
Error MujocoError(std::string_view text);

// Compiles a copy of `spec`, after `edit` has changed it. Meshes come from `files`, or if that is
// null from the disk. The compiler's warnings are no failure, and are added to any `warnings`.
Result<Owned<mjModel>> CompileCopy(const mjSpec& spec, const mjVFS* files,
                                   const std::function<void(mjSpec&)>& edit,
                                   std::vector<Error>* warnings = nullptr);

// Item `index` of an array of vectors or quaternions.
template <typename Number>
Vec3 ReadVec(const Number* array, int index = 0) {
  const Number* v = array + 3 * index;
  return {v[0], v[1], v[2]};
}
inline Pose ReadPose(const mjtNum* positions, const mjtNum* rotations, int index) {
  const mjtNum* q = rotations + 4 * index;
  return {ReadVec(positions, index), {q[0], q[1], q[2], q[3]}};
}
inline void WriteVec(const Vec3& v, mjtNum* array, int index = 0) {
  std::ranges::copy(std::array{v.x, v.y, v.z}, array + 3 * index);
}
inline void WritePose(const Pose& pose, mjtNum* positions, mjtNum* rotations, int index = 0) {
  const Quat& q = pose.rotation;
  WriteVec(pose.position, positions, index);
  std::ranges::copy(std::array{q.w, q.x, q.y, q.z}, rotations + 4 * index);
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_MUJOCO_CALLS_H_
