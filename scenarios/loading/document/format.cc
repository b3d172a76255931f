#include "scenarios/loading/document/format.h"

#include <string>

#include "scenarios/loading/text/files.h"

namespace foothold::scenarios {

std::optional<Format> FormatOf(const std::filesystem::path& file) {
  const std::string extension = LowerCaseExtension(file);
  if (extension == ".txtpb" || extension == ".textproto" || extension == ".pbtxt") {
    return Format::kText;
  }
  if (extension == ".json") return Format::kJson;
  if (extension == ".binpb") return Format::kBinary;
  return std::nullopt;
}

}  // namespace foothold::scenarios
