#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "sim/physics/physics_world.h"
#include "tests/sim/physics/worlds.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class MjcfWorld : public testing::Test {
 protected:
  Result<std::unique_ptr<PhysicsWorld>> Load(const std::string& model,
                                             std::vector<BodyDefinition> declared = {}) {
    return PhysicsWorld::Create(
        {std::move(declared), folder.Write("level.xml", "<mujoco>" + model + "</mujoco>")});
  }

  std::string Complaint(const std::string& model) { return Load(model).error().ToString(); }

  ScratchFolder folder;
};

TEST_F(MjcfWorld, ItsGeomsJoinTheCollisionWorld) {
  folder.Write("assets/wedge.obj",
               "v 0 0 0\nv 2 0 0\nv 2 0 1\nv 0 2 0\nv 2 2 0\nv 2 2 1\n"
               "f 1 2 3\nf 4 6 5\nf 1 4 5 2\nf 2 5 6 3\nf 1 3 6 4\n");
  folder.Write("parts/pillar.xml", R"(<mujoco><body name="pillar" pos="10 0 1">
      <geom type="cylinder" size="0.5 1"/><body pos="0 0 1"><geom type="sphere" size="0.25"/></body>
      </body></mujoco>)");
  const auto world = *Load(R"(
      <compiler meshdir="assets" fusestatic="true"/>
      <default><geom type="box" size="1 1 0.5"/><default class="decor"><geom contype="0" conaffinity="0"/></default></default>
      <asset><mesh name="wedge" file="wedge.obj"/></asset>
      <worldbody>
        <geom type="plane" size="0 0 1"/>
        <geom type="mesh" mesh="wedge" pos="20 0 0"/>
        <geom class="decor" type="ellipsoid" pos="30 0 1"/>
        <geom type="capsule" fromto="40 -1 1 40 1 1" size="0.5"/>
        <body pos="50 0 0.5"><geom euler="0 90 0"/></body>
        <include file="parts/pillar.xml"/>
        <body name="lift" mocap="true" pos="60 0 1"><geom/></body>
      </worldbody>)",
                           {Block("declared", {1, 1, 1}, {})});
  EXPECT_NEAR(TopAt(*world, {10, 0}).point.z, 2.25, 1e-12);
  EXPECT_NEAR(TopAt(*world, {21.5, 1}).point.z, 0.75, 1e-6);
  EXPECT_EQ(world->NameOf(TopAt(*world, {30, 0}).body), "ground");
  EXPECT_NEAR(TopAt(*world, {40.3, 1}).point.z, 1.4, 1e-12);
  EXPECT_NEAR(TopAt(*world, {50, 0}).point.z, 1.5, 1e-12);
  ASSERT_EQ(world->body_count(), 3);
  EXPECT_EQ(world->FindBody("pillar"), 1);
  EXPECT_EQ(world->body(1).shapes.size(), 2);
  EXPECT_EQ(world->body(2).motion, Motion::kKinematic);
  world->Remove(1);
  EXPECT_EQ(TopAt(*world, {10, 0}).point.z, 0);
}

TEST_F(MjcfWorld, ItsBodiesAndDeclaredOnesMeet) {
  const auto world = *Load(R"(
      <compiler settotalmass="5" alignfree="true"/>
      <default><geom contype="2" conaffinity="2" margin="0.001" mass="3"/><joint damping="1"/></default>
      <worldbody>
        <body name="table" pos="0 0 0.5"><geom type="box" size="1 1 0.5"/></body>
        <body name="ball" pos="5 0 2"><freejoint/><geom size="0.2"/></body>
      </worldbody>
      <keyframe><key qpos="0 0 9 1 0 0 0"/></keyframe>)",
                           {Crate({0, 0, 2}), Block("shelf", {1, 1, 0.5}, {5, 0, 0.5})});
  Advance(*world, 90);
  EXPECT_NEAR(PositionOf(*world, 0).z, 1.25, 2e-3);
  EXPECT_NEAR(PositionOf(*world, 3).z, 1.2, 2e-3);
  world->MoveTo(2, {0, 9, 0.5}, 0);
  world->Remove(1);
  Advance(*world, 90);
  EXPECT_NEAR(PositionOf(*world, 0).z, 0.25, 2e-3);
  EXPECT_NEAR(PositionOf(*world, 3).z, 0.2, 2e-3);
}

TEST_F(MjcfWorld, AMovingMeshCarriesACrate) {
  const auto world = *Load(R"(
      <asset><mesh name="deck" vertex="-1 -1 0  1 -1 0  1 1 0  -1 1 0  0 0 -0.5"/></asset>
      <worldbody><body name="raft" mocap="true" pos="0 0 1"><geom type="mesh" mesh="deck"/></body></worldbody>)",
                           {Crate({0, 0, 1.25})});
  world->MoveTo(1, {2, 0, 2}, 240);
  Advance(*world, 300);
  EXPECT_LT(Distance(PositionOf(*world, 0), {2, 0, 2.25}), 0.03);
}

constexpr const char* kPendulum = R"(<worldbody>
    <body name="gallows" pos="0 0 3"><geom size="0.05"/>
      <body><joint axis="0 1 0" damping="60"/><geom pos="1 0 0" size="0.2"/></body>
    </body></worldbody>)";

TEST_F(MjcfWorld, AJointedPartSwingsAndRespawns) {
  const auto world = *Load(kPendulum);
  EXPECT_EQ(world->NameOf(TopAt(*world, {1, 0}).body), "gallows");
  Advance(*world, 900);
  EXPECT_NEAR(world->collision().Raycast({0, 0, 1}, {0, 0, 2}, {}).value().point.z, 1.8, 1e-3);
  world->Spawn(0);
  Advance(*world, 1);
  EXPECT_NEAR(TopAt(*world, {1, 0}).point.z, 3.2, 0.01);
}

TEST_F(MjcfWorld, RestoresAMovedJointedBody) {
  const auto original = *Load(kPendulum);
  original->MoveTo(0, {1, 0, 2}, 30);
  Advance(*original, 20);
  Archive saved;
  original->Persist(saved);
  const auto restored = *Load(kPendulum);
  Archive reading(saved.bytes());
  restored->Persist(reading);
  ASSERT_TRUE(reading.Finish().ok());
  Advance(*original, 900);
  Advance(*restored, 900);
  EXPECT_EQ(HashOf(*restored), HashOf(*original));
  EXPECT_NEAR(restored->collision().Raycast({1, 0, 0.1}, {0, 0, 2}, {}).value().point.z, 0.8, 1e-3);
}

TEST_F(MjcfWorld, RefusalsNameTheFileAndTheCause) {
  EXPECT_THAT(
      Complaint(R"(<asset><hfield name="h" nrow="2" ncol="2" size="1 1 1 1"/></asset>
                           <worldbody><geom name="hills" type="hfield" hfield="h"/></worldbody>)"),
      AllOf(HasSubstr("level.xml"), HasSubstr("geom \"hills\""), HasSubstr("height field")));
  EXPECT_THAT(
      Complaint(R"(<worldbody><geom type="plane" size="1 1 1" euler="5 0 0"/></worldbody>)"),
      HasSubstr("geom number 0 of body \"world\" is a tilted plane"));
  EXPECT_THAT(Complaint(R"(<worldbody><geom type="ellipsoid" size="1 2 3"/></worldbody>)"),
              HasSubstr("ellipsoid"));
  EXPECT_THAT(Complaint("<worldbody>\n<gem/></worldbody>"),
              AllOf(HasSubstr("level.xml"), HasSubstr("line 2")));
  EXPECT_THAT(Complaint(R"(<asset><mesh file="gone.stl"/></asset>)"), HasSubstr("gone.stl"));
  EXPECT_THAT(PhysicsWorld::Create({{}, folder.path() / "gone.xml"}).error().ToString(),
              HasSubstr("gone.xml: there is no such file"));
  EXPECT_THAT(Load(kPendulum, {Block("gallows", {1, 1, 1}, {})}).error().message,
              HasSubstr("MJCF"));
}

TEST_F(MjcfWorld, AnUnstableModelFailsItsRunAndLeavesNoLog) {
  const auto world = *Load(R"(<worldbody><body pos="0 0 5">
      <joint type="slide" stiffness="1e18" springref="1"/><geom size="0.1"/></body></worldbody>)");
  EXPECT_THAT(world->Step().error().message, HasSubstr("unstable"));
  EXPECT_FALSE(std::filesystem::exists("MUJOCO_LOG.TXT"));
  Advance(**Load(kPendulum), 2);
}

TEST(MujocoVersion, IsThatOfTheLibrary) {
  EXPECT_THAT(MujocoVersion(), testing::MatchesRegex("3\\.[0-9]+\\.[0-9]+"));
}

}  // namespace
}  // namespace foothold::sim
