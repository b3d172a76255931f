// Checks what Assimp reads of a glTF file without checking it.
#ifndef FOOTHOLD_SCENARIOS_MESHES_GLTF_NODES_H_
#define FOOTHOLD_SCENARIOS_MESHES_GLTF_NODES_H_

#include <string>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::scenarios {

// Refuses a node whose transform is malformed, which Assimp would ignore or apply as a shear.
// `json` is the file's JSON part. Other faults in it are left for Assimp to report.
Status CheckGltfNodes(std::string_view json, const std::string& file_name);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MESHES_GLTF_NODES_H_
