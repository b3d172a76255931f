#include "runtime/core/archive.h"

#include <bit>
#include <cmath>

namespace foothold {

static_assert(std::endian::native == std::endian::little, "saved numbers are little-endian");

bool Archive::Require(bool condition, std::string_view complaint) {
  if (condition || !ok()) return ok();
  FOOTHOLD_CHECK(restoring_, "only sound state is saved");
  std::string where;
  for (const std::string_view name : path_) where.append(where.empty() ? "" : ".").append(name);
  status_ = Error{"state.damaged", where, std::string(complaint)};
  return false;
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

size_t Archive::TransferSize(size_t size) {
  uint64_t stored = size;
  TransferBytes(&stored, sizeof stored);
  if (restoring_ && !Require(stored <= unread_.size(), "the saved state is cut short")) return size;
  return stored;
}

void Archive::Transfer(bool& value) {
  uint8_t byte = value ? 1 : 0;
  TransferBytes(&byte, 1);
  if (Require(byte <= 1, "a flag is neither true nor false")) value = byte == 1;
}

void Archive::Transfer(double& value) {
  double stored = value;
  TransferBytes(&stored, sizeof stored);
  if (Require(!std::isnan(stored), "a number is NaN")) value = stored;
}

void Archive::Transfer(std::string& text) {
  text.resize(TransferSize(text.size()));
  TransferBytes(text.data(), text.size());
}

}  // namespace foothold
