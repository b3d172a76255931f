#include "foothold/core/archive.h"

#include <bit>
#include <cmath>

#include "runtime/core/substitute.h"

namespace foothold {

static_assert(std::endian::native == std::endian::little, "saved numbers are little-endian");

// No run comes near this, and below it squares cannot overflow.
constexpr double kLargestMeasure = 1e30;

void Archive::Fail(std::string_view complaint) {
  if (!ok()) return;
  if (!restoring_) FailInvariant(std::string(complaint).c_str(), __FILE_NAME__, __LINE__);
  status_ = Error{"state.damaged", Path(), std::string(complaint)};
}

std::string Archive::Path() const {
  std::string path;
  for (const auto& [name, index] : path_) {
    path +=
        name.empty() ? Substitute("[{}]", index) : (path.empty() ? "" : ".") + std::string(name);
  }
  return path;
}

Status Archive::Finish() {
  Require(unread_.empty(), "bytes follow the end of the saved state");
  return status_;
}

void Archive::TransferBytes(void* data, size_t size) {
  if (!restoring_) {
    written_.append(static_cast<const char*>(data), size);
  } else if (Require(size <= unread_.size(), "the saved state is cut short")) {
    unread_.remove_prefix(unread_.copy(static_cast<char*>(data), size));
  }
}

void Archive::TransferInteger(void* data, size_t size, bool is_signed) {
  uint64_t bits = 0;
  std::memcpy(&bits, data, size);
  TransferBytes(&bits, size);
  const size_t unused = 64 - 8 * size;
  const int64_t number = static_cast<int64_t>(bits << unused) >> unused;
  const uint64_t magnitude = is_signed && number < 0 ? -static_cast<uint64_t>(number) : bits;
  const bool fits = !bounded_ || magnitude < kLargestCount;
  if (restoring_ && Require(fits, "a number is out of range")) std::memcpy(data, &bits, size);
  if (listing_ != nullptr) Note(is_signed ? std::to_string(number) : std::to_string(bits));
}

size_t Archive::TransferSize(size_t size) {
  uint64_t stored = size;
  TransferBytes(&stored, sizeof stored);
  if (listing_ != nullptr) Note(Substitute("{} long", size));
  if (restoring_ && !Require(stored <= unread_.size(), "the saved state is cut short")) return size;
  return stored;
}

void Archive::Transfer(bool& value) {
  uint8_t byte = value ? 1 : 0;
  TransferBytes(&byte, 1);
  if (Require(byte <= 1, "a flag is neither true nor false")) value = byte == 1;
  if (listing_ != nullptr) Note(value ? "true" : "false");
}

void Archive::Transfer(double& value) {
  double stored = value;
  TransferBytes(&stored, sizeof stored);
  const bool fits = !restoring_ || std::abs(stored) < kLargestMeasure || std::isinf(stored);
  if (Require(!std::isnan(stored), "a number is NaN") && Require(fits, "a number is out of range"))
    value = stored;
  if (listing_ != nullptr) Note(NumberText(value));
}

void Archive::Transfer(std::string& text) {
  text.resize(TransferSize(text.size()));
  TransferBytes(text.data(), text.size());
  if (listing_ != nullptr) listing_->back() = {Path(), text, written_.size()};
}

}  // namespace foothold
