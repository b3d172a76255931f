#include "sim/physics/mujoco_calls.h"

#include <gtest/gtest.h>

#include "foothold/core/result.h"

namespace foothold::sim {
namespace {

TEST(Guarded, AnErrorEndsTheWorkAndNotTheProcess) {
  bool carried_on = false;
  const Status status = Guarded([&] {
    mju_error("out of luck.");
    carried_on = true;
    return Status();
  });
  EXPECT_EQ(status.error().message, "MuJoCo reports: out of luck");
  EXPECT_FALSE(carried_on);
  EXPECT_TRUE(Guarded([] { return Status(); }).ok());
}

}  // namespace
}  // namespace foothold::sim
