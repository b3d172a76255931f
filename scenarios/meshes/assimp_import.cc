#include "scenarios/meshes/assimp_import.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <array>
#include <assimp/DefaultLogger.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/NullLogger.hpp>
#include <cstdint>
#include <deque>
#include <format>
#include <mutex>
#include <span>
#include <vector>

#include "scenarios/loading/text/files.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

// Assimp goes on after some damage, and tells only its log, which all threads share.
class DamageLog final : public Assimp::NullLogger {
 public:
  static void Begin() {
    static std::once_flag installed;
    std::call_once(installed, [] { Assimp::DefaultLogger::set(new DamageLog); });
    first().clear();
  }

  // The first report of damage on this thread since Begin(), or empty.
  static std::string& first() {
    thread_local std::string report;
    return report;
  }

  void OnWarn(const char* message) override {
    const bool damage =
        absl::StrContains(message, "dropped") ||
        (absl::StartsWith(message, "STL: ") && !absl::StrContains(message, "empty") &&
         !absl::StrContains(message, "normal"));
    if (damage && first().empty()) first() = message;
  }
  void OnError(const char* message) override { OnWarn(message); }
};

// "a%20b.bin" is "a b.bin".
std::string FromUri(std::string_view uri) {
  std::string name;
  for (size_t at = 0; at < uri.size(); ++at) {
    std::string byte;
    if (uri[at] == '%' && at + 2 < uri.size() &&
        absl::HexStringToBytes(uri.substr(at + 1, 2), &byte)) {
      name += byte;
      at += 2;
    } else {
      name += uri[at] == '\\' ? '/' : uri[at];
    }
  }
  return name;
}

// Gives Assimp the main file from memory, and the others from where the loader reads its files.
class MeshFiles final : public Assimp::IOSystem {
 public:
  MeshFiles(std::string main_name, std::string_view main_bytes, std::filesystem::path folder)
      : main_name_(std::move(main_name)), main_bytes_(main_bytes), folder_(std::move(folder)) {}

  bool Exists(const char* name) const override { return name == main_name_; }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    std::string_view bytes = main_bytes_;
    if (name != main_name_) {
      // After one failure, Assimp guesses at other names.
      if (!refusal_.ok()) return nullptr;
      Result<std::string> other = ReadBytes((folder_ / FromUri(name)));
      if (!other.ok()) {
        refusal_ = other.error();
        return nullptr;
      }
      bytes = others_.emplace_back(*std::move(other));
    }
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }

  const Status& refusal() const { return refusal_; }

 private:
  std::string main_name_;
  std::string_view main_bytes_;
  std::filesystem::path folder_;
  std::deque<std::string> others_;
  Status refusal_;
};

// A mesh of the scene, where a node puts it.
struct Instance {
  const aiMesh* mesh;
  aiMatrix4x4t<double> placement;
};

std::vector<Instance> InstancesOf(const aiScene& scene) {
  std::vector<Instance> instances;
  std::deque<std::pair<const aiNode*, aiMatrix4x4t<double>>> waiting = {{scene.mRootNode, {}}};
  for (; !waiting.empty(); waiting.pop_front()) {
    const auto& [node, parent] = waiting.front();
    const auto placement = parent * static_cast<aiMatrix4x4t<double>>(node->mTransformation);
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes))
      instances.push_back({scene.mMeshes[mesh], placement});
    for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
      waiting.emplace_back(child, placement);
  }
  return instances;
}

// Returns false if a face names a vertex that the mesh lacks.
bool AppendInstance(const Instance& instance, TriangleSoup& soup) {
  const aiMesh& mesh = *instance.mesh;
  const auto first = static_cast<uint32_t>(soup.vertices.size());
  for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
    const auto placed = instance.placement * aiVector3t<double>(vertex.x, vertex.y, vertex.z);
    soup.vertices.push_back({placed.x, placed.y, placed.z});
  }
  const bool mirrored = instance.placement.Determinant() < 0;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    const unsigned* at = face.mIndices;
    if (std::max({at[0], at[1], at[2]}) >= mesh.mNumVertices) return false;
    soup.triangles.push_back(
        {first + at[0], first + at[mirrored ? 2 : 1], first + at[mirrored ? 1 : 2]});
  }
  return true;
}

}  // namespace

Result<TriangleSoup> ImportTriangles(std::string_view bytes, std::string_view extension,
                                     const std::filesystem::path& file) {
  const std::string name = std::format("foothold_level.{}", extension);
  const auto damaged = [&](std::string_view cause) {
    cause = absl::StripAsciiWhitespace(cause);
    return InvalidMesh(
        file.string(),
        std::format("cannot be read as {}: {}", absl::AsciiStrToUpper(extension),
                    absl::StrReplaceAll(cause, {{name, file.filename().string()}, {"\n", " "}})));
  };
  DamageLog::Begin();
  Assimp::Importer importer;
  auto* files = new MeshFiles(name, bytes, file.parent_path());
  importer.SetIOHandler(files);  // Which then owns them.
  const aiScene* scene = importer.ReadFile(name, aiProcess_Triangulate);
  if (const Status& refusal = files->refusal(); !refusal.ok())
    return Error{refusal.error().code, file.string(), refusal.error().ToString()};
  if (!DamageLog::first().empty()) return damaged(DamageLog::first());
  if (scene == nullptr) return damaged(importer.GetErrorString());
  if (scene->mRootNode == nullptr) return InvalidMesh(file.string(), "has no scene");

  const std::vector<Instance> instances = InstancesOf(*scene);
  double faces = 0;
  double vertices = 0;
  for (const Instance& instance : instances) {
    faces += instance.mesh->mNumFaces;
    vertices += instance.mesh->mNumVertices;
  }
  FOOTHOLD_RETURN_IF_ERROR(CheckTriangleLimit(file.string(), std::max(faces, vertices / 3)));
  TriangleSoup soup;
  for (const Instance& instance : instances) {
    if (!AppendInstance(instance, soup)) return damaged("a face names a vertex that is not there");
  }
  if (soup.triangles.empty()) return InvalidMesh(file.string(), "has no faces");
  return soup;
}

}  // namespace foothold::scenarios
