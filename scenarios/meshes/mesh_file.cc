#include "scenarios/meshes/mesh_file.h"

#include <absl/strings/ascii.h>

#include <cmath>
#include <cstdint>
#include <format>
#include <string_view>
#include <utility>

#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/maps/image.h"
#include "scenarios/meshes/assimp_import.h"
#include "scenarios/meshes/gltf_nodes.h"
#include "scenarios/meshes/obj_text.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

Result<TriangleSoup> ReadObj(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string text, ReadText(file));
  FOOTHOLD_ASSIGN_OR_RETURN(const PlainObj obj, ToPlainObj(text, file.string()));
  FOOTHOLD_ASSIGN_OR_RETURN(TriangleSoup soup, ImportTriangles(obj.text, "obj", file));
  for (Vec3& vertex : soup.vertices) vertex += obj.origin;
  return soup;
}

// Requires four bytes at that place.
size_t LittleEndianAt(std::string_view bytes, size_t place) {
  size_t number = 0;
  for (size_t at = place + 4; at-- > place;) number = number << 8 | static_cast<uint8_t>(bytes[at]);
  return number;
}

// A binary file may begin with "solid" too, and may have bytes after its triangles.
Result<TriangleSoup> ReadStl(const std::filesystem::path& file) {
  constexpr size_t kCountAt = 80;
  constexpr size_t kHeaderBytes = 84;
  constexpr size_t kTriangleBytes = 50;
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(file));
  if (const Result<std::string> text = DecodeText(bytes, file.string()); text.ok()) {
    const std::string lower = absl::AsciiStrToLower(absl::StripLeadingAsciiWhitespace(*text));
    if (!lower.starts_with("solid"))
      return InvalidMesh(file.string(), "does not begin with 'solid'");
    return ImportTriangles(lower, "stl", file);
  }
  if (bytes.size() < kHeaderBytes) return InvalidMesh(file.string(), "is cut short in its header");
  const size_t count = LittleEndianAt(bytes, kCountAt);
  const size_t held = (bytes.size() - kHeaderBytes) / kTriangleBytes;
  if (held != count) {
    return InvalidMesh(file.string(),
                       std::format("holds {}, but its header says {}",
                                   Counted(static_cast<int64_t>(held), "triangle", "triangles"),
                                   Grouped(static_cast<int64_t>(count))));
  }
  return ImportTriangles(std::string_view(bytes).substr(0, kHeaderBytes + count * kTriangleBytes),
                         "stl", file);
}

Result<TriangleSoup> ReadGltf(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::string bytes, ReadBytes(file));
  const bool binary = bytes.starts_with("glTF");
  if (!binary) {
    FOOTHOLD_ASSIGN_OR_RETURN(bytes, DecodeText(bytes, file.string()));
  }
  // Assimp would leave out the instances, and cannot unpack the other two.
  for (const std::string_view extension :
       {"EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression", "EXT_meshopt_compression"}) {
    if (bytes.find(std::format("\"{}\"", extension)) == std::string::npos) continue;
    return Error{"mesh.unsupported", file.string(),
                 std::format("uses the extension {}; export it again without that", extension)};
  }
  // A binary file's first chunk is its JSON.
  constexpr size_t kChunkLengthAt = 12;
  constexpr size_t kChunkAt = 20;
  std::string_view json = bytes;
  if (binary && bytes.size() > kChunkAt)
    json = json.substr(kChunkAt, LittleEndianAt(bytes, kChunkLengthAt));
  FOOTHOLD_RETURN_IF_ERROR(CheckGltfNodes(json, file.string()));
  return ImportTriangles(bytes, binary ? "glb" : "gltf", file);
}

Result<std::shared_ptr<const TriangleMesh>> InFile(Result<std::shared_ptr<const TriangleMesh>> mesh,
                                                   const std::filesystem::path& file) {
  if (mesh.ok()) return mesh;
  return InvalidMesh(file.string(), mesh.error().message);
}

}  // namespace

std::optional<MeshFormat> MeshFormatOf(const std::filesystem::path& file) {
  const std::string extension = LowerCaseExtension(file);
  if (extension == ".obj") return MeshFormat::kObj;
  if (extension == ".gltf" || extension == ".glb") return MeshFormat::kGltf;
  if (extension == ".stl") return MeshFormat::kStl;
  if (extension == ".png" || extension == ".pgm") return MeshFormat::kHeightField;
  return std::nullopt;
}

Result<TriangleSoup> ReadTriangles(const std::filesystem::path& file) {
  const std::optional<MeshFormat> format = MeshFormatOf(file);
  FOOTHOLD_CHECK(format && format != MeshFormat::kHeightField, "the file is one of triangles");
  if (format == MeshFormat::kObj) return ReadObj(file);
  return format == MeshFormat::kStl ? ReadStl(file) : ReadGltf(file);
}

// Most of a level's area is floors, whereas its walls face every way.
std::string UpAxisAdvice(const TriangleSoup& soup) {
  constexpr double kCosineOfFloor = 0.7;
  double all = 0;
  double along_y = 0;
  double along_z = 0;
  for (const auto& [a, b, c] : soup.triangles) {
    const Vec3 normal =
        Cross(soup.vertices[b] - soup.vertices[a], soup.vertices[c] - soup.vertices[a]);
    const double area = Length(normal);
    if (!std::isfinite(area)) continue;
    all += area;
    if (std::abs(normal.y) > kCosineOfFloor * area) along_y += area;
    if (std::abs(normal.z) > kCosineOfFloor * area) along_z += area;
  }
  const auto percent = [&](double area) { return all > 0 ? 100 * area / all : 0; };
  return std::format("{} looks right: {:.0f}% of its area faces along Y, and {:.0f}% along Z",
                     along_y > along_z ? 'Y' : 'Z', percent(along_y), percent(along_z));
}

Result<std::shared_ptr<const TriangleMesh>> ToMesh(TriangleSoup soup, bool y_up, double scale,
                                                   const std::filesystem::path& file) {
  for (Vec3& vertex : soup.vertices)
    vertex = (y_up ? Vec3{vertex.x, -vertex.z, vertex.y} : vertex) * scale;
  return InFile(TriangleMesh::Create(soup.vertices, soup.triangles), file);
}

Result<std::shared_ptr<const TriangleMesh>> ReadHeightField(const std::filesystem::path& file,
                                                            double spacing, double white_height) {
  FOOTHOLD_ASSIGN_OR_RETURN(const Image image, ReadImage(file));
  FOOTHOLD_RETURN_IF_ERROR(
      CheckTriangleLimit(file.string(), 2.0 * (image.columns - 1) * (image.rows - 1)));
  HeightField field = {
      static_cast<size_t>(image.columns), static_cast<size_t>(image.rows), {spacing, spacing}};
  field.heights.reserve(image.pixels.size());
  for (size_t row = field.rows; row-- > 0;) {
    for (size_t column = 0; column < field.columns; ++column)
      field.heights.push_back(white_height * image.pixels[row * field.columns + column] /
                              image.white);
  }
  return InFile(TriangleMesh::Create(field), file);
}

}  // namespace foothold::scenarios
