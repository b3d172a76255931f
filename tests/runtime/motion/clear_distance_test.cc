#include <gtest/gtest.h>

#include "foothold/geometry/shape_world.h"
#include "foothold/motion/mover.h"
#include "runtime/core/random.h"
#include "runtime/geometry/forwarding_world.h"

namespace foothold {
namespace {

// Does not say that its ground is solid, so a walk must feel its way.
class ReticentWorld : public ForwardingWorld {
 public:
  explicit ReticentWorld(const CollisionWorld& inner) : ForwardingWorld(&inner) {}
  double ground_height() const override { return -kInfinity; }
};

TEST(ClearDistance, IsTheSameWhetherOrNotTheGroundIsKnownToBeSolid) {
  const MoverSettings body;
  int blocked = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    RandomStream random(seed, "clearance");
    ShapeWorld world;
    world.AddBody(GroundShape{});
    for (int i = 0; i < 3; ++i) {
      const double half_height = random.Chance(0.5) ? 0.1 : 1;
      const Vec3 centre = {random.Uniform(1.5, 5), random.Uniform(-3, 3), half_height};
      world.AddBody(BoxShape{{0.5, 0.5, half_height}},
                    Pose{centre, Quat::FromYaw(random.Uniform(0, 3))});
    }
    const Vec2 way = {6, random.Uniform(-2, 2)};
    const Clearance quick = ClearDistance(world, body, {}, way);
    const Clearance slow = ClearDistance(ReticentWorld(world), body, {}, way);
    ASSERT_EQ(quick.blocked, slow.blocked) << seed;
    ASSERT_NEAR(quick.distance, slow.distance, 1e-3) << seed;
    blocked += quick.blocked ? 1 : 0;
  }
  EXPECT_GT(blocked, 50);
  EXPECT_LT(blocked, 250);
}

}  // namespace
}  // namespace foothold
