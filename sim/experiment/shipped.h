#ifndef FOOTHOLD_SIM_EXPERIMENT_SHIPPED_H_
#define FOOTHOLD_SIM_EXPERIMENT_SHIPPED_H_

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::sim {

// The folder with library/ and studies/ that came with this code: that of its installation, or of
// the checkout that it was built in. It need not exist.
std::filesystem::path ShippedScenarios();

// The .txtpb files of one of those, in order.
std::vector<std::filesystem::path> ShippedFiles(const std::filesystem::path& folder);

// `name` itself, unless it has no folder and no extension and is no file. It must then be the stem
// of one of `folder`'s.
Result<std::filesystem::path> FileOrShipped(const std::string& name,
                                            const std::filesystem::path& folder);

// How a command that is stored with results names a scenario's file, so that it works from the
// current directory and hides where that is: by its stem if it is in the shipped library, and else
// by a relative name. An absolute name stays only if the way to it would spell it out anyway.
std::string NameToShare(const std::filesystem::path& file);

// The arguments with which a command loads the scenario as this process did, plugins included.
std::vector<std::string> ScenarioWords(const std::filesystem::path& file,
                                       std::span<const std::string> overrides = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_SHIPPED_H_
