#ifndef FOOTHOLD_SIM_PLUGINS_PLUGIN_H_
#define FOOTHOLD_SIM_PLUGINS_PLUGIN_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "sim/engine/strategies.h"

namespace foothold::sim {

using Guests = std::vector<std::unique_ptr<GuestStrategy>>;

// Runs the code in these shared libraries, and admits their strategies. After an error it has
// admitted none. The libraries stay loaded, since what they made may outlive the guests.
Result<Guests> LoadPlugins(std::span<const std::string> files);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PLUGINS_PLUGIN_H_
