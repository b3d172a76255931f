#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/meshes/mesh_file.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

using SharedMesh = std::shared_ptr<const TriangleMesh>;

// Fills in the defaults that depend on the file's format.
Status CompleteMesh(v1::Mesh& mesh, const std::string& path, const Document& document) {
  if (mesh.file().empty()) return document.Fail("missing_field", path, "needs a file");
  const std::optional<MeshFormat> format = MeshFormatOf(mesh.file());
  if (!format) {
    return Error{"file.unknown_format", document.places.Of(path + ".file"),
                 "expected .obj, .gltf, .glb or .stl, or a height field in .png or .pgm, not " +
                     Quoted(std::filesystem::path(mesh.file()).filename().string())};
  }
  if (format == MeshFormat::kHeightField) {
    if (mesh.up() == v1::Mesh::Y)
      return document.Fail("invalid_value", path + ".up", "a height field always rises along Z");
    mesh.set_up(v1::Mesh::Z);
    if (!mesh.has_white_height()) mesh.set_white_height(mesh.scale());
    return {};
  }
  if (mesh.has_white_height())
    return document.Fail("invalid_value", path + ".white_height", "is only for a height field");
  if (mesh.up() == v1::Mesh::AXIS_UNSPECIFIED && format == MeshFormat::kGltf)
    mesh.set_up(v1::Mesh::Y);
  return {};
}

Result<SharedMesh> ReadMesh(const v1::Mesh& mesh, const std::string& path,
                            const Document& document) {
  if (mesh.has_white_height())
    return ReadHeightField(mesh.file(), mesh.scale(), mesh.white_height());
  FOOTHOLD_ASSIGN_OR_RETURN(TriangleSoup soup, ReadTriangles(mesh.file()));
  if (mesh.up() == v1::Mesh::AXIS_UNSPECIFIED) {
    return document.Fail("missing_field", path,
                         "needs `up: Y` or `up: Z`, since the file does not say which way is up. " +
                             UpAxisAdvice(soup));
  }
  return ToMesh(std::move(soup), mesh.up() == v1::Mesh::Y, mesh.scale(), mesh.file());
}

// A map holds heights in millimetres, and in 32 bits.
Status CheckReach(const v1::Mesh& spec, const TriangleMesh& mesh, const std::string& path,
                  const Document& document) {
  constexpr double kHighest = 1e5;
  const auto& [low, high] = mesh.bounds();
  const double across = std::max({-low.x, -low.y, high.x, high.y});
  const double height = std::max(-low.z - spec.position().z(), high.z + spec.position().z());
  if (across <= kFarthestCoordinate && height <= kHighest) return {};
  const bool too_high = height > kHighest;
  return Error{
      "limit.exceeded", document.places.Of(path),
      std::format("reaches {:.6g} m {}, past the limit of {} m; check its `up` and `scale`",
                  too_high ? height : across, too_high ? "from z = 0" : "from its origin",
                  Decimal(too_high ? kHighest : kFarthestCoordinate))};
}

}  // namespace

Status LoadMeshes(Scenario& scenario, const Document& document) {
  std::map<std::tuple<std::string, int, double, double>, SharedMesh> read;
  double triangles = 0;
  for (int i = 0; i < scenario.spec.world().meshes_size(); ++i) {
    v1::Mesh& spec = *scenario.spec.mutable_world()->mutable_meshes(i);
    const std::string path = ItemPath("world.meshes", i);
    FOOTHOLD_RETURN_IF_ERROR(CompleteMesh(spec, path, document));
    SharedMesh& mesh = read[{spec.file(), spec.up(), spec.scale(), spec.white_height()}];
    if (!mesh) {
      FOOTHOLD_ASSIGN_OR_RETURN(mesh, ReadMesh(spec, path, document));
    }
    FOOTHOLD_RETURN_IF_ERROR(CheckReach(spec, *mesh, path, document));
    triangles += static_cast<double>(mesh->triangles().size());
    FOOTHOLD_RETURN_IF_ERROR(CheckTriangleLimit(document.places.Of(path), triangles));
    scenario.meshes.push_back(mesh);
  }
  return {};
}

}  // namespace foothold::scenarios
