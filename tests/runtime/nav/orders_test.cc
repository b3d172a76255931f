// What becomes of a navigator's orders, and of settings that it cannot use.
#include <gtest/gtest.h>

#include "tests/runtime/nav/test_links.h"

namespace foothold::nav {
namespace {

TEST(Chase, BeginsAgainWhenItIsOrderedAfterTheCatch) {
  Terrace terrace;
  const AgentId quarry = terrace.navigator.AddAgent(0, {3, 5});
  const AgentId chaser = terrace.navigator.AddAgent(0, {1, 5});
  const auto has_caught = [&] { return terrace.agent(chaser).arrived; };
  terrace.navigator.SetChase(chaser, quarry);
  ASSERT_TRUE(terrace.RunUntil(has_caught));
  terrace.navigator.SetGoal(quarry, {8, 5});
  ASSERT_TRUE(terrace.RunUntil([&] { return terrace.agent(quarry).arrived; }));

  terrace.navigator.SetChase(chaser, quarry);
  EXPECT_FALSE(has_caught());
  EXPECT_TRUE(terrace.RunUntil(has_caught));
  EXPECT_GT(terrace.agent(chaser).body.feet.x, 6.5);
}

TEST(Chase, EndsWithoutACatchWhenTheQuarryIsRemoved) {
  Terrace terrace;
  const AgentId quarry = terrace.navigator.AddAgent(0, {8, 5});
  const AgentId chaser = terrace.navigator.AddAgent(0, {1, 5});
  terrace.navigator.SetChase(chaser, quarry);
  ASSERT_TRUE(terrace.RunUntil([&] { return terrace.agent(chaser).body.feet.x > 2; }));

  terrace.navigator.Remove(quarry);
  EXPECT_FALSE(terrace.RunUntil([&] { return terrace.agent(chaser).arrived; }, 300));
  EXPECT_EQ(terrace.agent(chaser).intent, Intent::kRest);
  EXPECT_LT(terrace.agent(chaser).body.feet.x, 2.1);
}

TEST(Settings, ThatAreOutOfRangeAreRefusedAtTheStart) {
  EXPECT_THROW(Terrace({.wait_timeout_ticks = 0}), InvariantViolation);
  EXPECT_THROW(Terrace({.checks_per_tick = 0}), InvariantViolation);
  EXPECT_THROW(Terrace({.tick_seconds = 0}), InvariantViolation);
  EXPECT_THROW(Terrace({.local_expansions_per_tick = 0}), InvariantViolation);
}

}  // namespace
}  // namespace foothold::nav
