// Reads the triangles of a level: OBJ, glTF, GLB or STL, or a PNG or PGM height field.
#ifndef FOOTHOLD_SCENARIOS_MESHES_MESH_FILE_H_
#define FOOTHOLD_SCENARIOS_MESHES_MESH_FILE_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/triangle_mesh.h"

namespace foothold::scenarios {

enum class MeshFormat { kObj, kGltf, kStl, kHeightField };

// By the extension, in any letter case.
std::optional<MeshFormat> MeshFormatOf(const std::filesystem::path& file);

// In the file's own axes and units, with every instance in its place.
struct TriangleSoup {
  std::vector<Vec3> vertices;
  std::vector<TriangleMesh::Triangle> triangles;
};

// For any format but a height field. Points, lines, materials and textures are left out.
Result<TriangleSoup> ReadTriangles(const std::filesystem::path& file);

// Such as "Y looks right: 81% of its area faces along Y, and 9% along Z".
std::string UpAxisAdvice(const TriangleSoup& soup);

// Errors name `file`.
Result<std::shared_ptr<const TriangleMesh>> ToMesh(TriangleSoup soup, bool y_up, double scale,
                                                   const std::filesystem::path& file);

// In metres: `spacing` is between pixels, and black is at height 0.
Result<std::shared_ptr<const TriangleMesh>> ReadHeightField(const std::filesystem::path& file,
                                                            double spacing, double white_height);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MESHES_MESH_FILE_H_
