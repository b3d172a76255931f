#include "runtime/geometry/solid.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/convex_hull.h"
#include "foothold/geometry/shape.h"
#include "runtime/core/random.h"
#include "tests/runtime/geometry/reference.h"

namespace foothold {
namespace {

using reference::CapsuleDistance;
using reference::Least;
using reference::PointDistance;
using reference::RandomPoint;
using reference::RandomPosedShape;

Capsule RandomCapsule(RandomStream& random, double reach) {
  const double radius = random.Uniform(0.05, 0.5);
  const double height = 2 * radius + (random.Chance(0.1) ? 0 : random.Uniform(0, 1.5));
  return {RandomPoint(random, reach) - Vec3{0, 0, height / 2}, radius, height};
}

Capsule Moved(const Capsule& capsule, const Vec3& motion) {
  return {capsule.feet + motion, capsule.radius, capsule.height};
}

TEST(Pose, RollsThenPitchesThenYaws) {
  const Quat turn = Quat::FromYawPitchRoll(kPi / 2, kPi / 2, kPi / 2);
  EXPECT_LT(Distance(Rotate(turn, {1, 2, 3}), {3, 2, -1}), 1e-14);
  const Pose pose = {{4, 5, 6}, turn};
  EXPECT_LT(Distance(ToWorld(Inverse(pose) * pose, {1, 2, 3}), {1, 2, 3}), 1e-14);
}

TEST(ConvexHull, IsClosedAndHoldsNearlyCoplanarPoints) {
  RandomStream random(1, "hull");
  for (int trial = 0; trial < 40; ++trial) {
    const Quat turn = reference::RandomRotation(random);
    std::vector<Vec3> points(150);
    for (Vec3& point : points) {
      const Vec3 lattice = {1.0 * random.Between(-2, 2), 1.0 * random.Between(-2, 2),
                            1.0 * random.Between(0, 2)};
      point = Rotate(turn, lattice) + RandomPoint(random, trial % 2 * 1e-7);
    }
    const auto hull = *ConvexHull::Around(points);
    EXPECT_EQ(hull->faces.size(), 2 * hull->vertices.size() - 4);
    for (const ConvexHull::Face& face : hull->faces) {
      double highest = -kInfinity;
      for (const Vec3& point : points) highest = std::max(highest, Dot(face.normal, point));
      ASSERT_NEAR(highest, face.offset, 1e-10);
    }
  }
}

TEST(ConvexHull, RefusesPointsWithoutVolume) {
  EXPECT_FALSE(ConvexHull::Around({}).ok());
  EXPECT_FALSE(ConvexHull::Around({{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}}).ok());
  EXPECT_FALSE(ConvexHull::Around({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, kInfinity}}}).ok());
}

TEST(Separate, SeesACapsuleThroughAThinSlab) {
  const PosedShape slab = {BoxShape{{5, 5, 0.05}}, {{0, 0, 0.9}}};
  EXPECT_NEAR(SignedDistance(slab, {{}, 0.3, 1.8}), -0.95, 1e-12);
}

TEST(Separate, AgreesWithTheReference) {
  RandomStream random(1, "separate");
  int deep = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    SCOPED_TRACE(trial);
    const PosedShape shape = RandomPosedShape(random, 0.5);
    const Capsule capsule = RandomCapsule(random, 1.2);
    const Separation gap = Separate(Solid(shape), capsule);
    const double expected = CapsuleDistance(shape, capsule);
    if (expected > -capsule.radius + 1e-6) {
      ASSERT_NEAR(gap.distance, expected, 1e-9);
      ASSERT_NEAR(PointDistance(shape, gap.point), 0, 1e-9);
    } else if (++deep < 400) {
      for (int attempt = 0; attempt < 20; ++attempt) {
        const Vec3 other = Normalized(gap.normal + RandomPoint(random, attempt < 8 ? 0.1 : 5));
        ASSERT_LT(CapsuleDistance(shape, Moved(capsule, other * -gap.distance)), 1e-7)
            << "a shorter way out";
      }
    }
    ASSERT_NEAR(CapsuleDistance(shape, Moved(capsule, gap.normal * -gap.distance)), 0, 1e-7);
  }
  EXPECT_GT(deep, 400);
}

TEST(SweepAgainst, AgreesWithTheReference) {
  RandomStream random(1, "sweep");
  int hits = 0;
  for (int trial = 0; trial < 2500; ++trial) {
    SCOPED_TRACE(trial);
    const PosedShape shape = RandomPosedShape(random, 0.5);
    const Capsule capsule = RandomCapsule(random, 2.5);
    Vec3 motion = (RandomPoint(random, 1.5) - capsule.feet) * random.Uniform(0, 3);
    if (random.Chance(0.3)) motion.z = 0;
    const auto gap_at = [&](double fraction) {
      return CapsuleDistance(shape, Moved(capsule, motion * fraction));
    };
    if (gap_at(0) <= 0) continue;
    const std::optional<Hit> hit = SweepAgainst(Solid(shape), capsule, motion);
    ASSERT_GT(Least(0, hit ? hit->fraction : 1, gap_at, 20), -1e-8);
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(gap_at(hit->fraction), 0, 1e-8);
    ASSERT_NEAR(PointDistance(shape, hit->point + hit->normal * 0.1), 0.1, 1e-7);
  }
  EXPECT_GT(hits, 500);
}

TEST(SweepAgainst, ATouchOrOverlapIsAHitOnlyIfItLeadsDeeper) {
  const Solid wall(BoxFilling({{1, -1, 0}, {2, 1, 3}}));
  for (const double x : {0.75, 0.9, 1.2}) {
    const Capsule capsule = {{x, 0, 0}, 0.25, 1.8};
    EXPECT_EQ(SweepAgainst(wall, capsule, {0.1, 0, 0}).value().fraction, 0);
    EXPECT_FALSE(SweepAgainst(wall, capsule, {-0.1, 0, 0}));
    EXPECT_FALSE(SweepAgainst(wall, capsule, {0, 5, 0}));
  }
  EXPECT_FALSE(SweepAgainst(wall, {{0.75, -4, 0}, 0.25, 1.8}, {0, 8, 0})) << "past the corner";
  EXPECT_FALSE(SweepAgainst(wall, {{-2, 0, 3}, 0.25, 1.8}, {8, 0, 0})) << "over the top";
}

TEST(RaycastAgainst, AgreesWithTheReference) {
  RandomStream random(1, "ray");
  int hits = 0;
  for (int trial = 0; trial < 10000; ++trial) {
    SCOPED_TRACE(trial);
    const PosedShape shape = RandomPosedShape(random, 0.5);
    const Vec3 origin = RandomPoint(random, 1.5);
    const Vec3 motion =
        random.Chance(0.2) ? Vec3{0, 0, -3} : (RandomPoint(random, 0.7) - origin) * 1.5;
    const auto gap_at = [&](double fraction) {
      return PointDistance(shape, origin + motion * fraction);
    };
    const std::optional<Hit> hit = RaycastAgainst(Solid(shape), origin, motion);
    if (gap_at(0) < 0) {
      ASSERT_EQ(hit.value().fraction, 0);
      continue;
    }
    ASSERT_GT(Least(0, hit ? hit->fraction : 1, gap_at), -1e-9);
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(gap_at(hit->fraction), 0, 1e-9);
    ASSERT_NEAR(PointDistance(shape, hit->point + hit->normal * 0.1), 0.1, 1e-8);
  }
  EXPECT_GT(hits, 2000);
}

// How near the shape comes to the rectangle at height `z`.
double GapToSlice(const PosedShape& shape, const Rect& area, double z) {
  return Least(
      area.min.x, area.max.x,
      [&](double x) {
        return Least(
            area.min.y, area.max.y, [&](double y) { return PointDistance(shape, {x, y, z}); }, 36);
      },
      36);
}

TEST(SpanOver, AgreesWithTheReference) {
  RandomStream random(1, "span");
  int spans = 0;
  for (int trial = 0; trial < 250; ++trial) {
    SCOPED_TRACE(trial);
    const PosedShape shape = RandomPosedShape(random, 0.4);
    const Vec2 corner = RandomPoint(random, 0.6).xy() - Vec2{0.3, 0.3};
    const Rect area = {corner, corner + Vec2{random.Uniform(0.05, 1), random.Uniform(0.05, 1)}};
    const Solid solid(shape);
    const std::optional<SolidSpan> span = SpanOver(solid, area);
    for (int sample = 0; sample < 100; ++sample) {
      const Vec2 place = {random.Uniform(area.min.x, area.max.x),
                          random.Uniform(area.min.y, area.max.y)};
      const std::optional<Hit> top = RaycastAgainst(solid, WithZ(place, 5), {0, 0, -10});
      if (!top) continue;
      ASSERT_LE(top->point.z, span.value().top + 1e-9);
      ASSERT_GE(RaycastAgainst(solid, WithZ(place, -5), {0, 0, 10}).value().point.z,
                span->bottom - 1e-9);
    }
    if (!span) continue;
    ++spans;
    const double tolerance =
        solid.kind == Solid::Kind::kCylinder ? 0.0013 * solid.half.x + 1e-6 : 1e-6;
    ASSERT_NEAR(GapToSlice(shape, area, span->top), 0, tolerance);
    ASSERT_NEAR(GapToSlice(shape, area, span->bottom), 0, tolerance);
    ASSERT_LE(span->top_low, span->top);
    ASSERT_GE(span->top_low, span->bottom - 1e-9);
  }
  EXPECT_GT(spans, 120);
}

TEST(SpanOver, DescribesARampsFace) {
  const Solid ramp(
      {BoxShape{{4, 1, 0.1}}, {{0, 0, 2}, Quat::FromYawPitchRoll(0, -std::atan(0.5), 0)}});
  const SolidSpan span = SpanOver(ramp, {{1, -0.5}, {2, 0.5}}).value();
  const double half_thickness = 0.1 * std::sqrt(1.25);
  EXPECT_NEAR(span.top, 3 + half_thickness, 1e-12);
  EXPECT_NEAR(span.top_low, 2.5 + half_thickness, 1e-12);
  EXPECT_NEAR(span.bottom, 2.5 - half_thickness, 1e-12);
  EXPECT_LT(Distance(span.top_gradient, {0.5, 0}), 1e-12);
}

TEST(SpanOver, DescribesADome) {
  const SolidSpan span = SpanOver(Solid({SphereShape{5}}), {{2, -1}, {4, 1}}).value();
  EXPECT_NEAR(span.top, std::sqrt(21), 1e-12);
  EXPECT_NEAR(span.top_low, std::sqrt(8), 1e-12);
  EXPECT_LT(Distance(span.top_gradient, {-0.75, 0}), 1e-12);
}

TEST(SpanOver, LeavesOutABoxThatOnlyBordersTheArea) {
  const Solid turned(
      {BoxShape{{0.5, 1, 2}}, {{0, 0, 0}, Quat::FromYawPitchRoll(kPi / 2, kPi / 2, 0)}});
  EXPECT_FALSE(SpanOver(turned, {{1, 0}, {2, 1}}));
  EXPECT_EQ(SpanOver(turned, {{0, 1}, {1, 2}}).value().top_low, 0.5);
}

}  // namespace
}  // namespace foothold
