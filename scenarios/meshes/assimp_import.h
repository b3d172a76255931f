// The one place that calls Assimp.
#ifndef FOOTHOLD_SCENARIOS_MESHES_ASSIMP_IMPORT_H_
#define FOOTHOLD_SCENARIOS_MESHES_ASSIMP_IMPORT_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "foothold/core/result.h"
#include "scenarios/meshes/mesh_file.h"

namespace foothold::scenarios {

inline Error InvalidMesh(std::string where, std::string cause) {
  return {"mesh.invalid", std::move(where), std::move(cause)};
}

// `bytes` stand for `file`, and are in the format of `extension`, which has no dot. The files that
// they name are read with ReadBytes(). A face that Assimp has to drop is an error.
Result<TriangleSoup> ImportTriangles(std::string_view bytes, std::string_view extension,
                                     const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MESHES_ASSIMP_IMPORT_H_
