#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>

#include "foothold/climbing/codec/state_documents.h"
#include "tests/runtime/climbing/properties/random_course.h"

namespace foothold::climbing {
namespace {

// One case draws several courses, since most are cheap and many offer no action.
uint64_t DrawSeed() {
  return *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()));
}

// Without the profile, which is most of the text. Its generation stands for it.
std::string StateOf(const Stage& stage) {
  Snapshot snapshot = stage.runtime.Save(stage.world);
  snapshot.profile.reset();
  return Encode(snapshot);
}

// Something bears a thin pin that is lowered from the feet, and the character stays put.
bool StandsFirm(Stage& stage) {
  if (!stage.world.Raycast(stage.feet() + Vec3{0, 0, 0.01}, {0, 0, -0.6}, {})) return false;
  MoverState body = stage.runtime.body();
  const Vec3 landed = body.feet;
  body.velocity = {};
  RC_ASSERT(stage.runtime.SetBody(body).ok());
  stage.Run(10);
  return stage.frame.grounded && Distance(stage.feet(), landed) < 1e-3;
}

void CheckThatEachActionCompletes(uint64_t seed) {
  const Course course(seed);
  for (const char* id : {"vault", "mantle", "ledge_grab", "slide", "wall_run"}) {
    Stage stage(course.profile);
    course.Build(stage);
    if (!stage.Begin(id).empty()) continue;
    RC_LOG() << "seed " << seed << " " << id << "\n";
    Vec3 end = stage.runtime.execution()->move.trajectory.end();
    stage.Finish();
    if (stage.frame.action->kind == Kind::kLedgeGrab) {
      stage.Run(3);
      RC_ASSERT(stage.phase() == "hanging");
      RC_ASSERT(Distance(stage.feet(), end) < 1e-3);
      if (!stage.runtime.ClimbUp(stage.context()).ok()) continue;
      end = stage.runtime.execution()->move.trajectory.end();
      stage.Finish();
    }
    RC_ASSERT(stage.code() == "climbing.completed");
    RC_ASSERT(Distance(stage.feet(), end) < 1e-3);
    RC_ASSERT(stage.frame.action->kind == Kind::kWallRun ||
              (stage.events.ends_with("landed completed ") && StandsFirm(stage)));
  }
}

RC_GTEST_PROP(ClimbingProperty, AnActionAcceptedInAStillWorldCompletesOnRealSupport, ()) {
  for (uint64_t seed = DrawSeed(), tries = 0; tries < 8; ++seed, ++tries)
    CheckThatEachActionCompletes(seed);
}

RC_GTEST_PROP(ClimbingProperty, ALandingBesideAStepIsNotPutOntoIt, ()) {
  CheckThatEachActionCompletes(5103848730356491350);
}

RC_GTEST_PROP(ClimbingProperty, TheCapsuleIsNeverInsideAShape, ()) {
  const uint64_t seed = DrawSeed();
  const Course course(seed);
  RandomStream random(seed, "calls");
  Stage stage(course.profile);
  course.Build(stage);
  // They move as one, and do not sink, so that nothing can crush the character.
  const Vec3 velocity =
      random.Chance(0.5) ? Vec3{} : Vec3{random.Uniform(-1, 1), random.Uniform(-1, 1), 0};
  for (int32_t id = 1; id <= std::ssize(course.obstacles); ++id)
    stage.Drive(stage.world.FindBody(id), velocity);
  for (int tick = 0; tick < 300; ++tick) {
    if (random.Chance(0.3)) static_cast<void>(RandomCall(random, stage));
    if (random.Chance(0.005)) stage.world.RemoveBody(stage.world.FindBody(random.Between(1, 5)));
    stage.Step();
    RC_ASSERT(stage.Depth() <= 1e-3);
  }
  RC_CLASSIFY(stage.events.find("started") != std::string::npos, "began an action");
}

RC_GTEST_PROP(ClimbingProperty, TheChoiceDoesNotDependOnTheOrderOfBodiesOrActions, ()) {
  for (uint64_t seed = DrawSeed(), tries = 0; tries < 4; ++seed, ++tries) {
    Course course(seed);
    Stage first(course.profile);
    course.Build(first);

    RandomStream random(seed, "order");
    std::vector<size_t> order(course.obstacles.size());
    std::iota(order.begin(), order.end(), 0);
    random.Shuffle(order);
    std::vector<Action> actions = std::exchange(course.profile.actions, {});
    random.Shuffle(actions);
    Stage second(course.profile);
    for (const Action& action : actions) RC_ASSERT(second.runtime.Upsert(action).ok());
    course.Build(second, order);

    RC_ASSERT(first.Begin() == second.Begin());
    if (first.runtime.execution() == nullptr) continue;
    const Move& a = first.runtime.execution()->move;
    const Move& b = second.runtime.execution()->move;
    RC_ASSERT(a.action->id == b.action->id);
    RC_ASSERT(a.support.body_id == b.support.body_id && a.landing.body_id == b.landing.body_id);
    RC_ASSERT(a.cost.total == b.cost.total && a.trajectory.end() == b.trajectory.end());
  }
}

RC_GTEST_PROP(ClimbingProperty, ARefusedCallLeavesTheSnapshotByteIdentical, ()) {
  const uint64_t seed = DrawSeed();
  const Course course(seed);
  RandomStream random(seed, "calls");
  Stage stage(course.profile);
  course.Build(stage);
  for (int call = 0; call < 25; ++call) {
    const std::string before = StateOf(stage);
    const AnimationInput animation = {
        .pelvis_offset = {0, 0, random.Uniform(0, 0.7)},
        .policy = static_cast<RootMotionPolicy>(random.Between(0, 2))};
    const bool refused =
        random.Chance(0.2) ? !stage.TryStep(animation).empty() : !RandomCall(random, stage).ok();
    if (refused) RC_ASSERT(StateOf(stage) == before);
    stage.Run(random.Between(0, 8));
  }
}

RC_GTEST_PROP(ClimbingProperty, AStaleHandleIsRefusedAlsoAfterItsSlotWasReused, ()) {
  for (uint64_t seed = DrawSeed();; ++seed) {
    const Course course(seed);
    RandomStream random(seed, "when");
    Stage stage(course.profile);
    course.Build(stage);
    if (!stage.Begin(random.Chance(0.5) ? "mantle" : "ledge_grab").empty()) continue;
    stage.Run(random.Between(0, 20));
    if (stage.runtime.execution() == nullptr) continue;

    const Snapshot snapshot = stage.runtime.Save(stage.world);
    const Support support = stage.runtime.execution()->move.support;
    const PosedShape& shape = course.obstacles[support.body_id - 1];
    BodyHandle body = support.body;
    for (int reuse = random.Between(0, 3); stage.world.RemoveBody(body) && reuse > 0; --reuse) {
      body = stage.Add(shape.shape, shape.pose, support.body_id);
      RC_ASSERT(body.slot == support.body.slot);
    }
    RC_ASSERT(stage.runtime.Restore(snapshot, {stage.world}).error().code == "stale_handle");
    RC_ASSERT(!stage.runtime.ClimbUp(stage.context()).ok());
    stage.Step();
    RC_ASSERT(stage.code() == "climbing.anchor.stale");
    return;
  }
}

RC_GTEST_PROP(ClimbingProperty, SavingAndRestoringAtAnyTickChangesNothingThatFollows, ()) {
  const uint64_t seed = DrawSeed();
  const Course course(seed);
  Stage steady(course.profile);
  Stage restored(course.profile);
  RandomStream random(seed, "saves");
  for (Stage* stage : {&steady, &restored}) {
    course.Build(*stage);
    if (seed % 2 == 0) stage->Drive(stage->world.FindBody(1), {0.2, 0.1, 0}, 0.1);
  }
  for (int tick = 0; tick < 120; ++tick) {
    for (Stage* stage : {&steady, &restored}) {
      RandomStream calls(seed, "calls", tick);
      if (calls.Chance(0.4)) static_cast<void>(RandomCall(calls, *stage));
    }
    if (random.Chance(0.05)) {
      const bool whole = random.Chance(0.1);
      const std::string text = whole ? restored.Saved() : StateOf(restored);
      restored.runtime = Runtime(whole ? Shared({}) : restored.runtime.profile());
      RC_ASSERT(restored.runtime.Restore(*DecodeSnapshot(text), {restored.world}).ok());
    }
    steady.Step();
    restored.Step();
    RC_ASSERT(steady.feet() == restored.feet() &&
              steady.frame.heading_radians == restored.frame.heading_radians);
  }
  RC_ASSERT(steady.events == restored.events);
  RC_ASSERT(StateOf(steady) == StateOf(restored));
}

}  // namespace
}  // namespace foothold::climbing
