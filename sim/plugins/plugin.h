#ifndef FOOTHOLD_SIM_PLUGINS_PLUGIN_H_
#define FOOTHOLD_SIM_PLUGINS_PLUGIN_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "sim/engine/strategies.h"

namespace foothold::sim {

using ExternalStrategies = std::vector<std::unique_ptr<ExternalStrategy>>;

// Loads these shared libraries, which runs their code, and registers their strategies. After an
// error, none is registered. The libraries are never unloaded, because objects that they created
// may outlive the returned registrations.
Result<ExternalStrategies> LoadPlugins(std::span<const std::string> files);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PLUGINS_PLUGIN_H_
