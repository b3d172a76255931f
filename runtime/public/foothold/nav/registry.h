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
  double value = 0;  // The default or, in a StrategyContext, what was chosen.
  double min = 0;
  double max = 0;
  std::string meaning;
};

// What a strategy is made from. The map outlives it, and is always the current version.
struct StrategyContext {
  const NavMap& map;
  double tick_seconds;
  std::span<const Parameter> parameters;

  // Require a parameter that the strategy declared.
  double Real(std::string_view name) const;
  int Integer(std::string_view name) const { return static_cast<int>(Real(name)); }
};

struct StrategyInfo {
  std::string name;
  std::string flags_when;
  bool sound = false;     // It flags every invalid path on the tick that it becomes so.
  bool practical = true;  // A game could use it. References are not.
  std::vector<Parameter> parameters;
  std::function<std::unique_ptr<Strategy>(const StrategyContext&)> make;

  std::unique_ptr<Strategy> Make(const NavMap& map, double tick_seconds) const {
    return make({map, tick_seconds, parameters});
  }
};

class StrategyRegistry {
 public:
  // Holds the built-in strategies.
  StrategyRegistry();

  // Requires a new name.
  void Add(StrategyInfo info);
  std::span<const StrategyInfo> all() const { return strategies_; }

  // Reads "name", or "name:key=value" with further pairs after ':' or ','. Returns that strategy,
  // with those values in its parameters.
  Result<StrategyInfo> Find(std::string_view text) const;

 private:
  std::vector<StrategyInfo> strategies_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_REGISTRY_H_
