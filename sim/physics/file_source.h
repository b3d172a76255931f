#ifndef FOOTHOLD_SIM_PHYSICS_FILE_SOURCE_H_
#define FOOTHOLD_SIM_PHYSICS_FILE_SOURCE_H_

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::sim {

// Replaces the disk while an MJCF model is read.
struct FileSource {
  std::filesystem::path working_folder;
  std::vector<std::string> names;  // Absolute names of its files, which need not be on disk.
  std::function<Result<std::string>(const std::filesystem::path&)> read;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_FILE_SOURCE_H_
