#include "foothold/nav/surveyor.h"

#include <gmock/gmock.h>

#include "foothold/core/math.h"
#include "foothold/geometry/shape_world.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {
namespace {

class SurveyorTest : public testing::Test {
 protected:
  SurveyorTest() {
    world_.AddBody(GroundShape{});
    world_.ClearChanges();
    made_.editor.Begin();
  }

  std::span<const CellChange> Update() {
    Surveyor(world_, made_.editor).SurveyChanges();
    world_.ClearChanges();
    return made_.editor.Commit();
  }
  // Whether a default agent can walk from cell (1, 1) into cell (2, 1) with `box` in the world.
  bool CanEnterWith(const Aabb& box) {
    const BodyHandle body = world_.AddBox(box);
    Update();
    const bool can = (made_.map.node(0, {{1, 1}}).moves & 1) != 0;
    world_.RemoveBody(body);
    return can;
  }

  ShapeWorld world_;
  TestMap made_{{8, 8}, {}};
};

TEST_F(SurveyorTest, ABodyBlocksOnlyThePatchesThatItReachesInto) {
  // At the centre of the cell, the footprint reaches to x = 2.83. Patches are 1/16 m wide.
  EXPECT_TRUE(CanEnterWith({{2.875, 0, 0}, {4, 3, 2}}));
  world_.AddBox({{2.8745, 0, 0}, {4, 3, 2}});
  Update();
  EXPECT_FALSE(Sweeper().Stand(made_.map, 0, {2.5, 1.5, 0}).clear());
  EXPECT_TRUE(Sweeper().Stand(made_.map, 0, {2.48, 1.5, 0}).clear());
  EXPECT_EQ(made_.map.column({2, 1}).patches()->size(), 2);
}

TEST_F(SurveyorTest, ABodyFillsItsCellsUntilItComesToRest) {
  const BodyHandle door = world_.AddBox({{2.9, 1, 0}, {4, 2, 2}});
  world_.SetVelocity(door, {0, 1, 0}, {});
  Update();
  EXPECT_EQ(made_.map.column({2, 1}), Column::Wall(2));
  world_.SetVelocity(door, {}, {});
  EXPECT_FALSE(Update().empty());
  EXPECT_TRUE(made_.map.node(0, {{1, 1}}).CanMove(0));
}

TEST(Surveyor, LeavesOutOnlyWhatEveryProfileIgnores) {
  ShapeWorld world;
  world.AddBody(GroundShape{});
  world.SetTraits(world.AddBox({{2, 2, 0}, {3, 3, 2}}), {.category_bits = 2});
  const Profile ignores = {.body = {.filter = {.mask_bits = 1}}};
  for (const bool both_ignore : {true, false}) {
    NavMap map({8, 8}, {ignores, both_ignore ? ignores : Profile{}});
    MapEditor editor(map);
    Surveyor(world, editor).SurveyAll();
    EXPECT_EQ(map.column({2, 2}), both_ignore ? Column::Plain() : Column::Wall(2));
  }
}

TEST_F(SurveyorTest, APaneOnTheBorderOfTwoCellsBlocks) {
  EXPECT_FALSE(CanEnterWith({{1.9995, 0, 0}, {2.0005, 3, 2}}));
}

TEST_F(SurveyorTest, ACrackIsWalkedAcrossButAGapIsNot) {
  world_.AddBox({{0, 0, 0}, {3.03, 3, 1}});
  for (const auto& [gap, walkable] : {std::pair(0.14, true), std::pair(0.3, false)}) {
    const BodyHandle beyond = world_.AddBox({{3.03 + gap, 0, 0}, {6, 3, 1.1}});
    Update();
    EXPECT_EQ(Sweeper().Check(made_.map, 0, {{1, 1.5, 1}, {5, 1.5, 1.1}}).clear(), walkable) << gap;
    world_.RemoveBody(beyond);
  }
}

TEST(Surveyor, AWorldWithoutGroundHasAFloorOnlyOnItsSlab) {
  ShapeWorld world;
  world.AddBox({{0, 0, -1}, {5, 16, 0}});
  TestMap made({16, 16}, {});
  Surveyor(world, made.editor).SurveyAll();
  made.editor.Begin();
  made.map.grid().all().ForEach([&](Cell cell) {
    EXPECT_EQ(made.map.surface({cell, 0}) != nullptr, cell.x < 5) << cell.x << ", " << cell.y;
  });
}

TEST_F(SurveyorTest, ABodyBlocksOnlyAboveAStepAndBelowTheHead) {
  EXPECT_TRUE(CanEnterWith({{2, 1, 0}, {3, 2, 0.35}}));
  EXPECT_FALSE(CanEnterWith({{2, 1, 0}, {3, 2, 0.36}}));
  EXPECT_TRUE(CanEnterWith({{2, 1, 1.83}, {3, 2, 2}}));
  EXPECT_FALSE(CanEnterWith({{2, 1, 1.82}, {3, 2, 2}}));
  EXPECT_FALSE(CanEnterWith({{2.4, 1.4, 1}, {2.41, 1.41, 1.01}}));
}

TEST_F(SurveyorTest, ABridgeMakesTwoFloors) {
  world_.AddBox({{2, 0, 2}, {3, 8, 2.2}});
  Update();
  EXPECT_THAT(made_.map.column({2, 4}).surfaces(),
              testing::ElementsAre(Surface{.ceiling_mm = 2000}, Surface{.floor_mm = 2200}));
}

TEST_F(SurveyorTest, ARampIsWalkedUpToTheSlopeLimit) {
  for (const auto& [degrees, walkable] :
       {std::pair(30, true), std::pair(44, true), std::pair(47, false)}) {
    // Its top meets the ground at x = 2.
    const Quat tilt = Quat::FromYawPitchRoll(0, Radians(-degrees), 0);
    const BodyHandle ramp = world_.AddBody(BoxShape{{4, 1.5, 0.1}},
                                           {Vec3{2, 1.5, 0} + Rotate(tilt, {4, 0, -0.1}), tilt});
    Update();
    const Leg up = {{0.5, 1.5, 0}, {5.5, 1.5, 3.5 * Tan(Radians(degrees))}};
    EXPECT_EQ(Sweeper().Check(made_.map, 0, up).clear(), walkable) << degrees;
    world_.RemoveBody(ramp);
  }
}

TEST_F(SurveyorTest, ARampIsEnteredFromTheSideOnlyWhereAllOfThatSideIsWithinAStep) {
  // Over the cell at its foot, it rises to 0.27 m or to 0.58 m.
  for (const auto& [degrees, from_the_side] : {std::pair(15, true), std::pair(30, false)}) {
    const Quat tilt = Quat::FromYawPitchRoll(0, Radians(-degrees), 0);
    const BodyHandle ramp =
        world_.AddBody(BoxShape{{2, 1, 0.1}}, {Vec3{2, 3, 0} + Rotate(tilt, {2, 0, -0.1}), tilt});
    Update();
    const Vec3 on_it = {2.5, 2.5, 0.5 * Tan(Radians(degrees))};
    EXPECT_TRUE(Sweeper().Check(made_.map, 0, {{0.5, 2.5, 0}, on_it}).clear()) << degrees;
    EXPECT_EQ(Sweeper().Check(made_.map, 0, {{2.5, 0.5, 0}, on_it}).clear(), from_the_side);
    world_.RemoveBody(ramp);
  }
}

TEST_F(SurveyorTest, TheFootOfASteepThingIsAStepOnlyIfAllOfItIs) {
  // A face of 60 degrees begins under the rim of the footprint.
  for (const auto& [height, is_step] : {std::pair(0.3, true), std::pair(0.5, false)}) {
    const Quat tilt = Quat::FromYawPitchRoll(0, Radians(-60), 0);
    const Vec3 half = {height / Sin(Radians(60)) / 2, 1.5, 0.1};
    const BodyHandle slab = world_.AddBody(
        BoxShape{half}, {Vec3{2.9, 1.5, 0} + Rotate(tilt, {half.x, 0, -half.z}), tilt});
    Update();
    EXPECT_EQ(Sweeper().Stand(made_.map, 0, {2.6, 1.5, 0}).clear(), is_step) << height;
    world_.RemoveBody(slab);
  }
}

TEST_F(SurveyorTest, FollowingChangesGivesTheSameMapAsSurveyingAfresh) {
  RandomStream random(1, "survey");
  const auto pose = [&] {
    return Pose{{random.Uniform(0, 8), random.Uniform(0, 8), random.Uniform(0, 3)},
                Quat::FromYawPitchRoll(random.Uniform(0, 6),
                                       random.Chance(0.5) ? 0 : random.Uniform(0, 6), 0)};
  };
  std::vector<BodyHandle> bodies;
  for (int step = 0; step < 150; ++step) {
    const Shape shape =
        random.Chance(0.7) ? Shape(BoxShape{{0.9, 0.3, 0.2}}) : Shape(CylinderShape{0.4, 0.6});
    if (bodies.size() < 5) bodies.push_back(world_.AddBody(shape, pose()));
    world_.SetPose(bodies[random.Below(bodies.size())], pose());
    if (random.Chance(0.3)) world_.RemoveBody(bodies.back());
    if (!world_.IsValid(bodies.back())) bodies.pop_back();
    Update();

    TestMap fresh(made_.map.grid(), {});
    Surveyor(world_, fresh.editor).SurveyAll();
    fresh.map.grid().all().ForEach(
        [&](Cell cell) { ASSERT_EQ(made_.map.column(cell), fresh.map.column(cell)) << step; });
  }
}

}  // namespace
}  // namespace foothold::nav
