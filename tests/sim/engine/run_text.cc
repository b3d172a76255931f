#include "tests/sim/engine/run_text.h"

#include <gmock/gmock.h>

#include "reports/format/run_output.h"

namespace foothold::sim {

scenarios::Scenario ScenarioOf(std::string_view text, const std::vector<std::string>& overrides) {
  return *scenarios::ParseScenario(text, scenarios::Format::kText, "test.txtpb", {}, overrides);
}

std::unique_ptr<Simulation> Start(const scenarios::Scenario& scenario) {
  return *Simulation::Create(scenario, RunOptions::Of(scenario.spec));
}

reports::RunResult Finish(Simulation& simulation) {
  while (!simulation.finished()) simulation.Step();
  reports::RunResult result = simulation.Report();
  EXPECT_THAT(result.failures, testing::IsEmpty());
  EXPECT_EQ(result.metrics.Get("stale_results_applied"), 0);
  return result;
}

reports::RunResult RunText(std::string_view text, const std::vector<std::string>& overrides) {
  const scenarios::Scenario scenario = ScenarioOf(text, overrides);
  return Finish(*Start(scenario));
}

std::string Refusal(std::string_view text) {
  const auto scenario = scenarios::ParseScenario(text, scenarios::Format::kText, "test.txtpb");
  if (!scenario.ok()) return scenario.error().ToString();
  const auto simulation = Simulation::Create(*scenario, RunOptions::Of(scenario->spec));
  return simulation.ok() ? "" : simulation.error().ToString();
}

void ExpectSavingChangesNothing(const scenarios::Scenario& scenario, Tick period) {
  const std::unique_ptr<Simulation> steady = Start(scenario);
  std::unique_ptr<Simulation> restored = Start(scenario);
  while (!steady->finished()) {
    if (steady->ticks() % period == 0) {
      Archive saved;
      restored->Persist(saved);
      restored = Start(scenario);
      const Status status = Archive(saved.bytes()).Field("run", *restored).Finish();
      ASSERT_TRUE(status.ok()) << status.error().ToString();
    }
    steady->Step();
    restored->Step();
    ASSERT_EQ(restored->hash(), steady->hash()) << "after tick " << steady->ticks() - 1;
  }
  EXPECT_EQ(reports::RunJson(Finish(*restored)), reports::RunJson(Finish(*steady)));
}

}  // namespace foothold::sim
