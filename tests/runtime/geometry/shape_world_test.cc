#include "foothold/geometry/shape_world.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/vec.h"
#include "runtime/core/random.h"
#include "runtime/geometry/solid.h"
#include "tests/runtime/geometry/reference.h"

namespace foothold {
namespace {

using reference::RandomPoint;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Aabb kEverywhere = {{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}};

// A world under random edits, with the shapes that each of its bodies was made of.
struct EditedWorld {
  void Edit() {
    const Pose pose = {RandomPoint(random, 10), reference::RandomRotation(random)};
    if (shapes.empty() || random.Chance(0.35)) {
      std::vector<PosedShape> parts(random.Chance(0.02) ? 100 : random.Between(1, 2));
      for (PosedShape& part : parts) part = reference::RandomPosedShape(random, 3);
      shapes[world.AddBody(parts, pose)] = parts;
      return;
    }
    const BodyHandle body =
        std::next(shapes.begin(), static_cast<int>(random.Below(shapes.size())))->first;
    if (random.Chance(0.45)) {
      world.RemoveBody(body);
      shapes.erase(body);
    } else {
      const Pose now = world.StateOf(body)->pose;
      world.SetPose(body, random.Chance(0.5)
                              ? pose
                              : Pose{now.position + RandomPoint(random, 0.1), now.rotation});
    }
  }

  void Persist(Archive& archive) {
    world.Persist(archive,
                  [this](BodyHandle body) { return std::span<const PosedShape>(shapes[body]); });
  }

  RandomStream random{1, "edits"};
  ShapeWorld world;
  std::map<BodyHandle, std::vector<PosedShape>> shapes;
};

// Asks the world, and asks every shape in it.
void ExpectSameAsScanning(const ShapeWorld& world, size_t shape_count, RandomStream& random) {
  const Capsule capsule = {RandomPoint(random, 10), 0.4, 1.8};
  const Vec3 motion = RandomPoint(random, random.Chance(0.5) ? 2 : 30);
  const Aabb box = {capsule.feet, capsule.feet + Vec3{2, 2, 2}};
  const Rect area = {box.min.xy(), box.max.xy()};

  using Ranked = std::pair<double, ShapeHandle>;
  const auto rank = [](const std::optional<Hit>& hit, ShapeHandle shape = {}) {
    return hit ? Ranked(hit->fraction, shape ? shape : hit->shape) : Ranked(2, {});
  };
  Ranked sweep = rank({});
  Ranked ray = rank({});
  std::vector<Ranked> overlaps;
  std::vector<ShapeHandle> boxed;
  size_t span_count = 0;
  std::vector<ShapeHandle> found;
  world.ShapesIn(kEverywhere, {}, found);
  ASSERT_EQ(found.size(), shape_count);
  for (const ShapeHandle shape : found) {
    const PosedShape posed = world.Describe(shape)->shape;
    const Solid solid(posed);
    sweep = std::min(sweep, rank(SweepAgainst(solid, capsule, motion), shape));
    ray = std::min(ray, rank(RaycastAgainst(solid, capsule.feet, motion), shape));
    if (const double gap = Separate(solid, capsule).distance; gap < 0)
      overlaps.emplace_back(gap, shape);
    if (BoxesMeet(solid.Bounds(), box)) boxed.push_back(shape);
    span_count += SpanOver(solid, area).has_value();
  }

  EXPECT_EQ(rank(world.Sweep(capsule, motion, {})), sweep);
  EXPECT_EQ(rank(world.Raycast(capsule.feet, motion, {})), ray);
  std::array<Contact, 2> contacts;
  std::ranges::sort(overlaps);
  overlaps.resize(std::min(overlaps.size(), contacts.size()));
  ASSERT_EQ(world.Overlaps(capsule, {}, contacts), overlaps.size());
  for (size_t i = 0; i < overlaps.size(); ++i)
    EXPECT_EQ(Ranked(-contacts[i].depth, contacts[i].shape), overlaps[i]);
  world.ShapesIn(box, {}, found);
  EXPECT_EQ(found, boxed);
  std::vector<SolidSpan> spans;
  world.SpansOver(area, spans);
  EXPECT_EQ(spans.size(), span_count);
}

TEST(ShapeWorld, AnswersAsAScanOfEveryShapeWould) {
  EditedWorld edited;
  RandomStream random(1, "queries");
  for (int edit = 0; edit < 1500 && !HasFailure(); ++edit) {
    edited.Edit();
    size_t count = 0;
    for (const auto& [body, parts] : edited.shapes) count += parts.size();
    if (edit % 5 == 0) ExpectSameAsScanning(edited.world, count, random);
  }
  for (const auto& [body, parts] : edited.shapes) edited.world.RemoveBody(body);
  ExpectSameAsScanning(edited.world, 0, random);
}

TEST(ShapeWorld, ARestoredWorldGoesOnAlike) {
  EditedWorld original;
  for (int edit = 0; edit < 300; ++edit) original.Edit();
  Archive saved;
  original.Persist(saved);
  EditedWorld restored = {original.random, ShapeWorld(), original.shapes};
  Archive reading(saved.bytes());
  restored.Persist(reading);
  ASSERT_TRUE(reading.Finish().ok());

  std::array<Archive, 2> later;
  for (int edit = 0; edit < 100; ++edit) {
    original.Edit();
    restored.Edit();
    const Vec3 origin = {0.1 * edit - 5, 0, 20};
    EXPECT_EQ(original.world.Raycast(origin, {0, 0, -40}, {}).value_or(Hit{}).shape,
              restored.world.Raycast(origin, {0, 0, -40}, {}).value_or(Hit{}).shape);
  }
  original.Persist(later[0]);
  restored.Persist(later[1]);
  EXPECT_TRUE(later[0].bytes() == later[1].bytes());
}

TEST(ShapeWorld, RefusesStaleAndForeignHandles) {
  ShapeWorld world;
  const BodyHandle old = world.AddBox({{0, 0, 0}, {1, 1, 1}});
  const ShapeHandle old_shape = world.Raycast({0.5, 0.5, 2}, {0, 0, -2}, {}).value().shape;
  EXPECT_EQ(world.BodyOf(old_shape), old);
  EXPECT_TRUE(world.RemoveBody(old));
  EXPECT_FALSE(world.IsValid(old_shape));
  const BodyHandle reused = world.AddBox({{0, 0, 0}, {1, 1, 1}});
  ASSERT_EQ(reused.slot, old.slot);
  EXPECT_FALSE(world.IsValid(old) || world.IsValid(old_shape) || world.IsValid(BodyHandle{}));
  EXPECT_FALSE(world.RemoveBody(old) || world.SetPose(old, {}) || world.SetVelocity(old, {}, {}));
  EXPECT_TRUE(world.IsValid(reused));
  EXPECT_FALSE(world.IsValid(ShapeWorld(2).AddBox({{0, 0, 0}, {1, 1, 1}})));
}

TEST(ShapeWorld, TiesGoToTheLowerHandleAndFiltersLeaveItOut) {
  ShapeWorld world;
  const BodyHandle first = world.AddBox({{0, 0, 0}, {1, 1, 1}});
  const BodyHandle second = world.AddBox({{0, 0, 0}, {1, 1, 1}});
  const auto cast = [&](const QueryFilter& filter) {
    return world.Raycast({0.5, 0.5, 2}, {0, 0, -2}, filter);
  };
  EXPECT_EQ(cast({}).value().body, first);
  EXPECT_EQ(cast({.ignored_body = first}).value().body, second);
  EXPECT_EQ(cast({.ignored_shape = cast({})->shape}).value().body, second);
  EXPECT_FALSE(cast({.ignored_body = first, .also_ignored_body = second}));
}

TEST(ShapeWorld, AnnouncesEveryChangeAndNothingElse) {
  ShapeWorld world;
  const auto take = [&] {
    std::vector<Aabb> changes(world.changes().begin(), world.changes().end());
    world.ClearChanges();
    return changes;
  };
  const BodyHandle box = world.AddBody(BoxShape{{1, 1, 1}});
  EXPECT_THAT(take(), ElementsAre(Aabb{{-1, -1, -1}, {1, 1, 1}}));
  world.SetPose(box, {});
  EXPECT_THAT(take(), IsEmpty());
  world.SetPose(box, {{1, 0, 0}});
  EXPECT_THAT(take(), ElementsAre(Aabb{{-1, -1, -1}, {2, 1, 1}}));
  world.SetPose(box, {{9, 0, 0}});
  EXPECT_THAT(take(), ElementsAre(Aabb{{0, -1, -1}, {2, 1, 1}}, Aabb{{8, -1, -1}, {10, 1, 1}}));
  world.RemoveBody(box);
  EXPECT_THAT(take(), ElementsAre(Aabb{{8, -1, -1}, {10, 1, 1}}));
}

}  // namespace
}  // namespace foothold
