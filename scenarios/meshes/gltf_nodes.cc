#include "scenarios/meshes/gltf_nodes.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <utility>

#include "scenarios/meshes/assimp_import.h"

namespace foothold::scenarios {

Status CheckGltfNodes(std::string_view json, const std::string& file_name) {
  // Exporters round a rotation to a few digits.
  constexpr double kUnitTolerance = 0.02;
  const auto document = nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false);
  const auto nodes = document.find("nodes");
  if (nodes == document.end() || !nodes->is_array()) return {};
  for (size_t index = 0; index < nodes->size(); ++index) {
    const nlohmann::json& node = (*nodes)[index];
    for (const auto& [key, count] :
         {std::pair("translation", 3U), {"rotation", 4U}, {"scale", 3U}, {"matrix", 16U}}) {
      const auto numbers = node.find(key);
      if (numbers == node.end() || numbers->is_null()) continue;
      const auto fail = [&](std::string_view cause) {
        return InvalidMesh(file_name, std::format("nodes[{}].{} {}", index, key, cause));
      };
      if (!numbers->is_array() || numbers->size() != count ||
          !std::ranges::all_of(*numbers, &nlohmann::json::is_number))
        return fail(std::format("must be a list of {} numbers", count));
      double squares = 0;
      for (const double number : *numbers) squares += number * number;
      if (std::string_view(key) == "rotation" && std::abs(squares - 1) > kUnitTolerance)
        return fail("must be a quaternion of length 1");
    }
  }
  return {};
}

}  // namespace foothold::scenarios
