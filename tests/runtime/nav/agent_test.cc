#include "foothold/nav/agent.h"

#include <gtest/gtest.h>

namespace foothold::nav {
namespace {

TEST(PathStatus, StaysBrokenAndKeepsTheNearestStopUntilItIsConfirmed) {
  PathStatus path;
  path.Apply(/*rerouted=*/false);
  path.Doubt(5, /*broken=*/false);
  EXPECT_EQ(path.state(), PathState::kInDoubt);
  path.Doubt(3, /*broken=*/true);
  path.Doubt(4, /*broken=*/false);
  EXPECT_EQ(path.state(), PathState::kBroken);
  EXPECT_EQ(path.hold_at(), 3);
  path.Confirm();
  EXPECT_EQ(path.state(), PathState::kValid);
  EXPECT_EQ(path.hold_at(), kInfinity);
}

TEST(PathStatus, RefusesAnIllegalTransition) {
  PathStatus path;
  EXPECT_THROW(path.Doubt(1, /*broken=*/true), InvariantViolation);
  EXPECT_THROW(path.Confirm(), InvariantViolation);
  path.Apply(/*rerouted=*/false);
  EXPECT_THROW(path.Apply(/*rerouted=*/false), InvariantViolation);
  EXPECT_THROW(path.Fail({}), InvariantViolation);
}

TEST(LinkStatus, KeepsItsPlaceInTheQueueUntilItEnters) {
  LinkStatus link;
  link.TurnAway();
  link.Wait();
  link.TryAgain();
  EXPECT_EQ(link.state(), LinkState::kQueued);
  EXPECT_EQ(link.queued_ticks(), 1);
  link.Enter({});
  link.LeaveQueue();
  EXPECT_EQ(link.state(), LinkState::kCrossing);
  EXPECT_EQ(link.queued_ticks(), 0);
}

TEST(LinkStatus, RefusesAnIllegalTransition) {
  LinkStatus link;
  EXPECT_THROW(link.Fall(), InvariantViolation);
  EXPECT_THROW(link.LeaveLink(), InvariantViolation);
  link.Enter({});
  EXPECT_THROW(link.Enter({}), InvariantViolation);
  EXPECT_THROW(link.Wait(), InvariantViolation);
}

}  // namespace
}  // namespace foothold::nav
