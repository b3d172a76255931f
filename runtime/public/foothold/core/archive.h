// Saves, restores and hashes state, exactly.
//
// A type lists its state once, and that one function serves all three purposes:
//
//   void Persist(Archive& archive) { archive.Field("tick", tick_).Field("path", path_); }
//
// Restoring goes into a fresh object that was built from the same definitions as the saved one. If
// it fails, discard that object. What can be derived (an index, a cache) is rebuilt, not saved.
#ifndef FOOTHOLD_CORE_ARCHIVE_H_
#define FOOTHOLD_CORE_ARCHIVE_H_

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "foothold/core/hash.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold {

// Gives the hasher for a named subsystem.
using HasherFor = std::function<Hasher&(std::string_view subsystem)>;

class Archive {
 public:
  static constexpr int64_t kLargestCount = int64_t{1} << 46;

  // One saved value, for people: {"roster.agents[3].body.feet.x", "1.5"}. Numbers are exact.
  struct Entry {
    std::string path;
    std::string value;
    size_t end = 0;  // Of its bytes, which follow those of the entry before.
  };

  // For saving.
  Archive() = default;
  // For saving, and listing each value too. `listing` must outlive the archive.
  explicit Archive(std::vector<Entry>* listing) : listing_(listing) {}
  // For restoring. `bytes` must outlive the archive.
  explicit Archive(std::string_view bytes) : restoring_(true), unread_(bytes) {}
  // For hashing, which allocates nothing. `hasher` must outlive the archive.
  explicit Archive(Hasher& hasher) : hasher_(&hasher) {}
  // For hashing each subsystem apart. Fields belong to `first` until Subsystem() names another.
  Archive(const HasherFor& hasher_for, std::string_view first)
      : hasher_for_(&hasher_for), hasher_(&hasher_for(first)) {}

  bool restoring() const { return restoring_; }
  bool hashing() const { return hasher_ != nullptr; }
  // False once restoring has failed. Later fields are then left as they were.
  bool ok() const { return status_.ok(); }

  // Takes numbers, enums, strings, Vec2, Vec3, types with Persist(Archive&), and vectors, arrays,
  // maps and optionals of these. `name` must outlive the archive.
  //
  // A 64-bit integer is taken for a count or a tick, and a restore refuses one whose magnitude is
  // kLargestCount or more. Sums of such numbers over all agents therefore cannot overflow.
  template <typename T>
  [[gnu::always_inline]] Archive& Field(std::string_view name, T& value) {
    if (hashing()) {
      Hash(value);
    } else {
      TransferField(name, value);
    }
    return *this;
  }

  // The same for a value that is saved but left out of the hash: a statistic that affects no
  // agent, or bulky state that a hashed digest stands for.
  template <typename T>
  Archive& Unhashed(std::string_view name, T& value) {
    return hashing() ? *this : Field(name, value);
  }

  // The same for a value whose integers may use all 64 bits, such as a hash or an id.
  template <typename T>
  Archive& Unbounded(std::string_view name, T& value) {
    const bool was_bounded = std::exchange(bounded_, false);
    Field(name, value);
    bounded_ = was_bounded;
    return *this;
  }

  // For a list whose length the definitions fix: restores its items in place.
  template <typename List>
  Archive& Each(std::string_view name, List& items) {
    if (hashing()) {
      for (auto& item : items) Hash(item);
      return *this;
    }
    uint64_t size = items.size();
    Field(name, size);
    if (!Require(size == items.size(), "a saved list has the wrong length")) return *this;
    path_.push_back({name});
    TransferItems(items);
    path_.pop_back();
    return *this;
  }

  // The same for only the items at `indices`, which must be in range.
  template <typename List>
  Archive& Some(std::string_view name, List& items, std::span<const uint32_t> indices) {
    if (hashing()) {
      for (const uint32_t index : indices) Hash(items[index]);
      return *this;
    }
    path_.push_back({name});
    for (const uint32_t index : indices) {
      path_.push_back({"", index});
      Transfer(items[index]);
      path_.pop_back();
    }
    path_.pop_back();
    return *this;
  }

  // Says which subsystem the following fields belong to. Only hashing by subsystem cares.
  Archive& Subsystem(std::string_view name) {
    if (hasher_for_ != nullptr) hasher_ = &(*hasher_for_)(name);
    return *this;
  }

  // Fails a restore unless `condition` holds, and returns ok(). While saving or hashing, a false
  // condition is a broken invariant.
  bool Require(bool condition, std::string_view complaint) {
    if (!condition) Fail(complaint);
    return ok();
  }

  // What has been saved.
  const std::string& bytes() const { return written_; }
  // The outcome of a restore, which must have used every byte.
  Status Finish();

 private:
  // A field, or with an empty name an item of a list.
  struct Step {
    std::string_view name;
    size_t index = 0;
  };

  template <typename T>
  void Hash(T& value) {
    if constexpr (requires { value.Persist(*this); }) {
      value.Persist(*this);
    } else if constexpr (requires { value.has_value(); }) {
      hasher_->Add(value.has_value());
      if (value) Hash(*value);
    } else if constexpr (requires { value.second; }) {
      auto key = value.first;
      Hash(key);
      Hash(value.second);
    } else if constexpr (requires { value.begin(); }) {
      hasher_->Add(value.size());
      for (auto& item : value) Hash(item);
    } else {
      hasher_->Add(value);
    }
  }

  // A run hashes on every tick. Keeping this apart leaves Field() small enough to inline.
  template <typename T>
  [[gnu::noinline]] void TransferField(std::string_view name, T& value) {
    path_.push_back({name});
    Transfer(value);
    path_.pop_back();
  }

  void Fail(std::string_view complaint);
  std::string Path() const;
  void Note(std::string value) { listing_->push_back({Path(), std::move(value), written_.size()}); }
  void TransferBytes(void* data, size_t size);
  void TransferInteger(void* data, size_t size, bool is_signed);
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
      TransferInteger(&value, sizeof value, std::is_signed_v<T>);
    } else {
      value.Persist(*this);
    }
  }

  template <typename List>
  void TransferItems(List& items) {
    path_.emplace_back();
    for (auto& item : items) {
      Transfer(item);
      ++path_.back().index;
    }
    path_.pop_back();
  }

  template <typename T>
  void Transfer(std::vector<T>& items) {
    items.resize(TransferSize(items.size()));
    TransferItems(items);
  }

  template <typename T, size_t kSize>
  void Transfer(std::array<T, kSize>& items) {
    TransferItems(items);
  }

  template <typename Key, typename T>
  void Transfer(std::map<Key, T>& items) {
    std::vector<Key> keys;
    keys.reserve(items.size());
    for (const auto& [key, item] : items) keys.push_back(key);
    Field("keys", keys);
    if (restoring_) items.clear();
    path_.emplace_back();
    for (const Key& key : keys) {
      Transfer(items[key]);
      ++path_.back().index;
    }
    path_.pop_back();
  }

  template <typename T>
  void Transfer(std::optional<T>& value) {
    bool present = value.has_value();
    Transfer(present);
    if (!present) return value.reset();
    Transfer(value ? *value : value.emplace(T{}));
  }

  const HasherFor* hasher_for_ = nullptr;
  Hasher* hasher_ = nullptr;
  bool restoring_ = false;
  bool bounded_ = true;
  std::string written_;
  std::string_view unread_;
  std::vector<Step> path_;
  std::vector<Entry>* listing_ = nullptr;
  Status status_;
};

// Adds the state that `value` lists in its Persist() to `hasher`.
template <typename T>
void HashState(Hasher& hasher, const T& value) {
  // Hashing changes nothing, but shares its function with restoring.
  Archive(hasher).Field("", const_cast<T&>(value));  // NOLINT(*-const-cast)
}

}  // namespace foothold

#endif  // FOOTHOLD_CORE_ARCHIVE_H_
