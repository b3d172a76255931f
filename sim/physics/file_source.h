#ifndef FOOTHOLD_SIM_PHYSICS_FILE_SOURCE_H_
#define FOOTHOLD_SIM_PHYSICS_FILE_SOURCE_H_

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::sim {

// Stands in for the disk while an MJCF model is read.
struct FileSource {
  std::filesystem::path working_folder;
  std::vector<std::string> names;  // Absolute. Files that it has, though the disk may not.
  std::function<Result<std::string>(const std::filesystem::path&)> read;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_FILE_SOURCE_H_
