// Probes of a level that is one mesh. The twin is the same level made of convex boxes.
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "runtime/core/random.h"
#include "tests/runtime/climbing/mesh_of_boxes.h"
#include "tests/runtime/climbing/stage.h"

namespace foothold::climbing {
namespace {

// Two stages with the built-in actions, and a floor that belongs to the level.
struct TwinLevels {
  explicit TwinLevels(std::vector<PosedShape> boxes) {
    boxes.push_back(BoxFilling({{-9, -9, -1}, {9, 9, 0}}));
    convex.world.RemoveBody(convex.world.FindBody(0));
    convex.world.AddBody(boxes);
    mesh.world.RemoveBody(mesh.world.FindBody(0));
    mesh.world.AddBody(MeshOfBoxes(boxes));
    for (Stage* stage : {&convex, &mesh}) EXPECT_TRUE(stage->runtime.Place(stage->world, {}).ok());
  }

  // Returns the action that both choose, or "". On the mesh it must then end where it planned to.
  std::string ExpectTheSameMove() {
    Move expected;
    Move found;
    const bool fits = convex.runtime.Probe(convex.context(), expected).ok();
    EXPECT_EQ(mesh.runtime.Probe(mesh.context(), found).ok(), fits);
    if (!fits || found.action == nullptr) return "";
    EXPECT_EQ(found.action->id, expected.action->id);
    EXPECT_NEAR(found.measured.height, expected.measured.height, 0.005);
    // An oblique hang is on the line of approach at a mesh, and where the body touches at a box.
    Vec3 miss = found.trajectory.end() - expected.trajectory.end();
    if (found.hang != Hang::kNone) miss -= found.grip.tangent * Dot(miss, found.grip.tangent);
    EXPECT_LT(Length(miss), 0.01);
    EXPECT_LT(Distance(found.grip.normal, expected.grip.normal), 0.001);
    EXPECT_EQ(mesh.Begin(), "");
    mesh.Finish();
    EXPECT_LT(Distance(mesh.feet(), found.trajectory.end()), 0.001);
    return found.action->id;
  }

  Stage convex{BuiltInProfile()};
  Stage mesh{BuiltInProfile()};
};

TEST(MeshProbe, FindsWhatAProbeOfConvexBoxesFinds) {
  std::map<std::string, int> found;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "mesh probe");
    const double top = random.Uniform(0.1, 3);
    const double thickness = random.Chance(0.3) ? random.Uniform(0.02, 0.1) : top;
    const double depth = random.Chance(0.5) ? random.Uniform(0.02, 1) : random.Uniform(1, 3);
    const Pose face = {{random.Uniform(0.5, 0.9), 0, 0}, Quat::FromYaw(random.Uniform(-0.7, 0.7))};
    TwinLevels levels({face * BoxFilling({{0, -4, top - thickness}, {depth, 4, top}})});
    if (top > 1.9) {
      const double feet = random.Uniform(0.2, 1);
      for (Stage* stage : {&levels.convex, &levels.mesh}) stage->Leap({0, 0, feet});
    }
    ++found[levels.ExpectTheSameMove()];
  }
  for (const char* action : {"", "vault", "mantle", "ledge_grab"})
    EXPECT_GT(found[action], 30) << action;
}

TEST(MeshProbe, FindsASillUnderALintelAndACeiling) {
  TwinLevels levels({BoxFilling({{0.7, -4, 0}, {3, 4, 1.2}}),
                     BoxFilling({{0.7, -4, 3.2}, {1, 4, 4}}),
                     BoxFilling({{-4, -4, 3.4}, {4, 4, 4}})});
  EXPECT_EQ(levels.ExpectTheSameMove(), "mantle");
}

TEST(MeshProbe, LooksPastAKerbAndUpARamp) {
  const PosedShape block = BoxFilling({{1, -4, 0}, {4, 4, 1.5}});
  EXPECT_EQ(TwinLevels({block, BoxFilling({{0.5, -4, 0}, {1, 4, 0.15}})}).ExpectTheSameMove(),
            "mantle");
  const Pose ramp = {{0.4, 0, 0}, Quat::FromYawPitchRoll(0, Radians(-30), 0)};
  const PosedShape slope = ramp * BoxFilling({{0, -4, -3}, {5, 4, 0}});
  EXPECT_EQ(TwinLevels({slope}).ExpectTheSameMove(), "") << "a ramp has no edge";
  EXPECT_EQ(TwinLevels({slope, block}).ExpectTheSameMove(), "mantle");
}

TEST(MeshProbe, TakesNoSeamInAWallForAnEdge) {
  EXPECT_EQ(
      TwinLevels({BoxFilling({{0.7, -4, 0}, {4, 4, 1.2}}), BoxFilling({{0.7, -4, 1.2}, {4, 4, 5}})})
          .ExpectTheSameMove(),
      "");
}

TEST(MeshProbe, FindsTheTopBehindAFaceThatLeansBack) {
  // A bank whose face rises 1.4 m over 0.25 m.
  const std::vector<Vec3> corners = {{0.6, -4, 0},   {0.6, 4, 0},  {0.85, -4, 1.4},
                                     {0.85, 4, 1.4}, {4, -4, 1.4}, {4, 4, 1.4}};
  const std::vector<TriangleMesh::Triangle> faces = {{0, 1, 2}, {1, 2, 3}, {2, 3, 4}, {3, 4, 5}};
  Stage stage(BuiltInProfile());
  stage.world.AddBody(MeshShape{*TriangleMesh::Create(corners, faces)});
  ASSERT_EQ(stage.Begin(), "");
  stage.Finish();
  EXPECT_LT(Distance(stage.feet(), {0.85 + kFootprint + 0.15, 0, 1.4}), 0.005);
}

}  // namespace
}  // namespace foothold::climbing
