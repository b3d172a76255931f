// Agents get on where a link fails them, is taken, or leaves them no room.
#include <gmock/gmock.h>

#include <cstdint>
#include <format>
#include <functional>
#include <utility>

#include "tests/runtime/links/gym.h"

namespace foothold::links {
namespace {

// The gym's driver, but for the links that start at certain places.
class FaultyDriver : public nav::LinkDriver {
 public:
  enum class Fault : uint8_t { kTaken, kFails };

  FaultyDriver(Gym& gym, Fault fault, std::function<bool(const Vec3&)> is_faulty)
      : sound_(gym.driver), fault_(fault), is_faulty_(std::move(is_faulty)) {
    gym.navigator.SetLinkDriver(*this);
  }

  bool Begin(nav::AgentId agent, Tick now, const nav::Link& link) override {
    faulty_ = is_faulty_(link.course.front());
    return faulty_ ? fault_ == Fault::kFails : sound_.Begin(agent, now, link);
  }
  Progress Step(nav::AgentId agent, Tick now, MoverState& body) override {
    return faulty_ ? Progress::kFailed : sound_.Step(agent, now, body);
  }
  void Abort(nav::AgentId agent, Tick now) override { sound_.Abort(agent, now); }

 private:
  nav::LinkDriver& sound_;
  Fault fault_;
  std::function<bool(const Vec3&)> is_faulty_;
  bool faulty_ = false;
};

// A wall across the gym, which can be vaulted at y = 2.4, 4.4 and 9.4.
void AddWallWithThreeGaps(Gym& gym) {
  gym.AddBox({{6, 0, 0}, {6.25, 12, 0.9}});
  for (const auto& [from, to] : {std::pair{0.0, 2.0}, {2.75, 4.0}, {4.75, 9.0}, {9.75, 12.0}})
    gym.AddBox({{6, from, 0}, {6.25, to, 5}});
}

TEST(LinkFailures, DoNotComeOfEnteringALinkAHairShort) {
  // The fence is just within the probe's reach of the centre at x = 4.75.
  for (const double x : {1.5, 1.51, 1.52, 2.0, 2.25, 3.0}) {
    Gym gym({.cell_size = 0.5});
    gym.AddBox({{5.95, 0, 0}, {6.05, 12, 0.8}});
    EXPECT_EQ(gym.Trip({x, 2, 0}, {10.5, 2, 0}), "vault") << x;
  }
}

TEST(LinkFailures, SendAnAgentToAnotherLink) {
  Gym gym;
  AddWallWithThreeGaps(gym);
  const FaultyDriver driver(gym, FaultyDriver::Fault::kFails,
                            [](const Vec3& start) { return start.y < 6; });
  const nav::AgentId id = gym.Send({2, 2, 0}, {10, 2, 0});
  EXPECT_TRUE(gym.RunUntil([&] { return gym.agent(id).arrived; }));
  EXPECT_EQ(gym.navigator.link_counts().failed, 2);
}

TEST(LinkFailures, AtTheOnlyLinkAreRetriedOnceInEachTimeout) {
  for (const bool busy : {false, true}) {
    SCOPED_TRACE(busy);
    Gym gym;
    gym.AddBox({{6, 0, 0}, {6.25, 12, 0.9}});
    gym.AddBox({{6, 0, 0}, {6.25, 2, 5}});
    gym.AddBox({{6, 2.75, 0}, {6.25, 12, 5}});
    const BodyHandle crate = gym.AddBox({{1, 10, 0}, {1.5, 10.5, 5}});
    bool broken = true;
    const FaultyDriver driver(gym, FaultyDriver::Fault::kFails,
                              [&](const Vec3&) { return broken; });
    const nav::AgentId id = gym.Send({5, 2.4, 0}, {10, 2, 0});
    while (gym.now < 3 * gym.navigator.settings().wait_timeout_ticks) {
      if (busy && gym.now % 10 == 0)
        gym.world.SetPose(crate, {{gym.now % 20 == 0 ? 0.5 : 0, 0, 0}});
      gym.Step();
    }
    EXPECT_EQ(gym.navigator.link_counts().failed, 3);
    EXPECT_LE(gym.navigator.scheduler().counts().searches, 1 + 2 * 3);
    broken = false;
    EXPECT_TRUE(gym.RunUntil([&] { return gym.agent(id).arrived; }));
  }
}

TEST(TakenLinks, AreAllLeftOutUntilAFreeOneIsFound) {
  for (const bool solid : {false, true}) {
    Gym gym({.solid = solid});
    AddWallWithThreeGaps(gym);
    const FaultyDriver driver(gym, FaultyDriver::Fault::kTaken,
                              [](const Vec3& start) { return start.y < 6; });
    EXPECT_EQ(gym.Trip({2, 2, 0}, {10, 2, 0}), "vault") << solid;
  }
}

TEST(TakenLinks, AreTriedAgainIfThereIsNoOtherWay) {
  Gym gym;
  AddWallWithThreeGaps(gym);
  const FaultyDriver driver(gym, FaultyDriver::Fault::kTaken,
                            [&](const Vec3& start) { return start.y > 3 || gym.now < 600; });
  const nav::AgentId id = gym.Send({2, 2, 0}, {10, 2, 0});
  EXPECT_TRUE(gym.RunUntil([&] { return gym.agent(id).arrived; }));
}

TEST(SolidAgents, FallOnWhenTheyDriftIntoAnother) {
  Gym gym;
  gym.navigator.SetSteered(gym.navigator.AddAgent(0, {5, 6, 0}));
  const nav::AgentId id = gym.navigator.AddAgent(0, {2, 6, 0});
  gym.navigator.SetSteered(id);
  gym.navigator.Carry(id, {.feet = {4.38, 6, 0.5}, .drift = {3, 0}}, {}, gym.map.profile(0).body);
  gym.navigator.SetGoal(id, {2, 6, 0});
  EXPECT_TRUE(gym.RunUntil([&] { return gym.agent(id).arrived; }, 300));
}

TEST(SolidAgents, DoNotMeetOnASmallLandingBetweenTwoLinks) {
  for (const double y : {4.0, 5.0, 6.0, 7.0}) {
    for (const double x : {9.0, 10.0, 11.0}) {
      Gym gym({.cell_size = 0.5});
      gym.AddBox({{8, 0, 0}, {12, 12, 3}});
      gym.AddBox({{6, 5, 0}, {8, 7, 1.5}});
      const nav::AgentId up = gym.Send({5, y, 0}, {11, 6, 3});
      const nav::AgentId down = gym.Send({x, 7, 3}, {3, 6, 0});
      EXPECT_TRUE(gym.RunUntil([&] { return gym.agent(up).arrived && gym.agent(down).arrived; }))
          << std::format("up from y = {}, down from x = {}", y, x);
    }
  }
}

}  // namespace
}  // namespace foothold::links
