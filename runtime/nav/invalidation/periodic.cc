#include <algorithm>
#include <cmath>
#include <memory>

#include "runtime/nav/invalidation/built_in.h"

namespace foothold::nav {
namespace {

class Periodic : public StatelessStrategy {
 public:
  explicit Periodic(const StrategyContext& context)
      : period_(std::max<Tick>(1, std::llround(context.Real("seconds") / context.tick_seconds))) {}

 private:
  Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const override {
    return {Dependency::Scope::kNothing};
  }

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

StrategyInfo PeriodicStrategy() {
  return {
      .name = "periodic",
      .flags_when = "its timer ran out",
      .parameters = {{"seconds", Parameter::Type::kReal, 1, 0.001, 86400,
                      "the time between flags"}},
      .make = [](const StrategyContext& context) { return std::make_unique<Periodic>(context); }};
}

}  // namespace foothold::nav
