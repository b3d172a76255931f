#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "foothold/core/check.h"

namespace foothold {

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "foothold-XXXXXX";
  FOOTHOLD_CHECK(mkdtemp(pattern.data()) != nullptr, "a scratch folder can be made");
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::Write(const std::filesystem::path& name,
                                           std::string_view content) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

std::string Contents(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  EXPECT_TRUE(stream.is_open()) << file;
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::filesystem::path PublicMaps() {
  const char* folder = std::getenv("FOOTHOLD_MAPS");
  return std::filesystem::absolute(folder != nullptr ? folder : "../shared/maps");
}

}  // namespace foothold
