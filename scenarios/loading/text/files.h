// The one place where input files are opened, and where bytes become text.
#ifndef FOOTHOLD_SCENARIOS_LOADING_TEXT_FILES_H_
#define FOOTHOLD_SCENARIOS_LOADING_TEXT_FILES_H_

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::scenarios {

// Input files held in memory, so that a scenario can be loaded again without them.
struct FileBundle {
  std::filesystem::path working_folder;      // The base of relative names.
  std::map<std::string, std::string> files;  // By absolute name. The names are never opened.

  // Null if the bundle lacks the file. Without an exact match, names are compared in normal form,
  // so "a/../b" finds "b".
  const std::string* Find(const std::filesystem::path& file) const;
};

// While a BundleScope exists, the functions below read from its bundle on that thread.
class BundleScope {
 public:
  using Reader = std::function<Result<std::string>(const std::filesystem::path&)>;

  // A file that is not in the bundle is read from the disk, or by `read`, and added to the bundle.
  static BundleScope Gathering(FileBundle& bundle);
  static BundleScope Gathering(FileBundle& bundle, Reader read);
  // A file that is not in the bundle is missing.
  static BundleScope Sealed(const FileBundle& bundle) { return {bundle, nullptr, nullptr}; }

  BundleScope(const BundleScope&) = delete;
  BundleScope& operator=(const BundleScope&) = delete;
  ~BundleScope();

  // The bundle of this thread's innermost scope, or null.
  static const FileBundle* current();
  Result<const std::string*> Find(const std::filesystem::path& file) const;

 private:
  BundleScope(const FileBundle& bundle, FileBundle* growing, Reader read);

  const FileBundle& bundle_;
  FileBundle* growing_;
  Reader read_;
  const BundleScope* outer_;
};

// ".map" for "Arena.MAP".
std::string LowerCaseExtension(const std::filesystem::path& file);

// Checks that a file named at `where` exists, and is a regular file within the size limit.
Status CheckNamedFile(std::string where, const std::filesystem::path& file);

// Refuses an empty file, which is what a failed export leaves.
Result<std::string> ReadBytes(const std::filesystem::path& file);

// Gives UTF-8 without a byte-order mark, with lines that end in '\n'. The input is UTF-16 if it
// begins with that encoding's byte-order mark, and otherwise UTF-8. Invalid UTF-8 passes through,
// since it does no harm in a comment. A zero byte is an error.
Result<std::string> DecodeText(std::string_view bytes, std::string_view file_name);

Result<std::string> ReadText(const std::filesystem::path& file);

// The three encodings of a Protobuf document.
enum class Format { kText, kJson, kBinary };

// By the extension, in any letter case: .txtpb, .textproto and .pbtxt; .json; .binpb.
std::optional<Format> FormatOf(const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_TEXT_FILES_H_
