#include <memory>

#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

class Always : public StatelessStrategy {
  Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const override {
    return {Dependency::Scope::kNothing};
  }
  void Judge(const Observation& observation) override { FlagAll(observation); }
};

}  // namespace

StrategyInfo AlwaysStrategy() {
  return {.name = "always",
          .flags_when = "a tick passed",
          .sound = true,
          .make = [](const StrategyContext&) { return std::make_unique<Always>(); }};
}

}  // namespace foothold::nav
