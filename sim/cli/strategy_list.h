#ifndef FOOTHOLD_SIM_CLI_STRATEGY_LIST_H_
#define FOOTHOLD_SIM_CLI_STRATEGY_LIST_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

// Requires one strategy. `option` is the place that an error names: "--driver".
Status CheckStrategy(std::string_view strategy, std::string_view option);

// Splits lists such as "world,lookahead:metres=3,size=8,cell", in which a parameter after a comma
// belongs to the strategy before it, and checks each strategy. One that is repeated is an error.
Result<std::vector<std::string>> ReadStrategies(std::span<const std::string> lists,
                                                std::string_view option);

// As the two functions above, for contenders, whose settings are checked against `scenario`.
Status CheckContender(std::string_view contender, const scenarios::Scenario& scenario,
                      std::string_view option);
Result<std::vector<std::string>> ReadContenders(std::span<const std::string> lists,
                                                const scenarios::Scenario& scenario,
                                                std::string_view option);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_STRATEGY_LIST_H_
