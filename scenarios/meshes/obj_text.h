// Prepares an OBJ file for Assimp, which names no line in an error, passes over a damaged vertex,
// and holds coordinates as floats.
#ifndef FOOTHOLD_SCENARIOS_MESHES_OBJ_TEXT_H_
#define FOOTHOLD_SCENARIOS_MESHES_OBJ_TEXT_H_

#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold::scenarios {

struct PlainObj {
  std::string text;  // Only positions and faces, all of which are valid.
  Vec3 origin;       // Amid the vertices, which `text` measures from it.
};

// `text` is as DecodeText() gives it.
Result<PlainObj> ToPlainObj(std::string_view text, const std::string& file_name);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MESHES_OBJ_TEXT_H_
