// Each invariant is shown a run that keeps it, and then a fault that is planted in that run.
#include "sim/audit/auditor.h"

#include <gmock/gmock.h>

#include <cmath>
#include <format>
#include <functional>
#include <set>

#include "foothold/nav/map_editor.h"
#include "sim/engine/agents/climbers.h"
#include "tests/sim/engine/run_text.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

// "a" walks along y = 1.5, and "b" and "c" stand.
constexpr std::string_view kYard = R"(
  max_ticks: 4000
  world {
    grid { open { columns: 12 rows: 12 } }
    bodies { name: "pane" box { x: 0.1 y: 2 z: 2 } position { x: 6 y: 6 z: 1 } }
    bodies { name: "wall" box { x: 4 y: 0.5 z: 3 } position { x: 6 y: 10 z: 1.5 } }
    bodies { name: "far" box { x: 1 y: 1 z: 1 } position { x: 11.5 y: 11.5 z: 0.5 } absent: true }
    anchor_graphs { name: "ledge" body: "wall" file: "tests/acceptance/ledge.json" }
  }
  profiles { name: "climber" climbing {} }
  agents { name: "a" start { x: 1.5 y: 1.5 } goal { x: 10.5 y: 1.5 } }
  agents { name: "b" start { x: 5 y: 6 } }
  agents {
    name: "c" profile: "climber" start { x: 6 y: 10.9 } heading_degrees: 270
    script { steps { tick: 20 anchor { graph: "ledge" node: "first" action: "node_grab" } } }
  }
  events { tick: 30 spawn: "far" }
  audit { restore_at_ticks: 100 })";

template <typename T>
T& Tamper(const T& value) {
  return const_cast<T&>(value);  // NOLINT(*-const-cast)
}

class Yard {
 public:
  explicit Yard(const std::vector<std::string>& overrides = {})
      : scenario_(ScenarioOf(kYard, overrides)) {}

  void RunTo(Tick end) {
    while (simulation->ticks() < end && !auditor.findings().violation) auditor.Step();
  }
  // The name of the invariant that has broken by then, if any.
  std::string_view VerdictAt(Tick end) {
    RunTo(end);
    reports::RunResult result = simulation->Report();
    auditor.Conclude(result);
    const std::optional<Violation>& violation = auditor.findings().violation;
    EXPECT_EQ(result.status == reports::RunStatus::kFailed, violation.has_value());
    return violation ? NameOf(violation->invariant) : "";
  }

  nav::Roster& roster() const { return Tamper(simulation->navigator().roster()); }
  MoverState& body(nav::AgentId id) const { return roster().motion(id).body; }
  climbing::Runtime& runtime() const { return Tamper(simulation->climbers().Find(2)->runtime()); }
  climbing::AnchorGraph& graph() const { return *simulation->graph_set().graphs()[0]; }
  // The next tick would put it right, so the auditor looks at once.
  void Look() { auditor.inspectors().AfterTick(); }
  // Nobody is told.
  void SecretlyWall(nav::Cell cell) const {
    nav::MapEditor editor(Tamper(simulation->world().map()));
    editor.SetColumn(cell, nav::Column::Wall(3));
    editor.Begin();
  }
  nav::Job JobOf(uint64_t request) const {
    return {.stamp = {request, 0, roster()[1].goal_generation}, .query = {.agent = 1}};
  }

 private:
  scenarios::Scenario scenario_;

 public:
  std::unique_ptr<Simulation> simulation = Start(scenario_);
  Auditor auditor{*simulation};
  climbing::Claim stray_claim;
};

struct Fault {
  const char* name;
  std::string_view invariant;
  Tick planted_at;
  std::function<void(Yard&)> plant;
  Tick seen_by = planted_at + 1;
  std::vector<std::string> overrides;
};

void Misplace(Yard& yard, const Vec3& feet) {
  yard.body(1).feet = feet;
  yard.Look();
}

std::vector<Fault> FaultsOfWalking() {
  return {
      {"nan", "finite_numbers", 10, [](Yard& yard) { Misplace(yard, {5, 6, std::nan("")}); }},
      {"2 mm in", "outside_shapes", 10, [](Yard& yard) { Misplace(yard, {5.652, 6, 0}); }},
      {"through", "no_tunnelling", 10,
       [](Yard& yard) {
         yard.body(1).grounded = false;
         Misplace(yard, {7, 6, 0});
       }},
      {"hover", "feet_supported", 10, [](Yard& yard) { Misplace(yard, {5, 6, 0.05}); }},
      {"leap", "speed_limit", 10, [](Yard& yard) { yard.body(1).feet.x -= 0.1; }},
      {"into another", "agents_apart", 10,
       [](Yard& yard) {
         yard.body(1).grounded = false;
         Misplace(yard, yard.body(0).feet + Vec3{0, 0.598, 0});
       }},
      {"phantom wall", "map_follows_world", 10, [](Yard& yard) { yard.SecretlyWall({1, 8}); }},
      {"unannounced body", "map_follows_world", 10,
       [](Yard& yard) {
         PhysicsWorld& physics = Tamper(yard.simulation->world().physics());
         physics.AddObstacle({{1, 8, 0}, {1.1, 8.1, 1}});
         physics.ClearChanges();
       },
       40},
      {"old goal's path", "nothing_stale", 10,
       [](Yard& yard) {
         yard.roster().MoveGoal(0, yard.roster()[0].goal, 0);
         yard.roster().ApplyPath(0, *yard.roster().journey(0).path);
       }},
      {"superseded result", "nothing_stale", 10,
       [](Yard& yard) {
         yard.auditor.inspectors().OnBegun(yard.JobOf(99));
         yard.auditor.inspectors().OnFinished(yard.JobOf(99), nav::JobOutcome::kNoPath, 0);
         yard.auditor.inspectors().OnDelivered(yard.JobOf(99), nav::DeliveryResult::kUsed);
       }},
      {"forgotten path",
       "sound_detection",
       10,
       [](Yard& yard) { Tamper(yard.simulation->navigator().strategy()).OnDropped(0); },
       31,
       {"world.bodies[2].position.y=1.5", "world.bodies[2].position.x=7.5"}},
      {"oracle left out", "checks_agree", 10, [](Yard& yard) { yard.SecretlyWall({8, 1}); }, 31},
      {"overspent", "budgets_hold", 10,
       [](Yard& yard) {
         Tamper(yard.simulation->navigator().scheduler().counts()).expansions += 20001;
       }},
      {"no cooldown", "budgets_hold", 10,
       [](Yard& yard) {
         yard.auditor.inspectors().OnBegun(yard.JobOf(98));
         yard.auditor.inspectors().OnBegun(yard.JobOf(99));
       }},
      {"search without a permit", "permits_balance", 10,
       [](Yard& yard) { yard.auditor.inspectors().OnBegun(yard.JobOf(99)); }},
  };
}

std::vector<Fault> FaultsOfClimbingSavingAndArriving() {
  return {
      {"leaked slot", "slots_balance", 10,
       [](Yard& yard) {
         ASSERT_TRUE(
             yard.graph().Reserve(yard.graph().Node("second"), {9, 9}, yard.stray_claim).ok());
       }},
      {"stolen slot", "slots_balance", 60,
       [](Yard& yard) {
         climbing::ClaimRecord record =
             *yard.runtime().Save(yard.simulation->world().collision()).anchor;
         ASSERT_TRUE(yard.graph().Reload(yard.graph().definition()).ok());
         ASSERT_TRUE(yard.graph()
                         .Reserve(yard.graph().Node(record.node_id), {9, 9}, yard.stray_claim)
                         .ok());
         yard.Look();
       }},
      {"refusal with an effect", "refusal_changes_nothing", 10,
       [](Yard& yard) {
         yard.auditor.inspectors().OnCall(2, nullptr);
         ASSERT_TRUE(yard.runtime().Press(climbing::Command::kJump, 10).ok());
         yard.auditor.inspectors().OnAnswer(2, nullptr, "climbing.execution.busy");
       }},
      {"end without a start", "events_in_order", 10,
       [](Yard& yard) {
         yard.auditor.inspectors().OnEvent(2, {climbing::EventKind::kCompleted, 9, 1, nullptr});
       }},
      {"lost event", "events_in_order", 60,
       [](Yard& yard) {
         ASSERT_TRUE(yard.runtime().Drop({yard.simulation->world().collision(), 60}).ok());
         yard.runtime().DrainEvents();
       }},
      {"state that the twin lacks", "restore_continues", 110,
       [](Yard& yard) { yard.roster().motion(0).speed = 1; }},
      {"stuck", "all_arrive", 10, [](Yard& yard) { yard.roster().DoubtPath(0, 1, false); }, 3000},
      {"wrongly given up", "all_arrive", 40,
       [](Yard& yard) {
         yard.roster().FailPath(0,
                                {yard.simulation->world().map().version(), yard.body(0).feet, 1});
       },
       80},
  };
}

std::vector<Fault> Faults() {
  std::vector<Fault> faults = FaultsOfWalking();
  for (Fault& fault : FaultsOfClimbingSavingAndArriving()) faults.push_back(std::move(fault));
  return faults;
}

TEST(Auditor, CatchesEachPlantedFault) {
  std::set<std::string_view> shown;
  for (const Fault& fault : Faults()) {
    SCOPED_TRACE(fault.name);
    EXPECT_EQ(Yard(fault.overrides).VerdictAt(fault.seen_by), "");
    Yard yard(fault.overrides);
    yard.RunTo(fault.planted_at);
    fault.plant(yard);
    EXPECT_EQ(yard.VerdictAt(fault.seen_by), fault.invariant);
    shown.insert(fault.invariant);
  }
  EXPECT_THAT(shown,
              testing::UnorderedElementsAreArray(InvariantNames().begin(), InvariantNames().end()));
}

TEST(Auditor, ChangesNothingAndKnowsWhenAllIsCalm) {
  Yard yard;
  yard.RunTo(200);
  EXPECT_FALSE(yard.auditor.calm());
  EXPECT_EQ(yard.VerdictAt(400), "");
  EXPECT_TRUE(yard.auditor.calm());
  EXPECT_EQ(yard.simulation->hash(), RunText(kYard, {"max_ticks=400"}).state_hash);
  EXPECT_THAT(yard.auditor.findings().situations,
              testing::UnorderedElementsAre("action.ledge_grab", "restore.mid_climb",
                                            "restore.mid_fall", "calm.reached"));
}

TEST(Auditor, ExcusesOnlyAGoalThatIsCutOff) {
  Yard yard({"agents[0].goal.x=6", "agents[0].goal.y=6"});
  EXPECT_EQ(yard.VerdictAt(300), "");
  EXPECT_THAT(yard.auditor.findings().situations, testing::Contains("calm.cut_off"));
}

// The audit's findings for "a", which sets out along a corridor that "b" stands in.
Findings InACorridor(
    const std::vector<std::string>& overrides,
    const std::function<void(nav::Agent&)>& tamper = [](nav::Agent&) {}) {
  const scenarios::Scenario scenario = ScenarioOf(R"(
    tick_rate_hz: 10 max_ticks: 400 navigation { wait_timeout_ticks: 5 }
    world { grid { rows: "........." } }
    agents { name: "a" start { x: 0.5 y: 0.5 } goal { x: 8.5 y: 0.5 } }
    agents { name: "b" start { x: 6.5 y: 0.5 } })",
                                                  overrides);
  const std::unique_ptr<Simulation> simulation = Start(scenario);
  Auditor auditor(*simulation);
  while (!simulation->finished() && !auditor.findings().violation) {
    auditor.Step();
    tamper(Tamper(simulation->navigator().roster()[0]));
  }
  return auditor.findings();
}

TEST(Auditor, ExcusesASolidAgentOnlyIfAnotherIsInItsWay) {
  const Findings jammed = InACorridor({});
  EXPECT_FALSE(jammed.violation);
  EXPECT_THAT(jammed.situations, testing::Contains("calm.jammed"));
  const Findings barred = InACorridor({"agents[1].script={ steps { walk {} } }"});
  EXPECT_FALSE(barred.violation);
  EXPECT_THAT(barred.situations, testing::Contains("calm.barred"));

  // "b" stands just behind the goal, and "a" is stuck for another reason.
  const Findings stuck =
      InACorridor({"agents[0].goal.x=5.5"}, [](nav::Agent& agent) { agent.path.Doubt(1, false); });
  ASSERT_TRUE(stuck.violation);
  EXPECT_EQ(stuck.violation->invariant, Invariant::kAllArrive);
}

TEST(Auditor, ExcusesNoDeadlockWhereAgentsCouldPass) {
  // "a" is held back, with "b" on its path and a bay that "b" could step into.
  const Findings stuck = InACorridor({R"(world.grid.rows=[".........", "#######.#"])"},
                                     [](nav::Agent& agent) { agent.path.Doubt(1, false); });
  ASSERT_TRUE(stuck.violation);
  EXPECT_EQ(stuck.violation->invariant, Invariant::kAllArrive);
}

TEST(Auditor, ExcusesNoStuckClimberBecauseAnotherStandsNear) {
  const Findings stuck =
      InACorridor({R"(world={ grid { open { columns: 36 rows: 20 } cell_size: 0.25 }
          bodies { name: "fence" box { x: 0.2 y: 5 z: 0.9 } position { x: 4 y: 2.5 z: 0.45 } } })",
                   R"(profiles=[{ name: "hero" climbing {} }])", "agents[0].profile=hero"},
                  [](nav::Agent& agent) {
                    if (agent.path.has_path()) agent.path.Doubt(1, false);
                  });
  ASSERT_TRUE(stuck.violation);
  EXPECT_EQ(stuck.violation->invariant, Invariant::kAllArrive);
}

// "a" goes round the end of a thin wall, or over a fence, in strides of 2.5 m.
constexpr std::string_view kLongTicks = R"(
  tick_rate_hz: 2 max_ticks: 40 audit {}
  world {
    grid { open { columns: 48 rows: 48 } cell_size: 0.25 }
    bodies { name: "wall" box { x: 0.2 y: 8 z: 3 } position { x: 6 y: 4 z: 1.5 } }
  }
  profiles { name: "fast" speed: 5 }
  agents { name: "a" profile: "fast" start { x: 5.4 y: 1 } goal { x: 6.6 y: 1 } })";

TEST(Auditor, LetsALongStrideTurnACornerOrClearAFence) {
  for (int start = 0; start < 10; ++start) {
    for (const bool fence : {false, true}) {
      std::vector<std::string> overrides = {std::format("agents[0].start.y={}", 1 + start * 0.25)};
      if (fence) {
        overrides.insert(overrides.end(), {"world.bodies[0].box.z=1", "profiles[0].climbing={}",
                                           "world.bodies[0].position.z=0.5"});
      }
      const scenarios::Scenario scenario = ScenarioOf(kLongTicks, overrides);
      const std::unique_ptr<Simulation> simulation = Start(scenario);
      Auditor auditor(*simulation);
      while (!simulation->finished()) auditor.Step();
      EXPECT_EQ(auditor.findings().violation.value_or(Violation{}).detail, "") << start;
      EXPECT_TRUE(simulation->navigator().roster()[0].arrived) << start;
    }
  }
}

TEST(Auditor, LetsALongStrideSlideOffALedge) {
  for (int start = 0; start < 20; ++start) {
    const scenarios::Scenario scenario = ScenarioOf(
        kLongTicks,
        {"world.bodies[0].box={ x: 8 y: 8 z: 1 }", "world.bodies[0].position={ x: 4 y: 4 z: 0.5 }",
         "profiles[0].max_drop=2", "agents[0].goal={ x: 11.5 y: 1 }",
         std::format("agents[0].start={{ x: {} y: 1 z: 1 }}", 5.5 + start * 0.02)});
    const std::unique_ptr<Simulation> simulation = Start(scenario);
    Auditor auditor(*simulation);
    while (!simulation->finished()) auditor.Step();
    EXPECT_EQ(auditor.findings().violation.value_or(Violation{}).detail, "") << start;
  }
}

TEST(Auditor, CatchesALongStrideThroughAWall) {
  // The way round from y = 7.7 is 1.5 m long, and from y = 6.5 it is 3.4 m.
  for (const double y : {1.0, 6.5, 7.7}) {
    const scenarios::Scenario scenario =
        ScenarioOf(kLongTicks, {std::format("agents[0].start.y={}", y)});
    const std::unique_ptr<Simulation> simulation = Start(scenario);
    Auditor auditor(*simulation);
    Tamper(simulation->navigator().roster()).motion(0).body.feet.x = 6.6;
    auditor.inspectors().AfterTick();
    EXPECT_EQ(
        auditor.findings().violation.value_or(Violation{}).invariant == Invariant::kNoTunnelling,
        y < 7)
        << y;
  }
}

TEST(Auditor, TheManualStatesEveryInvariant) {
  const std::string manual = Contents("docs/soak.md");
  for (const std::string_view name : InvariantNames())
    EXPECT_THAT(manual, testing::HasSubstr("| `" + std::string(name) + "` |"));
}

}  // namespace
}  // namespace foothold::sim
