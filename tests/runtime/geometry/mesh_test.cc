#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

#include "foothold/geometry/shape_world.h"
#include "foothold/geometry/triangle_mesh.h"
#include "runtime/geometry/span_cache.h"
#include "tests/runtime/geometry/reference.h"
#include "tests/runtime/geometry/untidy_mesh.h"
#include "tests/support/heap/allocations.h"

namespace foothold {
namespace {

using reference::RandomPoint;
using reference::UntidyMesh;
using Corners = std::array<Vec3, 3>;

// Loose triangles, with level, vertical and needle-thin ones among them.
PosedShape RandomSoup(RandomStream& random) {
  UntidyMesh soup(random.Below(1 << 30));
  for (int count = random.Between(1, 24); count > 0; --count) {
    const Vec3 a = RandomPoint(random, 1.5);
    Vec3 b = a + RandomPoint(random, 1);
    Vec3 c = random.Chance(0.1) ? b + RandomPoint(random, 0.001) : a + RandomPoint(random, 1);
    if (random.Chance(0.2)) {
      b.z = c.z = a.z;
    } else if (random.Chance(0.2)) {
      b = WithZ(a.xy(), b.z);
    }
    soup.AddTriangle(a, b, c);
  }
  return {soup.Shape(), {RandomPoint(random, 0.5), reference::RandomRotation(random)}};
}

std::vector<Corners> TrianglesOf(const PosedShape& posed) {
  const TriangleMesh& mesh = *std::get<MeshShape>(posed.shape).mesh;
  std::vector<Corners> triangles;
  for (size_t i = 0; i < mesh.triangles().size(); ++i) {
    for (Vec3& corner : triangles.emplace_back(mesh.CornersOf(i)))
      corner = ToWorld(posed.pose, corner);
  }
  return triangles;
}

// The slow twin. It is never below minus the radius.
double SlowGap(const Corners& t, const Capsule& capsule, const Vec3& shift = {}) {
  const auto at = [&](double z) {
    return reference::ToTriangle(capsule.feet + shift + Vec3{0, 0, z}, t[0], t[1], t[2]);
  };
  return reference::Least(capsule.radius, capsule.height - capsule.radius, at) - capsule.radius;
}

double SlowGap(const std::vector<Corners>& all, const Capsule& capsule, const Vec3& shift = {}) {
  double gap = kInfinity;
  for (const Corners& triangle : all) gap = std::min(gap, SlowGap(triangle, capsule, shift));
  return gap;
}

Capsule AnyCapsule(RandomStream& random, double reach) {
  const double radius = random.Uniform(0.05, 0.4);
  return {RandomPoint(random, reach), radius, 2 * radius + random.Between(0, 3) * 0.4};
}

ShapeWorld WorldOf(const PosedShape& shape) {
  ShapeWorld world;
  world.AddBody(shape.shape, shape.pose);
  return world;
}

std::vector<SolidSpan> SpansFromBelow(const ShapeWorld& world, const Rect& area) {
  std::vector<SolidSpan> spans;
  world.SpansOver(area, spans);
  std::ranges::sort(spans, {}, [](const SolidSpan& span) { return span.top; });
  return spans;
}

TEST(TriangleMesh, LeavesOutWhatAddsNothingAndRefusesWhatIsBroken) {
  using Triangles = std::vector<TriangleMesh::Triangle>;
  const std::vector<Vec3> points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0},        {2, 0, 0},
                                    {1, 0, 0}, {1, 1, 5}, {kInfinity, 0, 0}};
  const auto mesh = *TriangleMesh::Create(
      points, Triangles{{0, 1, 2}, {0, 1, 3}, {2, 4, 0}, {4, 5, 2}, {1, 1, 2}});
  EXPECT_THAT(mesh->triangles(), testing::ElementsAreArray(Triangles{{0, 1, 2}, {1, 3, 2}}));
  EXPECT_EQ(mesh->vertices().size(), 4);
  EXPECT_EQ(mesh->bounds(), (Aabb{{0, 0, 0}, {1, 1, 5}}));
  for (const Triangles& broken : {Triangles{}, {{0, 1, 3}}, {{0, 1, 7}}, {{0, 1, 2}, {0, 1, 6}}})
    EXPECT_EQ(TriangleMesh::Create(points, broken).error().code, "geometry.bad_mesh");
  EXPECT_FALSE(TriangleMesh::Create({1, 2, {1, 1}, {0, 0}}).ok());
  EXPECT_FALSE(TriangleMesh::Create({2, 2, {1, 1}, {0, 0, 0}}).ok());
}

TEST(TriangleMesh, OfAHeightFieldIsCentredAndSplitOnOneDiagonal) {
  const ShapeWorld world =
      WorldOf({MeshShape{*TriangleMesh::Create({2, 2, {4, 2}, {0, 1, 0, 8}})}});
  const auto height = [&](Vec2 at) {
    return world.Raycast(WithZ(at, 9), {0, 0, -10}, {})->point.z;
  };
  EXPECT_NEAR(height({0, 0}), 4, 1e-12);
  EXPECT_NEAR(height({2, -1}), 1, 1e-12);
  EXPECT_NEAR(height({0, -1}), 0.5, 1e-12);
}

TEST(MeshQueries, DistancesAndOverlapsAgreeWithTheSlowTwin) {
  RandomStream random(1, "mesh gaps");
  int overlaps = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    SCOPED_TRACE(trial);
    const PosedShape soup = RandomSoup(random);
    const std::vector<Corners> triangles = TrianglesOf(soup);
    const Capsule capsule = AnyCapsule(random, trial % 10 == 0 ? 20 : 1.5);
    const double expected = SlowGap(triangles, capsule);
    const std::optional<Contact> contact = WorldOf(soup).DeepestOverlap(capsule, {});
    ASSERT_EQ(contact.has_value(), expected < 0);
    if (expected > -capsule.radius + 1e-6)
      ASSERT_NEAR(SignedDistance(soup, capsule), expected, 1e-9);
    if (!contact) continue;
    ++overlaps;
    ASSERT_GE(contact->depth, -expected - 1e-9);
    ASSERT_NEAR(reference::PointDistance(soup, contact->point), 0, 1e-9);
    ASSERT_GE(SlowGap(triangles[contact->triangle], capsule, contact->normal * contact->depth),
              -1e-8);
  }
  EXPECT_GT(overlaps, 200);
}

TEST(MeshQueries, ASweepStopsAtItsFirstTouch) {
  RandomStream random(1, "mesh sweeps");
  int hits = 0;
  for (int trial = 0; trial < 400; ++trial) {
    SCOPED_TRACE(trial);
    const PosedShape soup = RandomSoup(random);
    const std::vector<Corners> triangles = TrianglesOf(soup);
    const Capsule capsule = AnyCapsule(random, trial % 5 == 0 ? 15 : 2.5);
    if (SlowGap(triangles, capsule) <= 0) continue;
    Vec3 motion = (RandomPoint(random, 1.5) - capsule.feet) * random.Uniform(0.5, 2);
    if (random.Chance(0.3)) motion.z = 0;
    const std::optional<Hit> hit = WorldOf(soup).Sweep(capsule, motion, {});
    const Vec3 travelled = motion * (hit ? hit->fraction : 1);
    for (const Corners& triangle : triangles) {
      const auto gap_at = [&](double share) {
        return SlowGap(triangle, capsule, travelled * share);
      };
      ASSERT_GT(reference::Least(0, 1, gap_at, /*rounds=*/25), -1e-8);
    }
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(SlowGap(triangles[hit->triangle], capsule, travelled), 0, 1e-8);
    ASSERT_NEAR(SlowGap(triangles[hit->triangle], capsule, travelled + hit->normal), 1, 1e-6);
  }
  EXPECT_GT(hits, 100);
}

TEST(MeshQueries, ABoxOfTrianglesAnswersAsTheBoxDoesFromOutside) {
  RandomStream random(1, "mesh box");
  int hits = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    SCOPED_TRACE(trial);
    const Vec3 half = {random.Uniform(0.01, 1), random.Uniform(0.1, 1), random.Uniform(0.1, 1)};
    const Pose pose = {RandomPoint(random, 0.3) + Vec3{trial % 2 * 5000.0, 0, 0},
                       reference::RandomRotation(random)};
    UntidyMesh faces(trial);
    faces.AddBox(half, {});
    const ShapeWorld box = WorldOf({BoxShape{half}, pose});
    const ShapeWorld mesh = WorldOf({faces.Shape(), pose});
    Capsule capsule = AnyCapsule(random, trial % 3 == 0 ? 20 : 2);
    capsule.feet += pose.position;
    if (box.DeepestOverlap(capsule, {})) continue;
    const Vec3 motion = (pose.position + RandomPoint(random, 1) - capsule.feet) * 1.5;
    for (const auto& [got, expected] :
         {std::pair(mesh.Sweep(capsule, motion, {}), box.Sweep(capsule, motion, {})),
          {mesh.Raycast(capsule.feet, motion, {}), box.Raycast(capsule.feet, motion, {})}}) {
      ASSERT_EQ(got.has_value(), expected.has_value());
      if (!got) continue;
      ++hits;
      ASSERT_NEAR(got->fraction, expected->fraction, 1e-8);
      ASSERT_LT(Distance(got->normal, expected->normal), 1e-3);
    }
  }
  EXPECT_GT(hits, 2000);
}

TEST(MeshQueries, NoRaySlipsBetweenNeighbours) {
  RandomStream random(1, "watertight");
  HeightField field = {12, 12, {0.3, 0.7}};
  while (field.heights.size() < 144) field.heights.push_back(random.Uniform(0, 0.05));
  const PosedShape terrain = {MeshShape{*TriangleMesh::Create(field)},
                              {{7000, 0, 0}, Quat::FromYaw(1)}};
  const ShapeWorld world = WorldOf(terrain);
  for (const Corners& triangle : TrianglesOf(terrain)) {
    for (const Vec3& target : {triangle[0], Lerp(triangle[0], triangle[1], random.Uniform())}) {
      if (Distance(target.xy(), {7000, 0}) > 1.6) continue;
      const Vec3 back = RandomPoint(random, 1) + Vec3{0, 0, 3};
      EXPECT_NEAR(world.Raycast(target + back, back * -2, {}).value_or(Hit{}).fraction, 0.5, 1e-8);
    }
  }
}

TEST(MeshQueries, ARayFromAFloorHitsItOnlyDownward) {
  UntidyMesh floor(1);
  floor.AddFace({0, 0, 2}, {4, 0, 0}, {0, 4, 0}, 8);
  const ShapeWorld world = WorldOf({floor.Shape()});
  for (const double x : {0.1, 1.0, 1.7, 2.0, 3.3}) {
    EXPECT_EQ(world.Raycast({x, 1.1, 2 - 1e-9}, {0, 0, -1}, {}).value().normal.z, 1);
    EXPECT_FALSE(world.Raycast({x, 1.1, 2 - 1e-9}, {0, 0, 1}, {}));
    EXPECT_EQ(world.Raycast({x, 1.1, 1}, {0, 0, 2}, {}).value().normal.z, -1);
  }
}

TEST(MeshSpans, AreOneWholeSpanForEachStorey) {
  for (int seed = 0; seed < 50; ++seed) {
    UntidyMesh house(seed);
    house.AddFace({-2, -2, -1}, {4, 0, 0}, {0, 4, 0}, 6);
    house.AddFace({-2, -2, 2}, {4, 0, 1}, {0, 4, 0}, 6);
    const auto spans = SpansFromBelow(WorldOf({house.Shape()}), {{-0.5, -0.25}, {0.5, 0.25}});
    ASSERT_EQ(spans.size(), 2) << seed;
    EXPECT_FALSE(spans[0].partial || spans[1].partial);
    EXPECT_EQ(std::pair(spans[0].bottom, spans[0].top), std::pair(-1.0, -1.0));
    EXPECT_NEAR(spans[1].bottom, 2.375, 1e-12);
    EXPECT_NEAR(spans[1].top, 2.625, 1e-12);
    EXPECT_NEAR(spans[1].top_gradient.x, 0.25, 1e-12);
  }
}

TEST(MeshSpans, FacesThatOverlapDoNotMakeUpForAHole) {
  UntidyMesh floor(1);
  floor.AddFace({0, 0, 0}, {0.95, 0, 0}, {0, 1, 0}, 1);
  floor.AddFace({0, 0, 0}, {0.5, 0, 0}, {0, 1, 0}, 2);
  floor.AddFace({0.97, 0, 0}, {1, 0, 0}, {0, 1, 0}, 1);
  const auto spans = SpansFromBelow(WorldOf({floor.Shape()}), {{0, 0}, {1, 1}});
  ASSERT_GE(spans.size(), 2);
  for (const SolidSpan& span : spans) {
    EXPECT_TRUE(span.partial);
    EXPECT_TRUE(span.extent.max.x < 0.951 || span.extent.min.x > 0.969);
  }
}

TEST(MeshSpans, AWallOnTheBorderOfTwoCellsIsInTheOneBehindIt) {
  const std::vector<Vec3> corners = {{1, -5, 0}, {1, 5, 0}, {1, 0, 3}};
  const TriangleMesh::Triangle facing_east = {0, 1, 2};
  const ShapeWorld world = WorldOf({MeshShape{*TriangleMesh::Create(corners, {&facing_east, 1})}});
  EXPECT_EQ(SpansFromBelow(world, {{0.0001, -1}, {0.9999, 1}}).at(0).top, 3);
  EXPECT_THAT(SpansFromBelow(world, {{1.0001, -1}, {1.9999, 1}}), testing::IsEmpty());
}

TEST(MeshSpans, EncloseEveryPointOfTheMeshAndAreWholeOnlyWhereRaysAgree) {
  RandomStream random(1, "mesh spans");
  int whole = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    SCOPED_TRACE(trial);
    UntidyMesh dense(trial);
    dense.AddFace({-1, -1, 0}, {2, 0, 0.5}, {0, 2, 0}, 14);
    const PosedShape soup = trial % 8 == 0 ? PosedShape{dense.Shape()} : RandomSoup(random);
    const ShapeWorld world = WorldOf(soup);
    const Vec2 low = RandomPoint(random, 1.2).xy();
    const Vec2 size = Vec2{1, random.Uniform(0.5, 1)} * (random.Chance(0.6) ? 0.05 : 1.5);
    const auto spans = SpansFromBelow(world, {low, low + size});
    for (const Corners& t : TrianglesOf(soup)) {
      const Vec3 p = Lerp(t[0], Lerp(t[1], t[2], random.Uniform()), random.Uniform());
      if (p.x < low.x || p.y < low.y || p.x > low.x + size.x || p.y > low.y + size.y) continue;
      ASSERT_TRUE(std::ranges::any_of(spans, [&](const SolidSpan& span) {
        return BoxesMeet({WithZ(span.extent.min, span.bottom), WithZ(span.extent.max, span.top)},
                         {p - Vec3{1, 1, 1} * 1e-9, p + Vec3{1, 1, 1} * 1e-9});
      }));
    }
    for (const SolidSpan& span : spans) {
      if (span.partial) continue;
      ++whole;
      const Vec2 off = {random.Uniform(-0.49, 0.49) * size.x, random.Uniform(-0.49, 0.49) * size.y};
      const double z = (span.top + span.top_low) / 2 + Dot(span.top_gradient, off);
      ASSERT_TRUE(world.Raycast(WithZ(low + size / 2 + off, z + 0.004), {0, 0, -0.008}, {}));
    }
  }
  EXPECT_GT(whole, 150);
}

TEST(MeshSpans, TellABevelledKerbFromAHillsideOfSmallTriangles) {
  const auto relief = [](int strips) {
    UntidyMesh slope(1);
    slope.AddFace({-2, -1, 3}, {2, 0, 0}, {0, 2, 0});
    for (int i = 0; i < strips; ++i)
      slope.AddFace({0.05 * i, -1, 3 + 0.1 * i}, {0.05, 0, 0.1}, {0, 2, 0}, 1);
    slope.AddFace({0.05 * strips, -1, 3 + 0.1 * strips}, {2, 0, 0}, {0, 2, 0});
    const SolidSpan span =
        SpansFromBelow(WorldOf({slope.Shape()}), {{0.06, 0}, {0.08, 0.02}}).at(0);
    return span.peak - span.base;
  };
  EXPECT_NEAR(relief(3), 0.3, 1e-9);
  EXPECT_EQ(relief(30), kInfinity);
}

TEST(MeshSpans, AreTheSameWithACache) {
  const auto sorted = [](const std::vector<SolidSpan>& spans) {
    std::vector<std::tuple<double, double, double, double, double, double, bool>> facts;
    facts.reserve(spans.size());
    for (const SolidSpan& it : spans)
      facts.emplace_back(it.top, it.bottom, it.base, it.peak, it.extent.min.x, it.top_gradient.y,
                         it.partial);
    std::ranges::sort(facts);
    return facts;
  };
  RandomStream random(1, "cached spans");
  SpanCache cache;
  std::vector<SolidSpan> cached;
  size_t count = 0;
  for (int trial = 0; trial < 100; ++trial) {
    ShapeWorld world = WorldOf(RandomSoup(random));
    UntidyMesh faces(trial);
    faces.AddFace({-2, -2, 0}, {4, 0, 0}, {0, 4, 0});
    faces.AddBox({1, 0.2, 0.2}, {{}, Quat::FromYawPitchRoll(random.Uniform(0, 3), 0, 0.8)});
    world.AddBody(faces.Shape(), {RandomPoint(random, 1)});
    cache.Clear();
    // Each area is a part of an earlier one, but not always of the last.
    std::vector<Rect> areas = {{{-2, -2}, {2, 2}}};
    for (int query = 0; query < 100; ++query) {
      Rect area = areas[random.Chance(0.7) ? areas.size() - 1 : random.Below(areas.size())];
      const auto axis = random.Chance(0.5) ? &Vec2::x : &Vec2::y;
      const double middle = (area.min.*axis + area.max.*axis) / 2;
      (random.Chance(0.5) ? area.min : area.max).*axis = middle;
      if (area.max.*axis - area.min.*axis > 0.01) areas.push_back(area);
      world.CachedSpansOver(area, cache, cached);
      ASSERT_EQ(sorted(cached), sorted(SpansFromBelow(world, area))) << trial << " " << query;
      count += cached.size();
    }
  }
  EXPECT_GT(count, 5000);
}

TEST(MeshQueries, AllocateNothing) {
  UntidyMesh faces(1);
  faces.AddBox({1, 1, 1}, {});
  const ShapeWorld world = WorldOf({faces.Shape()});
  std::vector<SolidSpan> spans;
  spans.reserve(256);
  const int64_t before = AllocationsSoFar();
  EXPECT_TRUE(world.Sweep({{-3, 0, 0}, 0.3, 1.8}, {9, 0, 0}, {}));
  EXPECT_TRUE(world.Raycast({-3, 0, 0}, {9, 0, 0}, {}));
  EXPECT_TRUE(world.DeepestOverlap({{-1, 0, 0}, 0.3, 1.8}, {}));
  world.SpansOver({{0, 0}, {2, 2}}, spans);
  EXPECT_EQ(AllocationsSoFar(), before);
}

}  // namespace
}  // namespace foothold
