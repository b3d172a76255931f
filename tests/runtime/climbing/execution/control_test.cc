// Time, input, providers, events, definitions and evidence.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/runtime/climbing/stage.h"
#include "tests/support/heap/allocations.h"

namespace foothold::climbing {
namespace {

struct Purse final : StaminaProvider {
  std::string_view id() const override { return name; }
  bool CanAfford(double cost) const override { return cost <= amount; }
  void Charge(double cost) override { amount -= cost; }

  std::string name = "legs";
  double amount = 10;
};

struct OnlyDry final : ConditionProvider {
  bool Approves(std::string_view tag) const override { return tag == "dry"; }
};

TEST(Walking, TakesItsRatesFromTheProfile) {
  Profile profile = {.ground_acceleration = 6,
                     .ground_braking = 12,
                     .air_control = 0.5F,
                     .gravity = 10,
                     .jump_speed = 4,
                     .camera_cue_profile = "wide"};
  Stage stage(profile);
  stage.wanted = {3, 0};
  stage.Run(15);
  EXPECT_NEAR(stage.runtime.body().velocity.x, 1.5, 1e-9);
  EXPECT_EQ(stage.frame.camera_cue_profile, "wide");
  stage.wanted = {};
  stage.Run(5);
  EXPECT_NEAR(stage.runtime.body().velocity.x, 0.5, 1e-9);
  stage.Run(5);
  ASSERT_EQ(stage.Press(Command::kJump), "");
  stage.Run(4);
  stage.wanted = {0, 3};
  stage.Run(20);
  EXPECT_NEAR(stage.feet().z, 0.8, 1e-9);
  EXPECT_NEAR(stage.runtime.body().velocity.y, 1, 1e-9);
}

TEST(Time, ARepeatedOrEarlierTickIsAConflict) {
  Stage stage;
  stage.Block(1, 4, 1.4);
  stage.Run(3);
  const std::string before = stage.Saved();
  stage.tick = 2;
  EXPECT_EQ(stage.runtime.Step(stage.context(), kTick, {}, stage.frame).category,
            Category::kConflict);
  stage.tick = 1;
  EXPECT_EQ(stage.TryStep(), "climbing.tick.duplicate");
  EXPECT_EQ(stage.Begin(), "climbing.tick.duplicate");
  EXPECT_EQ(stage.Press(Command::kClimb), "climbing.tick.duplicate");
  stage.tick = 50;
  for (const double seconds : {0.0, -1.0, 2.0, std::nan("")}) {
    EXPECT_EQ(stage.runtime.Step(stage.context(), seconds, {}, stage.frame).category,
              Category::kInvalidArgument);
  }
  EXPECT_EQ(stage.Saved(), before);
  EXPECT_EQ(stage.TryStep(), "");
}

TEST(Input, APressIsBufferedThroughItsLastTick) {
  for (const int buffer : {8, 3}) {
    for (const int delay : {buffer, buffer + 1}) {
      Profile profile = ProfileOf({Mantle()});
      profile.input_buffer_ticks = buffer;
      Stage stage(profile);
      ASSERT_EQ(stage.Press(Command::kClimb), "");
      stage.Run(delay);
      stage.Block(1, 4, 1.4);
      EXPECT_EQ(stage.runtime.BeginFromInput(stage.context()).code,
                delay == buffer ? "" : "climbing.input.no_match");
      EXPECT_FALSE(stage.runtime.HasPress(stage.tick));
    }
  }
  Stage flooded;
  for (int i = 0; i < 16; ++i) ASSERT_EQ(flooded.Press(Command::kSprint), "");
  EXPECT_EQ(flooded.Press(Command::kSprint), "climbing.input.full");
  flooded.tick = 9;
  EXPECT_EQ(flooded.Press(Command::kSprint), "");
}

TEST(Input, AnActionWaitsForItsOwnCommandAndUsesOnlyThatPress) {
  Action action = Mantle();
  action.required_command = Command::kCrouch;
  Stage stage(ProfileOf({action}));
  stage.Block(1, 4, 1.4);
  ASSERT_EQ(stage.Press(Command::kClimb), "");
  stage.Step();
  EXPECT_EQ(stage.phase(), "idle");
  ASSERT_EQ(stage.Press(Command::kCrouch), "");
  stage.Step();
  EXPECT_EQ(stage.events, "started ");
  ASSERT_EQ(stage.runtime.Save(stage.world).locomotion->presses.size(), 1);
  EXPECT_EQ(stage.runtime.Save(stage.world).locomotion->presses[0].command, Command::kClimb);
}

TEST(Input, CoyoteTimeAllowsOneJumpOrAnAction) {
  for (const int coyote : {6, 2}) {
    for (const int since : {coyote, coyote + 1}) {
      Profile profile = ProfileOf({Mantle()});
      profile.coyote_ticks = coyote;
      Stage stage(profile);
      const BodyHandle floor = stage.Block(-1, 0.5, 5);
      ASSERT_TRUE(stage.runtime.Place(stage.world, {0, 0, 5}).ok());
      stage.Step();
      stage.world.RemoveBody(floor);
      stage.Run(since - 1);
      const BodyHandle block = stage.Block(1, 4, 6.3);
      EXPECT_EQ(stage.VerdictOf("mantle"), since == coyote ? "accepted" : "source_mode_rejected");
      stage.world.RemoveBody(block);
      for (int i = 0; i < 2; ++i) {
        ASSERT_EQ(stage.Press(Command::kJump), "");
        stage.Step();
      }
      EXPECT_NEAR(stage.runtime.body().velocity.z,
                  since == coyote ? 7 - 24 * 2 * kTick : -24 * (since + 1) * kTick, 1e-9);
    }
  }
}

TEST(Providers, ARefusalSwallowsNoPressAndChargesNothing) {
  Action action = Mantle();
  action.stamina_cost = 4;
  action.required_condition_tags = {"dry"};
  Profile profile = ProfileOf({action});
  profile.stamina_policy = StaminaPolicy::kRequireProvider;
  profile.stamina_adapter = "arms";
  Stage stage(profile);
  stage.Block(1, 4, 1.4);
  ASSERT_EQ(stage.Press(Command::kClimb), "");
  const std::string before = stage.Saved();
  const auto answer = [&] {
    const Answer result = stage.runtime.BeginFromInput(stage.context());
    EXPECT_EQ(stage.Saved() == before, !result.ok());
    return std::string(NameOf(result.category)) + " " + std::string(result.code);
  };
  EXPECT_EQ(answer(), "unsupported climbing.provider.conditions_missing");
  const OnlyDry weather;
  stage.conditions = &weather;
  EXPECT_EQ(answer(), "unsupported climbing.provider.stamina_missing");
  Purse purse;
  stage.stamina = &purse;
  EXPECT_EQ(answer(), "unsupported climbing.provider.stamina_mismatch");
  purse.name = "arms";
  purse.amount = 3;
  EXPECT_EQ(answer(), "precondition_violation climbing.stamina.insufficient");
  purse.amount = 10;
  EXPECT_EQ(answer(), "ok ");
  EXPECT_EQ(stage.runtime.execution()->id, 1);
  stage.Finish();
  EXPECT_EQ(purse.amount, 6);
}

TEST(Providers, AreConsultedAsThePolicySaysAndTheNextActionIsTried) {
  Action costly = Mantle();
  costly.id = "costly";
  costly.stamina_cost = 11;
  Action wet = Mantle();
  wet.id = "if_wet";
  wet.required_condition_tags = {"dry", "wet"};
  for (const auto& [policy, provided, chosen] : {std::tuple{StaminaPolicy::kOff, true, "costly"},
                                                 {StaminaPolicy::kUseIfPresent, false, "costly"},
                                                 {StaminaPolicy::kUseIfPresent, true, "mantle"}}) {
    Profile profile = ProfileOf({costly, wet, Mantle()});
    profile.stamina_policy = policy;
    Stage stage(profile);
    Purse purse;
    const OnlyDry weather;
    stage.stamina = provided ? &purse : nullptr;
    stage.conditions = &weather;
    stage.Block(1, 4, 1.4);
    EXPECT_EQ(stage.Begin("if_wet"), "climbing.condition.refused");
    ASSERT_EQ(stage.Begin(), "");
    EXPECT_EQ(stage.runtime.execution()->action->id, chosen);
    EXPECT_EQ(purse.amount, 10);
  }
}

TEST(Events, AFullQueueRefusesAChangeWholeAndLosesNothing) {
  Action action = Mantle();
  action.event_metadata = {"grunt"};
  Stage stage(ProfileOf({action}));
  stage.Block(1, 4, 1.4);
  for (int i = 0; i < 30; ++i) {
    ASSERT_EQ(stage.Begin(), "");
    ASSERT_TRUE(stage.runtime.Cancel(stage.context(), CancelReason::kPlayerRequest).ok());
    ASSERT_EQ(stage.TryStep(), "");
  }
  ASSERT_EQ(stage.Begin(), "");
  EXPECT_EQ(stage.TryStep(), "climbing.events.full") << "a step needs four places";
  ASSERT_TRUE(stage.runtime.Cancel(stage.context(), CancelReason::kPlayerRequest).ok());
  ASSERT_EQ(stage.Begin(), "");
  ASSERT_TRUE(stage.runtime.Cancel(stage.context(), CancelReason::kPlayerRequest).ok());
  const std::string full = stage.Saved();
  EXPECT_EQ(stage.runtime.Begin(stage.context()).category, Category::kConflict);
  EXPECT_EQ(stage.Saved(), full);

  ASSERT_TRUE(stage.runtime.Reload(Shared(ProfileOf({Mantle()}))).ok());
  const Events batch = stage.runtime.DrainEvents();
  ASSERT_EQ(batch.size(), 64);
  EXPECT_EQ(stage.Begin(), "");
  EXPECT_EQ(batch[59].kind(), EventKind::kCancelled);
  EXPECT_EQ(batch[59].tick(), 29);
  EXPECT_EQ(batch[59].execution_id(), 30);
  EXPECT_EQ(batch[59].action_id(), "mantle");
  EXPECT_EQ(batch[59].metadata(), Tags{"grunt"});
  EXPECT_EQ(stage.runtime.DrainEvents().size(), 1);
}

TEST(Definitions, AReloadPublishesOnceAndARunningActionKeepsItsOwn) {
  Stage stage;
  stage.Block(1, 4, 1.4);
  ASSERT_EQ(stage.Begin(), "");
  Action quick = Mantle();
  quick.duration_ns = 100'000'000;
  EXPECT_EQ(stage.runtime.SetProfile(Shared(ProfileOf({quick}))).category, Category::kConflict);
  quick.max_height = -1;
  const std::string before = stage.Saved();
  EXPECT_EQ(stage.runtime.Upsert(quick).error().where, "maxHeight");
  EXPECT_EQ(stage.Saved(), before);

  quick.max_height = 2;
  ASSERT_TRUE(stage.runtime.Upsert(quick).ok());
  EXPECT_EQ(stage.runtime.generation(), 2);
  EXPECT_EQ(stage.runtime.profile()->actions.size(), 3);
  EXPECT_EQ(stage.Finish().size(), 48);
  ASSERT_TRUE(stage.runtime.Place(stage.world, {}).ok());
  ASSERT_EQ(stage.Begin(), "");
  EXPECT_EQ(stage.Finish().size(), 6);
  EXPECT_TRUE(stage.runtime.SetProfile(Shared({})).ok());
  EXPECT_EQ(stage.runtime.generation(), 3);
}

TEST(Release, LeavesTheRuntimeStale) {
  Stage stage;
  stage.Block(1, 4, 1.4);
  const Snapshot snapshot = stage.runtime.Save(stage.world);
  stage.runtime.Release();
  EXPECT_TRUE(stage.runtime.stale());
  for (const std::string_view code : {stage.Begin(), stage.TryStep(), stage.Press(Command::kJump),
                                      stage.runtime.Reload(Shared({})).code}) {
    EXPECT_EQ(code, "climbing.runtime.stale");
  }
  EXPECT_EQ(stage.runtime.Restore(snapshot, {stage.world}).error().code, "stale_handle");
}

TEST(Inspect, OwnsBoundedEvidenceUntilCaptureIsOff) {
  Action slow = Mantle();
  slow.duration_ns *= 2;
  Stage stage(ProfileOf({slow, Vault()}));
  stage.Block(1, 4, 1.4);
  EXPECT_FALSE(stage.runtime.Inspect().capture);
  stage.runtime.SetCapture(true);
  ASSERT_EQ(stage.Begin(), "");
  stage.Run(90);
  const Inspection inspection = stage.runtime.Inspect();
  stage.runtime.SetCapture(false);
  EXPECT_FALSE(stage.runtime.Inspect().capture);

  const Capture& capture = *inspection.capture;
  EXPECT_EQ(capture.chosen, "mantle");
  EXPECT_EQ(std::ssize(capture.queries), inspection.counters.last_probe.queries);
  EXPECT_NEAR(capture.queries[0].hit->x, 1, 1e-9);
  EXPECT_EQ(capture.verdicts[1].verdict, Verdict::kOutOfHeightRange);
  EXPECT_EQ(capture.candidates[0].cost.terms[3], 1'000'000);
  ASSERT_EQ(capture.motion.size(), 64);
  EXPECT_EQ(capture.motion.back().tick, 89);
  EXPECT_EQ(capture.motion.back().actual, stage.feet());
  EXPECT_GT(inspection.counters.mover_queries, 90);
  EXPECT_LE(inspection.counters.last_step_queries, 8);
}

TEST(Allocation, NoneInAProbeAWalkOrAnAction) {
  Profile profile = BuiltInProfile();
  for (Action& action : profile.actions) action.id += "_with_a_name_too_long_for_a_small_string";
  Stage stage(profile);
  for (int i = 0; i < 8; ++i)
    stage.Block(3 + 4 * i, 3.3 + 4 * i + (i % 2) * 1.5, 0.7 + (i % 2) * 0.7);
  stage.wanted = {3, 0};
  Move move;
  int found = 0;
  int failed = 0;
  int acting = 0;
  size_t events = 0;
  const int64_t before = AllocationsSoFar();
  for (stage.tick = 0; stage.tick < 900; ++stage.tick) {
    const Answer answer = stage.runtime.Probe(stage.context(), move);
    found += answer.ok() ? 1 : 0;
    failed += answer.category == Category::kNotFound ? 1 : 0;
    static_cast<void>(stage.runtime.Press(Command::kClimb, stage.tick));
    static_cast<void>(stage.runtime.BeginFromInput(stage.context()));
    acting += stage.runtime.Step(stage.context(), kTick, {}, stage.frame).ok() && stage.frame.action
                  ? 1
                  : 0;
    events += stage.runtime.DrainEvents().size();
  }
  EXPECT_EQ(AllocationsSoFar() - before, 0);
  EXPECT_GT(std::min({found, failed, acting}), 100);
  EXPECT_GT(events, 30);

  stage.runtime.SetCapture(true);
  EXPECT_GT(AllocationsSoFar() - before, 0) << "the count can fail";
}

}  // namespace
}  // namespace foothold::climbing
