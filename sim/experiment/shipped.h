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

// The .txtpb files in `folder`, sorted by name.
std::vector<std::filesystem::path> ShippedFiles(const std::filesystem::path& folder);

// Resolves a name from the command line. A bare word such as "warehouse", if it is not a file, must
// be the stem of a .txtpb file in `folder`. Any other name is returned unchanged.
Result<std::filesystem::path> FileOrShipped(const std::string& name,
                                            const std::filesystem::path& folder);

// The name of a scenario's file for a command that is stored with results. It works from the
// current directory without revealing where that is: the stem for a file of the shipped library,
// and otherwise a relative path. A path stays absolute only if the relative one would spell it out
// anyway.
std::string NameToShare(const std::filesystem::path& file);

// The arguments with which a command loads the scenario as this process did, plugins included.
std::vector<std::string> ScenarioWords(const std::filesystem::path& file,
                                       std::span<const std::string> overrides = {});

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_SHIPPED_H_
