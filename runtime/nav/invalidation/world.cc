#include <memory>

#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

class World : public StatelessStrategy {
  Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const override {
    return {Dependency::Scope::kWholeMap};
  }
  void Judge(const Observation& observation) override {
    if (!observation.changes.empty()) FlagAll(observation);
  }
};

}  // namespace

StrategyInfo WorldStrategy() {
  return {.name = "world",
          .flags_when = "the map changed at all",
          .sound = true,
          .make = [](const StrategyContext&) { return std::make_unique<World>(); }};
}

}  // namespace foothold::nav
