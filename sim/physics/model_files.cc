#include "sim/physics/model_files.h"

#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

namespace foothold::sim {
namespace {

// A model may name a file by an absolute path, or climb out of its folder with "..". MuJoCo reads
// such a file from the disk unless a folder above it is mounted, even if the model itself came from
// a registered provider. Mounting "/" has no effect, so each entry of "/" is mounted.
std::set<std::string> MountPoints(const FileSource& source) {
  std::set<std::string> points;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/", error), end; !error && entry != end;
       entry.increment(error)) {
    points.insert(entry->path().string());
  }
  for (const std::string& name : source.names) points.insert(name.substr(0, name.find('/', 1)));
  return points;
}

}  // namespace

ModelFiles::ModelFiles(FileSource source) : source_(std::move(source)) {
  mjp_defaultResourceProvider(&provider_);
  provider_.data = this;
  provider_.open = Open;
  provider_.read = [](mjResource* resource, const void** buffer) {
    const auto& bytes = *static_cast<const std::string*>(resource->data);
    *buffer = bytes.data();
    return static_cast<int>(bytes.size());
  };
  provider_.close = [](mjResource* resource) { resource->data = nullptr; };
  provider_.mount = provider_.unmount = [](mjResource*) { return 1; };
  mj_defaultVFS(&vfs_);
  for (const std::string& point : MountPoints(source_))
    mj_mountVFS(&vfs_, point.c_str(), &provider_);
}

int ModelFiles::Open(mjResource* resource) {
  ModelFiles& self = *static_cast<ModelFiles*>(resource->provider->data);
  auto held = self.contents_.find(resource->name);
  if (held == self.contents_.end()) {
    Result<std::string> bytes = self.source_.read(resource->name);
    if (!bytes.ok()) {
      if (bytes.error().code != "file.missing") self.refusal_ = bytes.error();
      return 0;
    }
    held = self.contents_.emplace(resource->name, *std::move(bytes)).first;
  }
  resource->data = &held->second;
  return 1;
}

}  // namespace foothold::sim
