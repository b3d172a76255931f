#include <memory>

#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

class None : public StatelessStrategy {
  Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const override {
    return {Dependency::Scope::kNothing};
  }
  void Judge(const Observation& /*observation*/) override {}
};

}  // namespace

StrategyInfo NoneStrategy() {
  return {.name = "none",
          .flags_when = "never; only the guard reacts",
          .make = [](const StrategyContext&) { return std::make_unique<None>(); }};
}

}  // namespace foothold::nav
