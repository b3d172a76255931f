#include <absl/strings/escaping.h>
#include <gmock/gmock.h>

#include <format>
#include <string>
#include <vector>

#include "scenarios/loading/check_file.h"
#include "tests/scenarios/helpers.h"
#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

using testing::AllOf;
using testing::HasSubstr;

template <typename T>
std::string BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

constexpr const char* kTriangleObj = "v 0 0 0\nv 2 0 0\nv 0 1 3\nf 1 2 3\n";
const std::string kTriangleFloats = BytesOf<float>({0, 0, 0, 2, 0, 0, 0, 1, 3});

std::string GltfBuffer(uint32_t last_index = 2) {
  return kTriangleFloats + BytesOf<uint32_t>({0, 1, last_index});
}

// One triangle, which `nodes` place. Its texture is missing.
std::string Gltf(const std::string& uri, const std::string& nodes = R"({"mesh": 0})") {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [)" +
         nodes + R"(],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "gone.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5125, "count": 3, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 12}],
    "buffers": [{"byteLength": 48)" +
         (uri.empty() ? "" : R"(, "uri": ")" + uri + '"') + "}]}";
}

std::string Glb() {
  std::string json = Gltf("");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<uint32_t>(json.size());
  return "glTF" + BytesOf<uint32_t>({2, 28 + size + 48, size}) + "JSON" + json +
         BytesOf<uint32_t>({48, 0x004E4942}) + GltfBuffer();
}

std::string BinaryStl(uint32_t count) {
  std::string header = "solid, though it is binary";
  header.resize(80);
  return header + BytesOf<uint32_t>({count, 0, 0, 0}) + kTriangleFloats + std::string(2, '\0');
}

constexpr const char* kTextStl =
    "SOLID a\r\nFACET NORMAL 0 0 0\r\nOUTER LOOP\r\nVERTEX 0 0 0\r\nVERTEX 2.0E+00 0 0\r\n"
    "VERTEX 0 1 3\r\nENDLOOP\r\nENDFACET\r\n";

class MeshFile : public testing::Test {
 protected:
  Result<Scenario> Load(const std::string& name, const std::string& bytes,
                        const std::string& fields = "up: Z") {
    folder.Write(name, bytes);
    return LoadScenario(folder.Write(
        "s.txtpb",
        std::format(R"(world {{ meshes {{ name: "m" file: "{}" {} }} }})", name, fields)));
  }

  std::shared_ptr<const TriangleMesh> MeshOf(const std::string& name, const std::string& bytes,
                                             const std::string& fields = "up: Z") {
    const Result<Scenario> scenario = Load(name, bytes, fields);
    if (!scenario.ok()) throw std::runtime_error(Fault(scenario));
    return scenario->meshes.at(0);
  }

  ScratchFolder folder;
};

TEST_F(MeshFile, EveryFormatGivesTheSameTriangle) {
  folder.Write("sub/my data.bin", GltfBuffer());
  const std::string embedded =
      "data:application/octet-stream;base64," + absl::Base64Escape(GltfBuffer());
  for (const auto& [name, bytes] : std::vector<std::pair<std::string, std::string>>{
           {"a.obj", kTriangleObj},
           {"b.OBJ",
            "\xEF\xBB\xBFmtllib gone.mtl\r\nf 1/1/1 2//1 \\\r\n 3/2 # later\r\nusemtl x\r\n"
            "v 0 0 0 1\r\n\tv\t+2. 0 0 0.5 0.5 0.5\r\nv 0 1e0 3\r\nl 1 2\r\nf 1 2\r\nf -3 -2 -1"},
           {"c.stl", BinaryStl(1) + "\n"},
           {"d.stl", kTextStl + std::string("ENDSOLID a")},
           {"sub/e.gltf", Gltf("my%20data.bin")},
           {"f.gltf", Gltf(embedded)},
           {"g.glb", Glb()}}) {
    SCOPED_TRACE(name);
    const auto mesh = MeshOf(name, bytes, "up: Y scale: 2");
    ASSERT_EQ(mesh->triangles().size(), 1);
    EXPECT_THAT(mesh->CornersOf(0),
                testing::ElementsAre(Vec3{0, 0, 0}, Vec3{4, 0, 0}, Vec3{0, -6, 2}));
  }
}

TEST_F(MeshFile, AConcavePolygonKeepsItsOutline) {
  const auto mesh =
      MeshOf("u.obj",
             "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\n"
             "f 3 4 5 6 7 8 1 2\nv 0 0 1\nv 2 1 1\nv 4 0 1\nv 2 3 1\nf 9 10 11 12\n");
  double area = 0;
  for (size_t i = 0; i < mesh->triangles().size(); ++i) {
    const auto [a, b, c] = mesh->CornersOf(i);
    area += Length(Cross(b - a, c - a)) / 2;
  }
  EXPECT_EQ(area, 7 + 4);
}

TEST_F(MeshFile, AnObjInSurveyCoordinatesKeepsItsMillimetres) {
  const auto mesh = MeshOf("far.obj",
                           "v 0 0 0\nv 500000.001 5400000.002 310\nv 500002 5400001 310\n"
                           "v 500001 5400003 310\nf 2 3 4\n");
  EXPECT_LT(Distance(mesh->bounds().min, {500000.001, 5400000.002, 310}), 1e-5);
}

TEST_F(MeshFile, AGltfIsYUpAndHasEachInstanceWhereItsNodesPutIt) {
  folder.Write("t.bin", GltfBuffer());
  const auto mesh =
      MeshOf("t.gltf", Gltf("t.bin", R"({"translation": [10, 0, 0], "children": [1, 2]},
      {"mesh": 0, "translation": [0, 5, 0]}, {"mesh": 0, "scale": [-3, 1, 1]})"),
             "");
  ASSERT_EQ(mesh->triangles().size(), 2);
  EXPECT_THAT(mesh->CornersOf(0),
              testing::ElementsAre(Vec3{10, 0, 5}, Vec3{12, 0, 5}, Vec3{10, -3, 6}));
  EXPECT_THAT(mesh->CornersOf(1),
              testing::ElementsAre(Vec3{10, 0, 0}, Vec3{10, -3, 1}, Vec3{4, 0, 0}));
}

TEST_F(MeshFile, APictureIsAHeightFieldWithItsTopRowToTheNorth) {
  const std::string picture = "P2 3 2 100\n0 0 100\n50 0 0\n";
  const auto mesh = MeshOf("h.pgm", picture, "scale: 2 white_height: 6");
  EXPECT_EQ(mesh->triangles().size(), 4);
  EXPECT_THAT(mesh->vertices(), testing::IsSupersetOf({Vec3{2, 1, 6}, Vec3{-2, -1, 3}}));
  EXPECT_EQ(MeshOf("h.pgm", picture, "scale: 2")->bounds().max.z, 2);
}

TEST_F(MeshFile, DamageIsRefusedWithItsPlaceAndCause) {
  folder.Write("wild.bin", GltfBuffer(7));
  folder.Write("short.bin", kTriangleFloats);
  folder.Write("nan.bin", BytesOf<uint32_t>({0x7FC00000}) + GltfBuffer().substr(4));
  struct Case {
    std::string name;
    std::string bytes;
    std::string says;
  };
  for (const auto& [name, bytes, says] : std::vector<Case>{
           {"a.obj", "v 0 0 0\nv 1 0\n", "a.obj:2: a vertex needs three"},
           {"a.obj", "v 0 0 0\n\nv 1,5 0 0\n", "a.obj:3: a coordinate must be a number"},
           {"a.obj", "v 0 nan 0\n", "not 'nan'"},
           {"a.obj", kTriangleObj + std::string("f 1 2 9\nf 1 2 4\n"),
            "a.obj:5: a face names vertex 9"},
           {"a.obj", kTriangleObj + std::string("f 0 1 2\n"), "counted from 1"},
           {"a.obj", kTriangleObj + std::string("f -1 -2 -4\n"), "past the first vertex"},
           {"a.obj", kTriangleObj + std::string("f 1 2"), "a.obj:5: a face needs three"},
           {"a.obj", kTriangleObj + std::string("surf 0 1 0 1 1 2 3\n"), "free-form"},
           {"a.obj", "version https://git-lfs.github.com/spec/v1\n", "has no faces"},
           {"a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no triangle that has an area"},
           {"a.obj", "v 0 0 2e5\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "check its `up` and `scale`"},
           {"a.obj", kTriangleObj + std::string("v9 9 9\n"), "a.obj:5: 'v9' is not a statement"},
           {"a.obj", kTriangleObj + std::string("<<<<<<< HEAD\n"), "is not a statement"},
           {"c.gltf", Gltf("nan.bin", R"({"mesh": 0, "translation": [5, 0]})"),
            "nodes[0].translation must be a list of 3"},
           {"c.gltf", Gltf("nan.bin", R"({"mesh": 0, "scale": ["5", 1, 1]})"),
            "nodes[0].scale must be a list of 3"},
           {"c.gltf", Gltf("nan.bin", R"({"mesh": 0, "rotation": [0, 1, 0, 1]})"), "of length 1"},
           {"b.stl", BinaryStl(2), "holds 1 triangle, but its header says 2"},
           {"b.stl", kTextStl, "'endsolid' keyword was expected"},
           {"c.gltf", Gltf("wild.bin"), "out-of-range indices"},
           {"c.gltf", Gltf("short.bin"), "c.gltf: cannot be read as GLTF"},
           {"c.gltf", Gltf("nan.bin"), "not finite"},
           {"c.gltf", Gltf("gone.bin"), "gone.bin: no such file"},
           {"c.gltf", Gltf("wild.bin").substr(0, 90), "c.gltf: cannot be read as GLTF"},
           {"c.gltf", R"({"extensionsUsed": ["EXT_mesh_gpu_instancing"]})", "export it again"},
           {"d.glb", Glb().substr(0, Glb().size() - 9), "d.glb: cannot be read as GLB"},
           {"e.pgm", "P2 1 2 9 0 0", "at least 2 x 2"},
           {"f.fbx", "x", "expected .obj, .gltf"}}) {
    EXPECT_THAT(Fault(Load(name, bytes)), HasSubstr(says)) << bytes;
  }
}

TEST_F(MeshFile, TooManyTrianglesAreRefusedBeforeTheyAreMade) {
  const std::string too_many = "exceeds the limit of 10,000,000 triangles";
  EXPECT_THAT(Fault(Load("h.pgm", "P5 2300 2300 255\n" + std::string(2300 * 2300, 'x'), "")),
              HasSubstr(too_many));
  std::string face = "f";
  for (int corner = 0; corner < 90'000; ++corner) face += " 1";
  std::string obj = kTriangleObj;
  for (int i = 0; i < 112; ++i) obj += face + "\n";
  EXPECT_THAT(Fault(Load("a.obj", obj)), HasSubstr(too_many));
}

TEST_F(MeshFile, FieldsThatDoNotSuitItAreRefused) {
  EXPECT_THAT(
      Fault(Load("a.obj", kTriangleObj, "")),
      AllOf(HasSubstr("world.meshes[0]"), HasSubstr("needs `up"), HasSubstr("Y looks right")));
  EXPECT_THAT(Fault(Load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "")),
              HasSubstr("Z looks right"));
  EXPECT_THAT(Fault(Load("a.obj", kTriangleObj, "up: Z white_height: 2")),
              HasSubstr("only for a height"));
  EXPECT_THAT(Fault(Load("h.pgm", "P2 2 2 9 0 0 0 0", "up: Y")), HasSubstr("rises along Z"));
  EXPECT_THAT(Fault(Load("a.obj", kTriangleObj, R"(up: Z } bodies { name: "m" sphere_radius: 1)")),
              HasSubstr("duplicate name 'm'"));
}

TEST_F(MeshFile, CheckCountsItsTriangles) {
  ASSERT_TRUE(Load("a.obj", kTriangleObj + std::string("f 3 2 1\nv 0 0 1\nf 1 2 4\n")).ok());
  EXPECT_THAT(CheckFile(folder.path() / "s.txtpb")->summary, HasSubstr("1 mesh of 2 triangles"));
  EXPECT_THAT(CheckFile(folder.path() / "a.obj")->summary,
              HasSubstr("2 triangles (and 1 repeated or with no area), within x 0 to 2"));
}

}  // namespace
}  // namespace foothold::scenarios
