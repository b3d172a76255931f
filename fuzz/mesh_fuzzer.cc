// A level's file is refused with a reason, or gives a mesh that can be asked for its spans. Every
// input is read as each format.
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "foothold/geometry/shape_world.h"
#include "fuzz/map_formats.h"
#include "scenarios/meshes/mesh_file.h"

namespace foothold::scenarios {
namespace {

void CheckMesh(const std::string& file) {
  const Result<TriangleSoup> soup = ReadTriangles(file);
  if (!Accepted(soup)) return;
  for (const TriangleMesh::Triangle& triangle : soup->triangles) {
    for (const uint32_t corner : triangle)
      FOOTHOLD_CHECK(corner < soup->vertices.size(), "a triangle's corners exist");
  }
  FOOTHOLD_CHECK(!UpAxisAdvice(*soup).empty(), "there is advice on any triangles");
  const auto mesh = ToMesh(*soup, /*y_up=*/true, /*scale=*/1, file);
  if (!Accepted(mesh)) return;

  // A scenario refuses a level that reaches much farther.
  constexpr double kFarthest = 1e6;
  const Aabb& bounds = (*mesh)->bounds();
  if (Length(bounds.min) > kFarthest || Length(bounds.max) > kFarthest) return;
  ShapeWorld world;
  world.AddBody(MeshShape{*mesh});
  const Vec2 corner = (*mesh)->vertices().front().xy();
  std::vector<SolidSpan> spans;
  world.SpansOver({corner - Vec2{1, 1}, corner + Vec2{1, 1}}, spans);
  for (const SolidSpan& span : spans) {
    FOOTHOLD_CHECK(bounds.min.z - 1e-3 <= span.bottom && span.bottom <= span.top &&
                       span.top <= bounds.max.z + 1e-3,
                   "a span lies within its mesh");
  }
}

}  // namespace

// Assimp's STL reader drops the meshes that it has made when it throws on a damaged file. No caller
// can reach them. The name is LeakSanitizer's.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() {
  return "leak:Assimp::STLImporter::LoadASCIIFile";
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutateText);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const std::string file : {"/input.obj", "/input.stl", "/input.gltf"}) {
    const FileBundle bundle = {"/", {{file, std::string(TextOf(data, size))}}};
    const BundleScope scope = BundleScope::Sealed(bundle);
    CheckMesh(file);
  }
  return 0;
}

}  // namespace foothold::scenarios
