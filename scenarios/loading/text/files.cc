#include "scenarios/loading/text/files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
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
  if (!stream.seekg(0).read(bytes.data(), size)) return Unreadable(file, "cannot be read whole");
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

void AppendUtf8(uint32_t code_point, std::string& text) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  const int trailing = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80 >> trailing) | (code_point >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | ((code_point >> (6 * i)) & 0x3F));
  }
}

std::optional<std::string> FromUtf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  const auto unit_at = [&](size_t at) -> uint32_t {
    const uint8_t first = bytes[at];
    const uint8_t second = bytes[at + 1];
    return big_endian ? first * 256 + second : second * 256 + first;
  };
  const auto is_high = [](uint32_t unit) { return (unit & 0xFC00) == 0xD800; };
  const auto is_low = [](uint32_t unit) { return (unit & 0xFC00) == 0xDC00; };

  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    uint32_t code_point = unit_at(at);
    if (is_high(code_point) && at + 2 < bytes.size() && is_low(unit_at(at + 2))) {
      at += 2;
      code_point = 0x10000 + ((code_point & 0x3FF) << 10) + (unit_at(at) & 0x3FF);
    } else if (is_high(code_point) || is_low(code_point)) {
      return std::nullopt;
    }
    AppendUtf8(code_point, text);
  }
  return text;
}

// Every format begins with an ASCII character, so a zero byte betrays UTF-16 that has no mark.
std::optional<std::string> ToUtf8(std::string_view bytes) {
  if (bytes.size() >= 2) {
    if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return FromUtf16(bytes, true);
    if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return FromUtf16(bytes, false);
  }
  return std::string(bytes);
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
  // A recording's files are on no disk, and it may hold this one under another spelling. Reading
  // comes first, since on a disk "link/../x" need not be "x".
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
  std::optional<std::string> text = ToUtf8(bytes);
  if (!text || text->find('\0') != std::string::npos) {
    return Error{"file.encoding", std::string(file_name), "is not text in UTF-8 or UTF-16"};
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

}  // namespace foothold::scenarios
