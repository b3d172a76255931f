// Files for tests. Tests run in the project's root.
#ifndef FOOTHOLD_TESTS_SUPPORT_FILES_H_
#define FOOTHOLD_TESTS_SUPPORT_FILES_H_

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace foothold {

// A new folder, deleted with the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  // Creates the file, and its folders. Returns its path.
  std::filesystem::path Write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

std::string Contents(const std::filesystem::path& file);

// The public benchmark maps, which are not part of the project: $FOOTHOLD_MAPS, or ../shared/maps.
std::filesystem::path PublicMaps();

}  // namespace foothold

#define SKIP_WITHOUT_PUBLIC_MAPS()                        \
  if (!std::filesystem::exists(::foothold::PublicMaps())) \
  GTEST_SKIP() << "the public maps are not in " << ::foothold::PublicMaps()

#endif  // FOOTHOLD_TESTS_SUPPORT_FILES_H_
