// What a strategy sees of obstacles, and what its decisions make an agent do.
#include <gmock/gmock.h>

#include <optional>
#include <utility>

#include "tests/runtime/nav_world/level.h"
#include "tests/runtime/nav_world/scripted_strategy.h"

namespace foothold::nav {
namespace {

// An agent is on its way from x = 2 to x = 18, and a crate has appeared at x = 10.
class Deciding : public testing::Test {
 protected:
  Deciding() {
    level_.definition.custom_strategy =
        ScriptedStrategy::Info([this](const Observation& seen, ScriptedStrategy& strategy) {
          obstacles_.assign(seen.obstacles.begin(), seen.obstacles.end());
          waiting_.assign(seen.waiting.begin(), seen.waiting.end());
          for (const Decision decision : std::exchange(next_, {})) strategy.Decide(0, decision);
        });
    level_.world.AddBox({{0, 0, 0}, {20, 0.5, 3}});
    level_.Start();
    agent_ = level_.Send({2, 5, 0}, {18, 5, 0});
    level_.Step(30);
    crate_ = level_.world.AddBox({{10, 4, 0}, {11, 6, 2}});
    level_.world.SetKind(crate_, "crate");
  }

  void Decide(std::vector<Decision> decisions, int ticks = 1) {
    next_ = std::move(decisions);
    level_.Step(ticks);
  }
  AgentStatus status() const { return level_.status(agent_); }
  const Navigator& navigator() const { return level_.navigation->navigator(); }
  int64_t replans() const { return navigator().scheduler().counts().replans; }

  Level level_;
  AgentHandle agent_;
  BodyHandle crate_;
  std::vector<Decision> next_;
  std::vector<Obstacle> obstacles_;
  std::vector<AgentId> waiting_;
};

TEST_F(Deciding, AnObstacleHasItsKindAgeExtentAndVelocity) {
  level_.Step(11);
  ASSERT_EQ(obstacles_.size(), 1);  // The wall was there from the start.
  EXPECT_EQ(obstacles_[0].id, 1);
  EXPECT_EQ(obstacles_[0].kind, "crate");
  EXPECT_EQ(obstacles_[0].age(40), 10);
  EXPECT_EQ(obstacles_[0].extent, (Aabb{{10, 4, 0}, {11, 6, 2}}));

  level_.world.SetPose(crate_, {{10.5, 5.5, 1}});
  level_.world.SetVelocity(crate_, {0, 3, 0}, {});
  level_.Step();
  EXPECT_EQ(obstacles_[0].age(41), 11);
  EXPECT_EQ(obstacles_[0].extent.min.y, 4.5);
  EXPECT_EQ(obstacles_[0].velocity, (Vec3{0, 3, 0}));

  level_.world.RemoveBody(crate_);
  level_.world.AddBox({{1, 8, 0}, {2, 9, 1}});
  level_.Step();
  ASSERT_EQ(obstacles_.size(), 1);
  EXPECT_EQ(obstacles_[0].id, 2);
}

TEST_F(Deciding, WaitGoesOnToASafeDistanceAndKeepsThePath) {
  Decide({Decision::kWait}, 600);
  EXPECT_TRUE(status().waits_for_obstacle);
  EXPECT_THAT(waiting_, testing::ElementsAre(0));
  EXPECT_NEAR(status().feet.x, 10 - 0.33 - 0.5, 0.01);
  level_.world.RemoveBody(crate_);
  level_.Step();
  EXPECT_FALSE(status().waits_for_obstacle);
  EXPECT_TRUE(level_.StepUntil(agent_, Activity::kArrived));
  EXPECT_EQ(replans(), 0);
  EXPECT_EQ(navigator().guard_stops(), 0);
}

TEST_F(Deciding, AWaitMovesOnToTheNextHazardAndBackToANearerOne) {
  level_.world.AddBox({{14, 4, 0}, {15, 6, 2}});
  Decide({Decision::kWait}, 300);
  level_.world.RemoveBody(crate_);
  level_.Step(10);
  const BodyHandle nearer = level_.world.AddBox({{12, 4, 0}, {13, 6, 2}});
  level_.Step(300);
  EXPECT_NEAR(status().feet.x, 12 - 0.33 - 0.5, 0.05);
  level_.world.RemoveBody(nearer);
  level_.Step(300);
  EXPECT_NEAR(status().feet.x, 14 - 0.33 - 0.5, 0.01);
  EXPECT_EQ(replans(), 0);
}

TEST_F(Deciding, AnyResponseEndsAWait) {
  Decide({Decision::kWait}, 300);
  Decide({Decision::kFlag});
  EXPECT_FALSE(status().waits_for_obstacle);
  EXPECT_EQ(replans(), 1);
  EXPECT_TRUE(level_.StepUntil(agent_, Activity::kArrived));
}

TEST_F(Deciding, DeferGoesOnEvenFromAWait) {
  Decide({Decision::kWait}, 10);
  Decide({Decision::kDefer}, 60);
  EXPECT_FALSE(status().waits_for_obstacle);
  EXPECT_EQ(replans(), 0);
  EXPECT_TRUE(level_.StepUntil(agent_, Activity::kArrived));
  EXPECT_EQ(navigator().guard_stops(), 1);
}

TEST_F(Deciding, TheLastDecisionOfATickHolds) {
  Decide({Decision::kReplan, Decision::kDefer}, 20);
  EXPECT_EQ(navigator().rechecks().revalidations() + replans(), 0);
  Decide({Decision::kDefer, Decision::kRecheck});
  EXPECT_EQ(navigator().rechecks().revalidations(), 1);
  EXPECT_EQ(replans(), 1);
}

TEST_F(Deciding, OnAValidPathOnlyReplanSearches) {
  level_.world.RemoveBody(crate_);
  for (const Decision decision : {Decision::kRecheck, Decision::kRepair, Decision::kWait})
    Decide({decision}, 20);
  EXPECT_EQ(navigator().rechecks().revalidations(), 3);
  EXPECT_EQ(replans(), 0);
  Decide({Decision::kReplan});
  EXPECT_EQ(navigator().rechecks().revalidations(), 3);
  EXPECT_EQ(replans(), 1);
}

TEST_F(Deciding, RepairSearchesOnlyRoundTheHazard) {
  struct : SearchObserver {
    void OnBegun(const Job& job) override { kinds.push_back(job.kind); }
    std::vector<Job::Kind> kinds;
  } searches;
  level_.navigation->WatchSearches(searches);
  Decide({Decision::kRepair});
  EXPECT_THAT(searches.kinds, testing::ElementsAre(Job::Kind::kRepair));
}

TEST(Waiting, AGivenPathOutlastsAWait) {
  Level level;
  level.definition.settings.response = Response::kWait;
  NavWorld& navigation = level.Start();
  const AgentHandle agent = *navigation.AddAgent({.feet = {2, 5, 0}});
  ASSERT_TRUE(navigation.SetPath(agent, std::vector<Vec3>{{18, 5, 0}}).ok());
  const BodyHandle crate = level.world.AddBox({{10, 4, 0}, {11, 6, 2}});
  level.Step(400);
  EXPECT_EQ(level.status(agent).activity, Activity::kFollowingPath);
  level.world.RemoveBody(crate);
  EXPECT_TRUE(level.StepUntil(agent, Activity::kArrived));
  EXPECT_THAT(level.KindsOf(agent), testing::Not(testing::Contains(Kind::kPathInvalid)));
}

}  // namespace
}  // namespace foothold::nav
