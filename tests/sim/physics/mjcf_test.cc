#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <format>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "sim/physics/mujoco_calls.h"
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

TEST_F(MjcfWorld, RaysMeetTiltedPlanesEllipsoidsAndHeightFieldsWhereMujocosDo) {
  struct Case {
    const char* geom;
    double tolerance;
  };
  for (const auto& [geom, tolerance] :
       {Case{R"(type="plane" size="0 0 1" pos="1 0 -2" euler="20 -10 0")", 1e-9},
        Case{R"(type="hfield" hfield="h" pos="0.2 0 -3" euler="0 0 30")", 1e-6},
        Case{R"(type="ellipsoid" size="3 4 0.5" euler="5 0 40")", 0.01}}) {
    SCOPED_TRACE(geom);
    const std::filesystem::path file = folder.Write("ray.xml", std::format(R"(<mujoco>
        <asset><hfield name="h" nrow="3" ncol="4" size="4 3 2 0.5" elevation="0 5 1 3 9 2 0 7 4 4 8 1"/></asset>
        <worldbody><geom {}/></worldbody></mujoco>)",
                                                                           geom));
    const auto world = *PhysicsWorld::Create({.mjcf_file = file, .ground = Ground::kNone});
    const Owned<mjModel> model(mj_loadXML(file.c_str(), nullptr, nullptr, 0));
    const Owned<mjData> data(mj_makeData(model.get()));
    mj_forward(model.get(), data.get());
    for (int i = 0; i < 100; ++i) {
      const std::array<mjtNum, 3> from = {i % 10 * 0.31 - 1.4, i * 0.029 - 1.4, 10};
      const std::array<mjtNum, 3> down = {0, 0, -1};
      const double expected = mj_ray(model.get(), data.get(), from.data(), down.data(), nullptr,
                                     true, -1, nullptr, nullptr);
      ASSERT_NEAR(TopAt(*world, {from[0], from[1]}).point.z, 10 - expected, tolerance);
    }
  }
}

TEST_F(MjcfWorld, ItsOwnFloorReplacesTheGround) {
  const auto ground = [&](const std::string& geom, Ground asked) {
    const std::filesystem::path file = folder.Write("floor.xml", R"(<mujoco>
        <asset><hfield name="h" nrow="2" ncol="2" size="1 1 1 1"/></asset>
        <worldbody><geom size="1 1 1" )" + geom + "/></worldbody></mujoco>");
    return (*PhysicsWorld::Create({.mjcf_file = file, .ground = asked}))
        ->collision()
        .ground_height();
  };
  EXPECT_EQ(ground(R"(type="plane" pos="0 0 -1")", Ground::kUnlessModelHasPlane), -1);
  EXPECT_EQ(ground(R"(type="plane" pos="0 0 -1")", Ground::kPlane), 0);
  EXPECT_EQ(ground(R"(type="plane")", Ground::kNone), 0);
  EXPECT_EQ(ground(R"(type="plane" euler="90 0 0")", Ground::kUnlessModelHasFloor), 0);
  EXPECT_EQ(ground(R"(type="hfield" hfield="h")", Ground::kUnlessModelHasPlane), 0);
  EXPECT_EQ(ground(R"(type="hfield" hfield="h")", Ground::kUnlessModelHasFloor), -kInfinity);
}

TEST_F(MjcfWorld, CratesRestOnALowPlaneAndOnAHeightFieldThatIsMoved) {
  const auto world = *Load(R"(
      <asset><hfield name="h" nrow="2" ncol="2" size="2 2 1 0.5"/></asset>
      <worldbody><geom type="plane" size="0 0 1" pos="0 0 -3"/>
        <body name="field" mocap="true" pos="9 0 0"><geom type="hfield" hfield="h"/></body></worldbody>)",
                           {Crate({0, 0, 1}), Crate({9, 0.5, 1})});
  Advance(*world, 90);
  world->MoveTo(2, {9, 0, 1}, 120);
  Advance(*world, 180);
  EXPECT_NEAR(PositionOf(*world, 0).z, -2.75, 2e-3);
  EXPECT_NEAR(PositionOf(*world, 1).z, 1.25, 2e-3);
}

TEST_F(MjcfWorld, APairCollidesOnlyWhileBothItsBodiesAreThere) {
  const auto world = *Load(R"(
      <default><geom contype="0" conaffinity="0"/></default>
      <worldbody>
        <body name="shelf" pos="0 0 2"><geom name="s" type="box" size="2 1 0.05"/>
          <geom pos="0 5 0" size="0.1" contype="1"/></body>
        <body name="paired" pos="0 0 2.3"><freejoint/><geom name="p" size="0.2"/></body>
        <body name="unpaired" pos="1.5 0 2.3"><freejoint/><geom size="0.2" contype="1" conaffinity="-1"/></body>
      </worldbody>
      <contact><pair geom1="s" geom2="p"/></contact>)",
                           {Crate({-1, 0, 2.4})});
  EXPECT_EQ(world->NameOf(TopAt(*world, {0.7, 0}).body), "shelf");
  Advance(*world, 90);
  EXPECT_NEAR(PositionOf(*world, 0).z, 2.3, 2e-3);
  EXPECT_NEAR(PositionOf(*world, 2).z, 2.25, 2e-3);
  EXPECT_NEAR(PositionOf(*world, 3).z, 0.2, 2e-3);
  world->Remove(1);
  Advance(*world, 90);
  EXPECT_NEAR(PositionOf(*world, 0).z, 0.25, 2e-3);
  EXPECT_NEAR(PositionOf(*world, 2).z, 0.2, 2e-3);
  world->Spawn(1);
  world->Spawn(2);
  Advance(*world, 90);
  EXPECT_NEAR(PositionOf(*world, 2).z, 2.25, 2e-3);
}

TEST_F(MjcfWorld, ItsSwitchForContactsIsForItsOwnBodies) {
  for (const char* flag : {"contact", "constraint"}) {
    const auto world = *Load(std::format(R"(<option><flag {}="disable"/></option><worldbody>
        <geom type="plane" size="9 9 1"/><geom type="box" size="1 1 1" pos="5 0 0"/>
        <body name="ghost" pos="0 5 1"><freejoint/><geom size="0.2"/></body></worldbody>)",
                                         flag),
                             {Crate({0, 0, 1}), Crate({5, 0, 2})});
    Advance(*world, 90);
    EXPECT_NEAR(PositionOf(*world, 0).z, 0.25, 2e-3) << flag;
    EXPECT_NEAR(PositionOf(*world, 1).z, 1.25, 2e-3) << flag;
    EXPECT_NEAR(PositionOf(*world, 2).z, 1 - 9.81 * 1.5 * 1.5 / 2, 0.05) << flag;
  }
}

TEST_F(MjcfWorld, WarnsOfAConcaveMeshButNotOfAConvexOne) {
  const auto warnings = [&](const std::string& apex) {
    // MuJoCo would remember a file of the same name and age.
    folder.Write(apex + ".obj", "v -2 -2 0\nv 2 -2 0\nv 0 2 0\nv 0 0 -2\nv 0 0 " + apex +
                                    "\nf 1 4 2\nf 2 4 3\nf 3 4 1\nf 1 2 5\nf 2 3 5\nf 3 1 5\n");
    const auto world = *Load(std::format(R"(<asset><mesh name="dish" file="{}.obj"/></asset>
        <worldbody><geom type="mesh" mesh="dish"/></worldbody>)",
                                         apex));
    return world->warnings().empty() ? "" : world->warnings()[0].ToString();
  };
  EXPECT_EQ(warnings("1"), "");
  EXPECT_THAT(warnings("-1.95"), AllOf(HasSubstr("level.xml"), HasSubstr("\"dish\" is concave"),
                                       HasSubstr("world.meshes")));
}

TEST_F(MjcfWorld, RefusalsNameTheFileAndTheCause) {
  EXPECT_THAT(Complaint(R"(<worldbody><flexcomp name="rope" type="grid" count="3 1 1" dim="1"
                             spacing="1 1 1"><edge equality="true"/></flexcomp></worldbody>)"),
              AllOf(HasSubstr("level.xml"), HasSubstr("flex \"rope\" is deformable")));
  EXPECT_THAT(Complaint(R"(<extension><plugin plugin="mujoco.elasticity.cable"/></extension>)"),
              AllOf(HasSubstr("needs an engine plugin"), HasSubstr("mujoco.elasticity.cable")));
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
