#include "scenarios/loading/text/files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "runtime/core/spelling.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

namespace fs = std::filesystem;

thread_local const BundleScope* innermost_scope = nullptr;

Error Unreadable(const fs::path& file, std::string cause) {
  return {"file.unreadable", file.string(), std::move(cause)};
}

// Only files of the same kind are worth suggesting.
std::vector<std::string> NeighboursOf(const fs::path& file) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(file.has_parent_path() ? file.parent_path() : ".", error), end;
       !error && entry != end; entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (name != file.filename() && LowerCaseExtension(name) == LowerCaseExtension(file)) {
      names.push_back(name.string());
    }
  }
  std::ranges::sort(names);
  return names;
}

Status CheckFileExists(const fs::path& file) {
  if (file.native().find('\0') != std::string::npos) {
    return Error{"file.unreadable", "", "a file's name cannot hold a zero byte"};
  }
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::not_found) {
    return Error{"file.missing", file.string(),
                 "no such file" + DidYouMean(file.filename().string(), NeighboursOf(file))};
  }
  if (error) return Unreadable(file, absl::AsciiStrToLower(error.message()));
  if (fs::is_directory(status)) return Unreadable(file, "is a folder, not a file");
  if (!fs::is_regular_file(status)) return Unreadable(file, "is not a regular file");
  return CheckFileLimit(file.string(), fs::file_size(file, error));
}

Result<std::string> ReadFromDisk(const fs::path& file) {
  FOOTHOLD_RETURN_IF_ERROR(CheckFileExists(file));
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  const std::streamsize size = stream.tellg();
  if (size < 0) return Unreadable(file, "cannot be opened for reading");
  std::string bytes(size, '\0');
  if (!stream.seekg(0).read(bytes.data(), size))
    return Unreadable(file, "could not be read to its end");
  return bytes;
}

Result<std::string> ReadFromBundleOrDisk(const fs::path& file) {
  if (innermost_scope == nullptr) return ReadFromDisk(file);
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string* bytes, innermost_scope->Find(file));
  return *bytes;
}

Status CheckInBundleOrOnDisk(const fs::path& file) {
  if (innermost_scope == nullptr) return CheckFileExists(file);
  FOOTHOLD_RETURN_IF_ERROR(innermost_scope->Find(file));
  return {};
}

// Empty if `bytes` are not valid in `encoding`, which must be a form of UTF-16.
std::optional<std::string> ToUtf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  FOOTHOLD_CHECK(reinterpret_cast<intptr_t>(converter) != -1, "iconv can convert UTF-16");
  std::string text(bytes.size() / 2 * 3, '\0');
  char* input = bytes.data();
  char* output = text.data();
  size_t unread = bytes.size();
  size_t unused = text.size();
  iconv(converter, &input, &unread, &output, &unused);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  text.resize(text.size() - unused);
  return text;
}

}  // namespace

const std::string* FileBundle::Find(const fs::path& file) const {
  const fs::path name = working_folder / file;
  if (const auto held = files.find(name); held != files.end()) return &held->second;
  const fs::path normal = name.lexically_normal();
  for (const auto& [other, bytes] : files) {
    if (fs::path(other).lexically_normal() == normal) return &bytes;
  }
  return nullptr;
}

BundleScope BundleScope::Gathering(FileBundle& bundle) { return Gathering(bundle, ReadFromDisk); }

BundleScope BundleScope::Gathering(FileBundle& bundle, Reader read) {
  return {bundle, &bundle, std::move(read)};
}

BundleScope::BundleScope(const FileBundle& bundle, FileBundle* growing, Reader read)
    : bundle_(bundle),
      growing_(growing),
      read_(std::move(read)),
      outer_(std::exchange(innermost_scope, this)) {}

BundleScope::~BundleScope() { innermost_scope = outer_; }

const FileBundle* BundleScope::current() {
  return innermost_scope != nullptr ? &innermost_scope->bundle_ : nullptr;
}

Result<const std::string*> BundleScope::Find(const fs::path& file) const {
  if (growing_ == nullptr) {
    if (const std::string* bytes = bundle_.Find(file)) return bytes;
    return Error{"file.missing", file.string(), "was not recorded"};
  }
  const std::string key = (bundle_.working_folder / file).string();
  if (const auto held = bundle_.files.find(key); held != bundle_.files.end()) return &held->second;
  Result<std::string> bytes = read_(file);
  if (bytes.ok()) return &growing_->files.emplace(key, *std::move(bytes)).first->second;
  // A recording's files exist only in the bundle, perhaps under another spelling of the path. The
  // disk is tried first, because with a symlink "link/../x" need not be "x".
  if (const std::string* held = bundle_.Find(file)) return held;
  return bytes.error();
}

std::string LowerCaseExtension(const fs::path& file) {
  return absl::AsciiStrToLower(file.extension().string());
}

Status CheckNamedFile(std::string where, const fs::path& file) {
  const Status exists = CheckInBundleOrOnDisk(file);
  if (exists.ok()) return {};
  return Error{exists.error().code, std::move(where), exists.error().ToString()};
}

Result<std::string> ReadBytes(const fs::path& file) {
  Result<std::string> bytes = ReadFromBundleOrDisk(file);
  if (bytes.ok() && bytes->empty()) return Unreadable(file, "is empty");
  return bytes;
}

Result<std::string> DecodeText(std::string_view bytes, std::string_view file_name) {
  std::optional<std::string> text(bytes);
  if (bytes.starts_with("\xFF\xFE")) text = ToUtf8(*std::move(text), "UTF-16LE");
  if (bytes.starts_with("\xFE\xFF")) text = ToUtf8(*std::move(text), "UTF-16BE");
  if (!text || text->find('\0') != std::string::npos) {
    return Error{"file.encoding", std::string(file_name),
                 "is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8"};
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &*text);
  return *std::move(text);
}

Result<std::string> ReadText(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(file));
  return DecodeText(bytes, file.string());
}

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
