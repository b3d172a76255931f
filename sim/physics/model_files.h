#ifndef FOOTHOLD_SIM_PHYSICS_MODEL_FILES_H_
#define FOOTHOLD_SIM_PHYSICS_MODEL_FILES_H_

#include <mujoco/mujoco.h>

#include <map>
#include <string>

#include "sim/physics/file_source.h"

namespace foothold::sim {

// Gives MuJoCo a model, its includes and its assets from a FileSource. Each file is read once, so
// later compilations of the model do not need the source.
class ModelFiles {
 public:
  explicit ModelFiles(FileSource source);
  ModelFiles(const ModelFiles&) = delete;
  ModelFiles& operator=(const ModelFiles&) = delete;
  ~ModelFiles() { mj_deleteVFS(&vfs_); }

  const mjVFS* vfs() const { return &vfs_; }
  // The source's last error other than a missing file. MuJoCo reports only that opening failed.
  const Status& refusal() const { return refusal_; }

 private:
  static int Open(mjResource* resource);

  FileSource source_;
  std::map<std::string, std::string> contents_;
  Status refusal_;
  mjpResourceProvider provider_ = {};
  mjVFS vfs_ = {};
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_MODEL_FILES_H_
