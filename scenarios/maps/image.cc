#include "scenarios/maps/image.h"

#include "scenarios/loading/text/files.h"

namespace foothold::scenarios {

Result<Image> ReadImage(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(file));
  if (bytes.starts_with("BM")) return DecodeBmp(bytes, file.string());
  return bytes.starts_with("\x89PNG") ? DecodePng(bytes, file.string())
                                      : DecodePgm(bytes, file.string());
}

}  // namespace foothold::scenarios
