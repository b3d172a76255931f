// The fast paths of the queries, each beside a plain way to the same answer.
#include "runtime/geometry/box_tree.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "foothold/core/vec.h"
#include "foothold/geometry/shape_world.h"
#include "runtime/core/random.h"
#include "runtime/geometry/eight_boxes.h"
#include "runtime/geometry/solid.h"
#include "tests/runtime/geometry/reference.h"

namespace foothold {
namespace {

// In quarters of a metre, so that things often touch exactly or lie in one plane.
Vec3 OnGrid(RandomStream& random, int least, int most) {
  const auto part = [&] { return 0.25 * static_cast<double>(random.Between(least, most)); };
  return {part(), part(), part()};
}

// The fractions at which the line enters and leaves the box.
std::pair<double, double> LineInBox(const Vec3& origin, const Vec3& motion, const Aabb& box) {
  double enter = 0;
  double exit = 1;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double low = box.min.*axis - origin.*axis;
    const double high = box.max.*axis - origin.*axis;
    if (motion.*axis == 0) {
      if (low > 0 || high < 0) return {1, 0};
      continue;
    }
    enter = std::max(enter, std::min(low / motion.*axis, high / motion.*axis));
    exit = std::min(exit, std::max(low / motion.*axis, high / motion.*axis));
  }
  return {enter, exit};
}

TEST(BoxTree, FindsWhatAScanDoesHoweverFarFromTheOrigin) {
  RandomStream random(1, "box tree");
  for (const auto& [count, shift] :
       {std::pair(5U, 0.0), {20U, 0.0}, {6000U, 0.0}, {700U, 12'345.678}, {700U, 1e7 / 3}}) {
    const Vec3 base = {shift, -shift, shift / 7};
    std::vector<BoxTree::Item> items;
    for (uint32_t id = 0; id < count; ++id) {
      const Vec3 corner = base + OnGrid(random, -20, 20);
      items.push_back({id, {corner, corner + OnGrid(random, 1, 8)}});
    }
    BoxTree tree;
    tree.Insert(items);
    for (int query = 0; query < 200; ++query) {
      const Vec3 origin = base + OnGrid(random, -24, 24);
      const Vec3 motion = query % 2 == 0 ? OnGrid(random, -2, 2) * 4 : OnGrid(random, -48, 48);
      const Aabb box = {Min(origin, origin + motion), Max(origin, origin + motion)};
      std::vector<int> in_box(count);
      std::vector<int> on_line(count);
      tree.ForEachIn(BoxRegion(box), [&](uint32_t id) { ++in_box[id]; });
      tree.ForEachIn(LineRegion(origin, motion, BoxRegion(box)),
                     [&](uint32_t id) { ++on_line[id]; });
      for (const auto& [id, item] : items) {
        const auto [enter, exit] = LineInBox(origin, motion, item);
        // At the origin floats are exact on this grid, so nothing else may be found either.
        const auto agrees = [&](int found, bool meets) {
          return meets ? found == 1 : found <= (shift == 0 ? 0 : 1);
        };
        ASSERT_TRUE(agrees(in_box[id], BoxesMeet(box, item)) && agrees(on_line[id], enter <= exit))
            << "item " << id << " of " << count << ", query " << query;
      }
    }
  }
}

TEST(RaycastAgainst, MeetsABoxAlsoAlongItsSidesAndEdges) {
  RandomStream random(1, "rays on a grid");
  const Aabb box = {{-0.5, -0.25, -0.75}, {0.5, 0.25, 0.75}};
  const Solid solid(BoxFilling(box));
  for (int ray = 0; ray < 5000; ++ray) {
    const Vec3 origin = OnGrid(random, -4, 4);
    const Vec3 motion = OnGrid(random, -2, 2) * 3;
    const auto [enter, exit] = LineInBox(origin, motion, box);
    const std::optional<Hit> hit = RaycastAgainst(solid, origin, motion);
    ASSERT_EQ(hit.has_value(), enter <= exit && exit > 0 && motion != Vec3{}) << ray;
    if (!hit) continue;
    ASSERT_EQ(hit->fraction, enter) << ray;
    ASSERT_LT(Dot(hit->normal, motion), 0) << ray;
    if (enter == 0) continue;
    ASSERT_NEAR(Dot(hit->point, hit->normal), Dot(solid.Support(hit->normal), hit->normal), 1e-12);
  }
}

// The ground is at the height 0, and some boxes are flush with it.
ShapeWorld CrowdedBoxes(RandomStream& random, int32_t least_id) {
  ShapeWorld world;
  world.AddBody(GroundShape{});
  for (int i = 0; i < 40; ++i) {
    const Vec3 half = OnGrid(random, 1, 3);
    Pose pose = {WithZ(OnGrid(random, -16, 16).xy(), i % 4 == 0 ? -half.z : half.z)};
    if (i % 2 == 1) pose.rotation = reference::RandomRotation(random);
    const auto id = static_cast<int32_t>(random.Between(least_id, 2));
    world.SetTraits(world.AddBody(BoxShape{half}, pose), {.body_id = id});
  }
  return world;
}

TEST(ShapeWorld, ItsShortcutsLoseNoHitAndNoTie) {
  RandomStream random(1, "crowded boxes");
  for (const int32_t least_id : {kNoId, -3}) {
    const ShapeWorld world = CrowdedBoxes(random, least_id);
    std::vector<ShapeHandle> shapes;
    world.ShapesIn({{-9, -9, -9}, {9, 9, 9}}, {}, shapes);
    using Rank = std::optional<std::tuple<double, int32_t, ShapeHandle>>;
    for (int query = 0; query < 1500; ++query) {
      const Capsule capsule = {WithZ(OnGrid(random, -16, 16).xy(), query % 2 * 1.5), 0.25, 1.5};
      const Vec3 motion =
          query % 3 == 0 ? OnGrid(random, -1, 1) * 4 : reference::RandomPoint(random, 2);
      Rank scanned;
      for (const ShapeHandle shape : shapes) {
        const auto hit = SweepAgainst(Solid(world.Describe(shape)->shape), capsule, motion);
        if (!hit) continue;
        const Rank rank = {{hit->fraction, world.TraitsOf(shape).body_id, shape}};
        if (!scanned || rank < scanned) scanned = rank;
      }
      Rank found;
      if (const std::optional<Hit> hit = world.Sweep(capsule, motion, {}))
        found = {hit->fraction, world.TraitsOf(hit->shape).body_id, hit->shape};
      ASSERT_TRUE(found == scanned) << "query " << query;
    }
  }
}

TEST(BoxTree, AssertsThatAnItemIsInsertedAndRemovedOnce) {
  const BoxTree::Item item = {3, {{0, 0, 0}, {1, 1, 1}}};
  BoxTree tree;
  tree.Insert({&item, 1});
  EXPECT_THROW(BoxTree(tree).Insert({&item, 1}), InvariantViolation);
  tree.Remove(item.id);
  EXPECT_THROW(BoxTree(tree).Remove(item.id), InvariantViolation);
  EXPECT_THROW(tree.Move(item), InvariantViolation);
}

}  // namespace
}  // namespace foothold
