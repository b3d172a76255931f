// A type lists its fields once, and the same function reads and writes. Internal to the codec.
//
//   void Describe(Fields& fields, WarpWindow& window) {
//     fields.Required("start", window.start).Optional("target", Numbered(window.limb, kLast));
//   }
//
// A field's value is one of these:
//   bool, std::string
//   float                        a number in the range of float32. -0 becomes 0
//   double, Vec3                 exact and finite. A Vec3 is [x, y, z] with +Y up
//   uint64_t                     a string of decimal digits
//   any other integer            an integer literal
//   std::vector<T>               a list
//   std::optional<T>             null, or a T
//   a type with a Describe()     an object. Argument-dependent lookup must find the function
//   Named(), Numbered()          an enum
//   a callable of (Fields&)      whatever the callable reads and writes, such as a nested object
#ifndef FOOTHOLD_RUNTIME_CLIMBING_CODEC_FIELDS_H_
#define FOOTHOLD_RUNTIME_CLIMBING_CODEC_FIELDS_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/climbing/answer.h"
#include "foothold/climbing/codec/documents.h"
#include "foothold/climbing/profile.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "runtime/climbing/codec/json_text.h"
#include "runtime/climbing/field_lists.h"

namespace foothold::climbing {

// One value of a document that is being read or written. After a failure, reading continues, leaves
// unreadable fields unchanged, and reports the first failure.
class Fields {
 public:
  using Visitor = std::function<void(Fields&)>;

  struct ReadOptions {
    // Runs if all types are right. An integer that overflows its field is clamped before this runs,
    // and is refused afterwards unless this has found an error.
    std::function<Status()> validate;
    std::vector<Error>* warnings = nullptr;
    size_t deepest = kDeepestNesting;
  };

  static Status Read(std::string_view json, const Visitor& describe, const ReadOptions& options);
  static std::string Write(const Visitor& describe);

  bool reading() const;
  bool ok() const;
  // `field` is a path from this value, and may be empty. Only the first failure counts.
  void Fail(std::string_view field, std::string message, Category category = Category::kParseError);

  // The members of an object. A `key` must outlive the visit. Writing always writes them.
  template <typename T>
  Fields& Required(std::string_view key, T&& value) {
    return Member(key, true, value);
  }
  template <typename T>
  Fields& Optional(std::string_view key, T&& value) {
    return Member(key, false, value);
  }
  template <typename T>
  Fields& RequiredIf(bool required, std::string_view key, T&& value) {
    return Member(key, required, value);
  }
  // Writes no key, rather than null, if `value` is empty.
  template <typename T>
  Fields& Omittable(std::string_view key, std::optional<T>& value) {
    if (!reading() && !value) return *this;
    return Optional(key, [&](Fields& field) { field.Value(value ? *value : value.emplace()); });
  }
  bool IsNull() const;
  // Checks or writes schemaId and schemaVersion. Returns the version.
  int Envelope(DocumentKind kind);
  void Envelope(const Action& /*action*/) { Envelope(DocumentKind::kAction); }
  void Envelope(const Profile& /*profile*/) { Envelope(DocumentKind::kProfile); }
  // Keeps the object's unrecognized keys. Call it after listing all known fields.
  void KeepUnknown(UnknownKeys& unknown);

  // This value itself.
  void Value(bool& value);
  void Value(std::string& text);
  void Value(float& number);
  void Value(double& number);
  void Value(uint64_t& number);
  void Value(Vec3& v);
  // With float32 components. Unlike a float field, it keeps the sign of a zero.
  void RoundedValue(Vec3& v);
  // A string that is one of `names`. `index` is its position in the list.
  void Name(size_t& index, const std::vector<std::string>& names);

  template <typename Enum, bool kByName>
  void Value(EnumField<Enum, kByName> field) {
    auto number = static_cast<size_t>(field.value);
    if constexpr (kByName) {
      std::vector<std::string> names;
      for (size_t i = 0; i <= static_cast<size_t>(field.last); ++i)
        names.emplace_back(NameOf(static_cast<Enum>(i)));
      Name(number, names);
    } else {
      Number(number, static_cast<int64_t>(field.last));
    }
    field.value = static_cast<Enum>(number);
  }

  template <typename T>
  void Value(std::vector<T>& items) {
    List(items, [](Fields& field, T& item) { field.Value(item); });
  }

  template <typename T>
  void Value(std::optional<T>& value) {
    if (reading() ? IsNull() : !value) return value.reset();
    Value(value ? *value : value.emplace());
  }

  template <typename T>
  void Value(T& value) {
    if constexpr (std::integral<T>) {
      auto wide = static_cast<int64_t>(value);
      Integer(wide, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
      value = static_cast<T>(wide);
    } else if constexpr (std::invocable<T&, Fields&>) {
      value(*this);
    } else {
      Describe(*this, value);
    }
  }

  // Calls `describe(field, item)` for each item of a list.
  template <typename T, typename Describer>
  void List(std::vector<T>& items, Describer describe) {
    if (reading()) items.clear();
    Items(items.size(), [&](Fields& field, size_t i) {
      describe(field, reading() ? items.emplace_back() : items[i]);
    });
  }

 private:
  struct Visit;

  Fields(Visit& visit, Json& json, const Fields* parent, std::string key);

  template <typename T>
  Fields& Member(std::string_view key, bool required, T& value) {
    VisitMember(key, required, [&value](Fields& field) { field.Value(value); });
    return *this;
  }

  void VisitMember(std::string_view key, bool required, const Visitor& describe);
  void Items(size_t count, const std::function<void(Fields&, size_t)>& describe);
  // An integer from 0 to `last`, or else a parse error.
  void Number(size_t& number, int64_t last);
  void Integer(int64_t& number, int64_t least, int64_t most);
  void Triple(Vec3& v, void (Fields::*part)(double&));
  void Float32(double& number);
  // Fails unless `holds`, which it returns.
  bool Expect(bool holds, std::string_view what);
  void ReportMisspellings();
  std::string PathTo(std::string_view field) const;

  Visit& visit_;
  Json& json_;
  const Fields* parent_;
  std::string key_;
  std::vector<std::string_view> known_keys_;
  std::string_view missing_key_;  // Set if this missing key is the first failure.
};

inline auto Rounded(Vec3& v) {
  return [&v](Fields& field) { field.RoundedValue(v); };
}
inline auto Rounded(std::vector<Vec3>& list) {
  return [&list](Fields& field) { field.List(list, std::mem_fn(&Fields::RoundedValue)); };
}

// Writing goes through the same functions as reading, so it works on a copy.
template <typename T>
std::string WriteDocument(T value) {
  return Fields::Write([&](Fields& fields) { fields.Value(value); });
}

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_CODEC_FIELDS_H_
