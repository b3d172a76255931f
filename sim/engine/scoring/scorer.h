// Everything that watches a run and changes nothing in it: the oracle, the shadows, the audit of
// contact, the score, regret and the remote view.
#ifndef FOOTHOLD_SIM_ENGINE_SCORING_SCORER_H_
#define FOOTHOLD_SIM_ENGINE_SCORING_SCORER_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foothold/nav/navigator.h"
#include "reports/model/records.h"
#include "runtime/nav/invalidation/metered_strategy.h"
#include "scenarios/scenario.h"
#include "sim/engine/scoring/predicting_client.h"
#include "sim/engine/scoring/trip_scorer.h"
#include "sim/engine/scoring/work_meter.h"
#include "sim/engine/world/world.h"
#include "sim/oracle/contact_audit.h"
#include "sim/oracle/oracle.h"
#include "sim/oracle/regret.h"
#include "sim/oracle/route_switches.h"

namespace foothold::sim {

struct Shadow {
  std::string name;  // As the user wrote it.
  nav::MeteredStrategy strategy;
};

class Scorer {
 public:
  // All must outlive the scorer, and the NavWorld must have all its agents. Sets `oracle`.
  // `task` is the scenario without the contender's settings, and `spec` has them.
  Scorer(const scenarios::Scenario& task, const v1::Scenario& spec, World& world,
         std::optional<Oracle>& oracle, std::vector<Shadow> shadows);

  // A tick's stages, in this order: before detection, after it, and after the agents have moved.
  void JudgePaths(Tick now, std::span<const nav::CellChange> true_changes,
                  std::span<const nav::CellChange> believed_changes) {
    oracle_.Update(now, true_changes, believed_changes);
    trips_.BeginTick(now);
  }
  void ScoreFlags(const nav::Observation& observation, const nav::Flags& drivers_flags);
  void Inspect(Tick now);

  void Report(reports::RunResult& result) const;
  // The navigator must be restored first.
  void Persist(Archive& archive);

 private:
  WorkCounts WorkSoFar() const;
  void ReportScore(reports::MetricValues& metrics) const;

  const v1::Scenario& spec_;
  const World& world_;
  const nav::Navigator& navigator_;
  Oracle& oracle_;  // Strategy 0 is the driver, and strategy i + 1 is shadow i.
  std::vector<Shadow> shadows_;
  ContactAudit contacts_;
  RouteSwitches switches_;
  TripScorer trips_;
  WorkMeter work_;
  RegretSampler regret_;
  std::optional<PredictingClient> remote_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_SCORING_SCORER_H_
