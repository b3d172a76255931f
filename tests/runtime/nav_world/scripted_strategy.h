// A strategy that does whatever a test says.
#ifndef FOOTHOLD_TESTS_RUNTIME_NAV_WORLD_SCRIPTED_STRATEGY_H_
#define FOOTHOLD_TESTS_RUNTIME_NAV_WORLD_SCRIPTED_STRATEGY_H_

#include <functional>
#include <memory>
#include <utility>

#include "foothold/navigation.h"

namespace foothold::nav {

class ScriptedStrategy : public StatelessStrategy {
 public:
  using Script = std::function<void(const Observation&, ScriptedStrategy&)>;

  static StrategyInfo Info(const Script& script) {
    return {.name = "scripted", .make = [script](const StrategyContext&) {
              return std::make_unique<ScriptedStrategy>(script);
            }};
  }
  explicit ScriptedStrategy(Script script) : script_(std::move(script)) {}

  using Strategy::Decide;
  using Strategy::Flag;

 private:
  void Judge(const Observation& observation) override { script_(observation, *this); }

  Script script_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_TESTS_RUNTIME_NAV_WORLD_SCRIPTED_STRATEGY_H_
