// Saving and restoring state, exactly.
//
// A type lists its state once, and the same function serves both directions:
//
//   void Persist(Archive& archive) { archive.Field("tick", tick_).Field("path", path_); }
//
// Restoring goes into a fresh object that was built from the same definitions as the saved one. If
// it fails, discard that object. What can be derived (an index, a cache) is rebuilt, not saved.
#ifndef FOOTHOLD_RUNTIME_CORE_ARCHIVE_H_
#define FOOTHOLD_RUNTIME_CORE_ARCHIVE_H_

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runtime/core/result.h"
#include "runtime/core/vec.h"

namespace foothold {

class Archive {
 public:
  // For saving.
  Archive() = default;
  // For restoring. `bytes` must outlive the archive.
  explicit Archive(std::string_view bytes) : restoring_(true), unread_(bytes) {}

  bool restoring() const { return restoring_; }
  // False once restoring has failed. Later fields are then left as they were.
  bool ok() const { return status_.ok(); }

  // Takes numbers, enums, strings, Vec2, Vec3, types with Persist(Archive&), and vectors, arrays
  // and optionals of these. `name` must outlive the archive.
  template <typename T>
  Archive& Field(std::string_view name, T& value) {
    path_.push_back(name);
    Transfer(value);
    path_.pop_back();
    return *this;
  }

  // For a list whose length the definitions fix: restores its items in place.
  template <typename List>
  Archive& Each(std::string_view name, List& items) {
    uint64_t size = items.size();
    Field(name, size);
    if (!Require(size == items.size(), "a list has another length")) return *this;
    for (auto& item : items) Field(name, item);
    return *this;
  }

  // Fails a restore unless `condition` holds. Returns ok().
  bool Require(bool condition, std::string_view complaint);

  // What has been saved.
  const std::string& bytes() const { return written_; }
  // The outcome of a restore, which must have used every byte.
  Status Finish();

 private:
  void TransferBytes(void* data, size_t size);
  // Saves `size`, or restores one that the remaining bytes could fill.
  size_t TransferSize(size_t size);

  void Transfer(bool& value);
  void Transfer(double& value);
  void Transfer(std::string& text);
  void Transfer(Vec2& v) { Field("x", v.x).Field("y", v.y); }
  void Transfer(Vec3& v) { Field("x", v.x).Field("y", v.y).Field("z", v.z); }

  template <typename T>
  void Transfer(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      TransferBytes(&value, sizeof value);
    } else {
      value.Persist(*this);
    }
  }

  template <typename T>
  void Transfer(std::vector<T>& items) {
    items.resize(TransferSize(items.size()));
    for (T& item : items) Transfer(item);
  }

  template <typename T, size_t kSize>
  void Transfer(std::array<T, kSize>& items) {
    for (T& item : items) Transfer(item);
  }

  template <typename T>
  void Transfer(std::optional<T>& value) {
    bool present = value.has_value();
    Transfer(present);
    if (!present) return value.reset();
    Transfer(value ? *value : value.emplace(T{}));
  }

  bool restoring_ = false;
  std::string written_;
  std::string_view unread_;
  std::vector<std::string_view> path_;
  Status status_;
};

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_CORE_ARCHIVE_H_
