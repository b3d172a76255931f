#include "sim/physics/mujoco_calls.h"

#include <gtest/gtest.h>

#include "foothold/core/result.h"

namespace foothold::sim {
namespace {

TEST(CatchMujocoErrors, AnErrorEndsTheWorkAndNotTheProcess) {
  bool carried_on = false;
  const Status status = CatchMujocoErrors([&] {
    mju_error("out of luck.");
    carried_on = true;
    return Status();
  });
  EXPECT_EQ(status.error().message, "MuJoCo reports: out of luck");
  EXPECT_FALSE(carried_on);
  EXPECT_TRUE(CatchMujocoErrors([] { return Status(); }).ok());
}

}  // namespace
}  // namespace foothold::sim
