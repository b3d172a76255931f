// Steps that stand on a slope, against their real heights and the real mover.
#include <gmock/gmock.h>

#include "foothold/core/math.h"
#include "foothold/motion/mover.h"
#include "tests/runtime/nav/map/stepped_ramp.h"

namespace foothold::nav {
namespace {

bool MoverWalks(const SteppedRamp& ramp, const Leg& leg) {
  const MoverSettings& body = ramp.map.profile(0).body;
  MoverState state = PlaceMover(ramp.world, body, leg.from, 0);
  constexpr int kTicks = 60;
  for (int tick = 0; tick < kTicks; ++tick) {
    if (MoveBy(ramp.world, body, (leg.to - leg.from).xy() / kTicks, 1.0 / 60, state).blocked)
      return false;
  }
  return true;
}

TEST(StepOnASlope, IsMeasuredAtItsEdge) {
  Sweeper sweeper;
  for (int seed = 0; seed < 120; ++seed) {
    RandomStream random(seed, "steps on slopes");
    const double gradient = Tan(Radians(seed < 10 ? 25 : random.Uniform(5, 42)));
    // The map may place the edge a patch too far down each slope.
    const double highest = 0.35 - 0.045 * gradient - 0.002;
    for (const double rise : {random.Uniform(0.3, highest), random.Uniform(0.355, 0.4)}) {
      const SteppedRamp ramp({.below = seed % 3 == 1 ? 0 : gradient,
                              .rise = rise,
                              .above = seed % 3 == 0 ? 0 : gradient,
                              .as_mesh = seed % 2 == 0},
                             random);
      for (const Leg& leg : {ramp.Up(), Leg{ramp.Up().to, ramp.Up().from}}) {
        EXPECT_EQ(sweeper.Probe(ramp.map, 0, leg).clear(), rise < 0.35) << "seed " << seed;
        EXPECT_TRUE(rise > 0.35 || MoverWalks(ramp, leg)) << "seed " << seed;
      }
    }
  }
}

TEST(StepOnASlope, IsOfferedOnlyIfTheMoverClimbsItThoughItsFaceLeans) {
  Sweeper sweeper;
  int offered = 0;
  for (int seed = 0; seed < 150; ++seed) {
    RandomStream random(seed, "leaning steps");
    const SteppedRamp ramp({.below = Tan(Radians(random.Uniform(5, 42))),
                            .rise = random.Uniform(0.25, 0.39),
                            .run = random.Uniform(0.001, random.Chance(0.5) ? 0.02 : 0.25),
                            .as_mesh = seed % 2 == 0},
                           random);
    if (ramp.edge.z > 0.36 && ramp.edge.x < 0.2)
      EXPECT_FALSE(MoverWalks(ramp, ramp.Up())) << "seed " << seed;
    if (!sweeper.Probe(ramp.map, 0, ramp.Up()).clear()) continue;
    ++offered;
    EXPECT_TRUE(MoverWalks(ramp, ramp.Up())) << "seed " << seed;
  }
  EXPECT_GT(offered, 30);
}

}  // namespace
}  // namespace foothold::nav
