// The strategies that keep no record of paths: none, always, world and periodic.
#include <algorithm>
#include <cmath>
#include <memory>

#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

class IgnoresChanges : public StatelessStrategy {
  Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const override {
    return {Dependency::Scope::kNothing};
  }
};

class None : public IgnoresChanges {
  void Judge(const Observation& /*observation*/) override {}
};

class Always : public IgnoresChanges {
  void Judge(const Observation& observation) override { FlagAll(observation); }
};

class World : public StatelessStrategy {
  Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const override {
    return {Dependency::Scope::kWholeMap};
  }
  void Judge(const Observation& observation) override {
    if (!observation.changes.empty()) FlagAll(observation);
  }
};

class Periodic : public IgnoresChanges {
 public:
  explicit Periodic(const StrategyContext& context)
      : period_(std::max<Tick>(1, std::llround(context.Real("seconds") / context.tick_seconds))) {}

 private:
  // Each path's timer starts when it is applied.
  void Judge(const Observation& observation) override {
    for (AgentId agent = 0; agent < observation.journeys.size(); ++agent) {
      const std::optional<Path>& path = observation.journeys[agent].path;
      if (!path) continue;
      CountChecks(1);
      if ((observation.tick - path->applied_at()) % period_ == 0) Flag(agent);
    }
  }

  Tick period_;
};

}  // namespace

StrategyInfo NoneStrategy() {
  return {.name = "none",
          .flags_when = "never; only the guard reacts",
          .make = [](const StrategyContext&) { return std::make_unique<None>(); }};
}

StrategyInfo AlwaysStrategy() {
  return {.name = "always",
          .flags_when = "a tick passed",
          .sound = true,
          .make = [](const StrategyContext&) { return std::make_unique<Always>(); }};
}

StrategyInfo WorldStrategy() {
  return {.name = "world",
          .flags_when = "the map changed at all",
          .sound = true,
          .make = [](const StrategyContext&) { return std::make_unique<World>(); }};
}

StrategyInfo PeriodicStrategy() {
  return {
      .name = "periodic",
      .flags_when = "its timer ran out",
      .parameters = {{"seconds", Parameter::Type::kReal, 1, 0.001, 86400,
                      "the time between flags"}},
      .make = [](const StrategyContext& context) { return std::make_unique<Periodic>(context); }};
}

}  // namespace foothold::nav
