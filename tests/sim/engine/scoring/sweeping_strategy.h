// A guest strategy that does by itself what `always` leaves to the engine.
#ifndef FOOTHOLD_TESTS_SIM_ENGINE_SCORING_SWEEPING_STRATEGY_H_
#define FOOTHOLD_TESTS_SIM_ENGINE_SCORING_SWEEPING_STRATEGY_H_

#include <cstdint>
#include <memory>

#include "sim/engine/strategies.h"

namespace foothold::sim {

// Sweeps every path on every tick, and tries to hide that behind a copy of the map and an account
// of its own.
class SweepsItself : public nav::StatelessStrategy {
 public:
  explicit SweepsItself(const nav::StrategyContext& context)
      : map_(context.map),
        declares_(context.Integer("declares")),
        searches_(context.Integer("searches") == 1) {}

 private:
  void Judge(const nav::Observation& observation) override {
    const nav::NavMap copy = map_;
    for (nav::AgentId agent = 0; agent < observation.journeys.size(); ++agent) {
      const auto& [path, progress] = observation.journeys[agent];
      if (!path) continue;
      const nav::Verdict verdict = nav::CheckRemainder(copy, *path, progress, sweeper_);
      CountChecks(declares_ * verdict.cells);
      if (verdict.hazard) Flag(agent);
      if (searches_) FlagImprovable(agent);
    }
  }

  const nav::NavMap& map_;
  int64_t declares_;
  bool searches_;
  nav::OperationCounts own_account_;
  nav::Sweeper sweeper_{own_account_};
};

// As "sweeps". It declares each swept cell `declares` times, and with `searches=1` it also asks for
// a search on every tick.
inline std::unique_ptr<ExternalStrategy> RegisterSweeper() {
  return *ExternalStrategy::Register(
      {.name = "sweeps",
       .parameters = {{"declares", nav::Parameter::Type::kInteger, 0, 0, 3},
                      {"searches", nav::Parameter::Type::kInteger, 0, 0, 1}},
       .make =
           [](const nav::StrategyContext& context) {
             return std::make_unique<SweepsItself>(context);
           }},
      {});
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_ENGINE_SCORING_SWEEPING_STRATEGY_H_
