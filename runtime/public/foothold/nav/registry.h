// Strategies by name, with typed parameters: "corridor", "chunk:size=8".
#ifndef FOOTHOLD_NAV_REGISTRY_H_
#define FOOTHOLD_NAV_REGISTRY_H_

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/nav/strategy.h"

namespace foothold::nav {

struct Parameter {
  enum class Type { kInteger, kReal };

  std::string name;
  Type type = Type::kReal;
  double value = 0;  // The default. In a StrategyContext, the chosen value.
  double min = 0;
  double max = 0;
  std::string meaning;
};

// The arguments for creating a strategy. The map outlives the strategy, and is always up to date.
struct StrategyContext {
  const NavMap& map;
  double tick_seconds;
  std::span<const Parameter> parameters;

  // Both require the name of a parameter that the strategy declared.
  double Real(std::string_view name) const;
  int Integer(std::string_view name) const { return static_cast<int>(Real(name)); }
};

struct StrategyInfo {
  std::string name;
  std::string flags_when;
  bool sound = false;     // Flags every path on the tick that the path becomes invalid.
  bool practical = true;  // A game could use it. False for a reference such as `oracle`.
  std::vector<Parameter> parameters;
  std::function<std::unique_ptr<Strategy>(const StrategyContext&)> make;

  std::unique_ptr<Strategy> Make(const NavMap& map, double tick_seconds) const {
    return make({map, tick_seconds, parameters});
  }
};

class StrategyRegistry {
 public:
  // Starts with the built-in strategies.
  StrategyRegistry();

  // Requires a name that is not registered yet.
  void Add(StrategyInfo info);
  std::span<const StrategyInfo> all() const { return strategies_; }

  // Parses "name", or "name:key=value" with further pairs after ':' or ','. Returns that strategy,
  // with those values in its parameters.
  Result<StrategyInfo> Find(std::string_view text) const;

 private:
  std::vector<StrategyInfo> strategies_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_REGISTRY_H_
