// Writes a model as glTF 2.0, which Blender and most engines import.
#ifndef FOOTHOLD_REPORTS_VIEW3D_GLTF_H_
#define FOOTHOLD_REPORTS_VIEW3D_GLTF_H_

#include <string>
#include <string_view>

#include "reports/view3d/model.h"

namespace foothold::reports {

// The `asset.generator` of these files.
inline constexpr std::string_view kGltfGenerator = "foothold inspect";

// Each gives one self-contained file: as JSON, or in the binary form (GLB). +Y is up, as glTF
// requires. There is a node for each layer of each profile, with a child for each item, whose text
// is in its `extras`. Lines become thin rods, since a renderer draws no loose edges. Lifetimes and
// motion are left out.
std::string GltfText(const Model& model);
std::string GltfBinary(const Model& model);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_VIEW3D_GLTF_H_
