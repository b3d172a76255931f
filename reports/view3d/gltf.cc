#include "reports/view3d/gltf.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "reports/format/json.h"
#include "reports/format/text.h"

namespace foothold::reports {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are little-endian");

template <typename T>
void AppendBytes(const T& value, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

// The geometry's triangles, and a three-sided rod for each of its lines.
Geometry WithRods(Geometry geometry) {
  constexpr double kRodRadius = 0.02;
  for (size_t i = 0; i + 1 < geometry.lines.size(); i += 2) {
    const Vec3 from = geometry.vertices[geometry.lines[i]];
    const Vec3 to = geometry.vertices[geometry.lines[i + 1]];
    if (from == to) continue;
    const Vec3 along = Normalized(to - from);
    const Vec3 u =
        Normalized(Cross(along, std::abs(along.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
    const Vec3 v = Cross(along, u);
    const std::array ring = {u, u * -0.5 + v * 0.866, u * -0.5 - v * 0.866, u};
    for (size_t side = 0; side + 1 < ring.size(); ++side) {
      const Vec3 a = ring[side] * kRodRadius;
      const Vec3 b = ring[side + 1] * kRodRadius;
      geometry.AddQuad({from + a, from + b, to + b, to + a});
    }
  }
  return geometry;
}

class GltfBuilder {
 public:
  explicit GltfBuilder(const Model& model) {
    std::map<std::pair<int, Model::Layer>, Json> groups;
    for (const Model::Item& item : model.items) {
      const Geometry solid = WithRods(item.geometry);
      if (solid.triangles.empty()) continue;
      groups[{item.profile, item.layer}].push_back(
          Add("nodes", {{"name", Printable(item.name)},
                        {"mesh", AddMesh(item, solid)},
                        {"extras", {{"text", Printable(item.text)}}}}));
    }
    Json scene = {{"name", "Foothold"}};
    for (const auto& [group, children] : groups) {
      std::string name(Model::kLayerNames.at(static_cast<size_t>(group.second)));
      if (group.first != Model::kEveryProfile)
        name += " of " + Printable(model.profiles.at(group.first));
      scene["nodes"].push_back(Add("nodes", {{"name", name}, {"children", children}}));
    }
    root_["scene"] = Add("scenes", scene);
    root_["asset"] = {{"version", "2.0"}, {"generator", kGltfGenerator}};
    if (!buffer_.empty()) Add("buffers", {{"byteLength", buffer_.size()}});
  }

  Json& root() { return root_; }
  const std::string& buffer() const { return buffer_; }

 private:
  // Returns the entry's index in that list.
  size_t Add(const char* list, Json entry) {
    root_[list].push_back(std::move(entry));
    return root_[list].size() - 1;
  }

  // For the buffer from `start` on.
  size_t AddAccessor(size_t start, int target, Json accessor) {
    accessor["bufferView"] = Add("bufferViews", {{"buffer", 0},
                                                 {"byteOffset", start},
                                                 {"byteLength", buffer_.size() - start},
                                                 {"target", target}});
    return Add("accessors", std::move(accessor));
  }

  size_t AddPositions(const std::vector<Vec3>& vertices) {
    constexpr int kArrayBuffer = 34962;
    constexpr int kFloat = 5126;
    const size_t start = buffer_.size();
    std::array least = {INFINITY, INFINITY, INFINITY};
    std::array most = {-INFINITY, -INFINITY, -INFINITY};
    for (const auto& [x, y, z] : vertices) {
      const std::array y_up = {static_cast<float>(x), static_cast<float>(z),
                               static_cast<float>(-y)};
      AppendBytes(y_up, buffer_);
      for (size_t axis = 0; axis < y_up.size(); ++axis) {
        least[axis] = std::min(least[axis], y_up[axis]);
        most[axis] = std::max(most[axis], y_up[axis]);
      }
    }
    return AddAccessor(start, kArrayBuffer,
                       {{"type", "VEC3"},
                        {"componentType", kFloat},
                        {"count", vertices.size()},
                        {"min", least},
                        {"max", most}});
  }

  size_t AddIndices(const std::vector<uint32_t>& indices) {
    constexpr int kElementArrayBuffer = 34963;
    constexpr int kUnsignedInt = 5125;
    const size_t start = buffer_.size();
    for (const uint32_t index : indices) AppendBytes(index, buffer_);
    return AddAccessor(
        start, kElementArrayBuffer,
        {{"type", "SCALAR"}, {"componentType", kUnsignedInt}, {"count", indices.size()}});
  }

  size_t MaterialOf(uint32_t colour) {
    if (const auto known = materials_.find(colour); known != materials_.end()) return known->second;
    const auto linear = [&](int shift) {
      const double share = (colour >> shift & 0xff) / 255.0;
      const double value =
          share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
      return std::round(value * 1e4) / 1e4;
    };
    return materials_[colour] =
               Add("materials", {{"doubleSided", true},
                                 {"pbrMetallicRoughness",
                                  {{"baseColorFactor", {linear(16), linear(8), linear(0), 1}},
                                   {"metallicFactor", 0}}}});
  }

  size_t AddMesh(const Model::Item& item, const Geometry& solid) {
    const Json primitive = {{"attributes", {{"POSITION", AddPositions(solid.vertices)}}},
                            {"indices", AddIndices(solid.triangles)},
                            {"material", MaterialOf(item.colour)}};
    return Add("meshes",
               {{"name", Printable(item.name)}, {"primitives", Json::array({primitive})}});
  }

  Json root_;
  std::string buffer_;
  std::map<uint32_t, size_t> materials_;  // By colour.
};

}  // namespace

std::string GltfText(const Model& model) {
  GltfBuilder builder(model);
  if (!builder.buffer().empty()) {
    builder.root()["buffers"][0]["uri"] =
        "data:application/octet-stream;base64," + absl::Base64Escape(builder.buffer());
  }
  return builder.root().dump() + '\n';
}

std::string GltfBinary(const Model& model) {
  GltfBuilder builder(model);
  std::string json = builder.root().dump();
  json.append((4 - json.size() % 4) % 4, ' ');
  std::string chunks;
  const auto add_chunk = [&](std::string_view type, const std::string& data) {
    AppendBytes(static_cast<uint32_t>(data.size()), chunks);
    chunks.append(type).append(data);
  };
  add_chunk("JSON", json);
  if (!builder.buffer().empty()) add_chunk({"BIN\0", 4}, builder.buffer());
  std::string file = "glTF";
  AppendBytes(uint32_t{2}, file);
  AppendBytes(static_cast<uint32_t>(file.size() + 4 + chunks.size()), file);
  return file + chunks;
}

}  // namespace foothold::reports
