#include "sim/engine/strategies.h"

#include <memory>

namespace foothold::sim {
namespace {

class OracleStrategy : public nav::StatelessStrategy {
 public:
  explicit OracleStrategy(const std::optional<Oracle>& oracle) : oracle_(oracle) {}

 private:
  void Judge(const nav::Observation& /*observation*/) override {
    FOOTHOLD_CHECK(oracle_.has_value(), "the strategy 'oracle' has an oracle");
    for (const nav::AgentId agent : oracle_->newly_invalid()) Flag(agent);
  }

  const std::optional<Oracle>& oracle_;
};

}  // namespace

nav::StrategyRegistry KnownStrategies() {
  static const std::optional<Oracle> kNone;
  return StrategiesWith(kNone);
}

nav::StrategyRegistry StrategiesWith(const std::optional<Oracle>& oracle) {
  nav::StrategyRegistry registry;
  registry.Add({.name = "oracle",
                .flags_when = "the oracle says so; a reference that no game could use",
                .sound = true,
                .practical = false,
                .make = [&oracle](const nav::StrategyContext&) {
                  return std::make_unique<OracleStrategy>(oracle);
                }});
  return registry;
}

std::vector<std::string> PracticalStrategies() {
  std::vector<std::string> names;
  const nav::StrategyRegistry known = KnownStrategies();
  for (const nav::StrategyInfo& strategy : known.all()) {
    if (strategy.practical) names.push_back(strategy.name);
  }
  return names;
}

}  // namespace foothold::sim
