// The options and files of `inspect`.
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <gmock/gmock.h>

#include <assimp/Importer.hpp>
#include <filesystem>

#include "tests/sim/inspect/inspecting.h"

namespace foothold::sim {
namespace {

using testing::HasSubstr;

TEST_F(Inspecting, WritesGltfThatAssimpReads) {
  Level(Box("block", {6, 1, 0}, {10, 7, 2.8}) + Ladder(90),
        R"(profiles { name: "climber" climbing {} }
           agents { name: "a" profile: "climber" start { x: 1 y: 1 } goal { x: 8 y: 4 z: 2.8 } })");
  const size_t links = Report()["links"].size();
  for (const char* name : {"level.gltf", "level.glb"}) {
    SCOPED_TRACE(name);
    ASSERT_EQ(Inspect({"--gltf", Path(name)}).status, 0);
    Assimp::Importer importer;
    const aiScene* scene =
        importer.ReadFile(Path(name), aiProcess_ValidateDataStructure | aiProcess_GenBoundingBoxes);
    ASSERT_NE(scene, nullptr) << importer.GetErrorString();
    const aiNode* block = scene->mRootNode->FindNode("block");
    ASSERT_NE(block, nullptr);
    // Our (x, y, z) is glTF's (x, z, -y).
    const aiMesh& mesh = *scene->mMeshes[block->mMeshes[0]];
    EXPECT_EQ(mesh.mNumFaces, 12);
    EXPECT_EQ(mesh.mAABB.mMin, aiVector3D(6, 0, -7));
    EXPECT_EQ(mesh.mAABB.mMax, aiVector3D(10, 2.8F, -1));
    for (const char* group : {"Anchors", "Floors of climber", "Links of climber",
                              "Refused of climber", "Paths of climber", "Agents of climber"})
      ASSERT_NE(scene->mRootNode->FindNode(group), nullptr) << group;
    EXPECT_EQ(scene->mRootNode->FindNode("Links of climber")->mNumChildren, links);
    aiString text;
    ASSERT_TRUE(scene->mRootNode->FindNode("Refused of climber")
                    ->mChildren[0]
                    ->mMetaData->Get("text", text));
    EXPECT_THAT(text.C_Str(), HasSubstr("faces into its wall"));
  }
}

TEST_F(Inspecting, WritesTheSameEveryTimeAndNeverOverItsScenario) {
  Level(Box("block", {6, 1, 0}, {10, 7, 2}));
  for (const auto& [option, name] : {std::pair{"--html", "out.html"}, {"--gltf", "out.gltf"}}) {
    EXPECT_EQ(Inspect({option, Path(name)}).status, 0);
    const std::string first = Contents(Path(name));
    EXPECT_EQ(Inspect({option, Path(name)}).status, 0);
    EXPECT_EQ(Contents(Path(name)), first) << name;
  }
  EXPECT_EQ(Inspect({"--html", Path("level.txtpb"), "--force"}).status, 2);
}

TEST_F(Inspecting, RefusesBadOptionsByName) {
  Level("", R"(profiles { name: "climber" climbing {} } profiles { name: "giant" radius: 40 })");
  for (const auto& [option, value, message] :
       {std::tuple{"--at", "1,2", "expected X,Y,Z"},
        {"--at", "1,2,nan", "expected X,Y,Z"},
        {"--profile", "climbr", "no profile 'climbr'"},
        {"--profile", "giant", "'giant' does not fit the map"},
        {"--tick", "500", "not 500"},
        {"--gltf", "level.obj", ".gltf or .glb"}}) {
    const Outcome outcome = Inspect({option, value});
    EXPECT_EQ(outcome.status, 2) << value;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(Inspecting, LooksAtALaterTickAndAtALevelWhoseAgentDoesNotFit) {
  Level(Box("wall", {6, 0, 0}, {6.3, 8, 5}), R"(events { tick: 3 remove: "wall" })");
  EXPECT_EQ(Report({"--tick", "2"})["regions"].size(), 2);
  EXPECT_EQ(Report({"--tick", "3"})["regions"].size(), 1);

  Level(Box("wall", {6, 0, 0}, {6.3, 8, 5}), R"(agents { name: "a" start { x: 6.1 y: 4 } })");
  EXPECT_EQ(Report()["regions"].size(), 2);
  EXPECT_THAT(Inspect().err, HasSubstr("agents[0].start"));
}

}  // namespace
}  // namespace foothold::sim
