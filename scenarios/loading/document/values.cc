#include "scenarios/loading/document/values.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <google/protobuf/reflection.h>

#include <cstdint>
#include <format>
#include <limits>
#include <optional>
#include <vector>

#include "runtime/core/spelling.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

using google::protobuf::Reflection;

Error Mismatch(std::string_view wanted, std::string_view text, std::string_view hint = "") {
  return {.message = std::format("must be {}, not {}{}", wanted, Quoted(text), hint)};
}

std::vector<std::string> EnumNames(const Field& field) {
  std::vector<std::string> names(field.enum_type()->value_count());
  for (size_t i = 0; i < names.size(); ++i) {
    names[i] = field.enum_type()->value(static_cast<int>(i))->name();
  }
  return names;
}

template <typename Integer>
Result<Integer> ToInteger(std::string_view text) {
  using Limits = std::numeric_limits<Integer>;
  const std::optional<absl::int128> value = ParseInteger(text);
  if (!value) return Mismatch("a whole number", text);
  if (*value < Limits::min()) return Mismatch(std::format("at least {}", Limits::min()), text);
  if (*value > Limits::max()) return Mismatch(std::format("at most {}", Limits::max()), text);
  return static_cast<Integer>(*value);
}

template <typename Real>
Result<Real> ToReal(std::string_view text) {
  if (const std::optional<double> value = ParseNumber(text)) return static_cast<Real>(*value);
  return Mismatch("a number", text);
}

Result<bool> ToBool(std::string_view text) {
  bool value = false;
  if (absl::SimpleAtob(text, &value)) return value;
  return Mismatch("true or false", text);
}

Result<int32_t> ToEnum(const Field& field, std::string_view text) {
  const std::optional<absl::int128> number = ParseInteger(text);
  for (int i = 0; i < field.enum_type()->value_count(); ++i) {
    const auto& value = *field.enum_type()->value(i);
    if (absl::EqualsIgnoreCase(value.name(), text) || (number && *number == value.number())) {
      return value.number();
    }
  }
  return Mismatch(DescribeType(field), text, DidYouMean(text, EnumNames(field)));
}

Result<std::string> ToString(std::string_view text) {
  if (IsUtf8(text)) return std::string(text);
  return Mismatch("text in UTF-8", text);
}

// The place for one value.
struct Slot {
  Message& message;
  const Field& field;
  int index;

  template <typename T>
  Status Store(const Result<T>& value,
               void (Reflection::*set)(Message*, const Field*, T) const) const {
    FOOTHOLD_RETURN_IF_ERROR(value);
    const Reflection& reflection = *message.GetReflection();
    if (!field.is_repeated()) {
      (reflection.*set)(&message, &field, *value);
    } else if (index == kAppend) {
      reflection.GetMutableRepeatedFieldRef<T>(&message, &field).Add(*value);
    } else {
      reflection.GetMutableRepeatedFieldRef<T>(&message, &field).Set(index, *value);
    }
    return {};
  }
};

}  // namespace

Status StoreValue(Message& message, const Field& field, std::string_view text, int index) {
  const Slot slot{message, field, index};
  const std::string_view word = absl::StripAsciiWhitespace(text);
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
      return slot.Store(ToInteger<int32_t>(word), &Reflection::SetInt32);
    case Field::CPPTYPE_INT64:
      return slot.Store(ToInteger<int64_t>(word), &Reflection::SetInt64);
    case Field::CPPTYPE_UINT32:
      return slot.Store(ToInteger<uint32_t>(word), &Reflection::SetUInt32);
    case Field::CPPTYPE_UINT64:
      return slot.Store(ToInteger<uint64_t>(word), &Reflection::SetUInt64);
    case Field::CPPTYPE_DOUBLE:
      return slot.Store(ToReal<double>(word), &Reflection::SetDouble);
    case Field::CPPTYPE_FLOAT:
      return slot.Store(ToReal<float>(word), &Reflection::SetFloat);
    case Field::CPPTYPE_BOOL:
      return slot.Store(ToBool(word), &Reflection::SetBool);
    case Field::CPPTYPE_ENUM:
      return slot.Store(ToEnum(field, word), &Reflection::SetEnumValue);
    case Field::CPPTYPE_STRING:
      return slot.Store<std::string>(ToString(text), &Reflection::SetString);
    case Field::CPPTYPE_MESSAGE:
      break;
  }
  return Mismatch(DescribeType(field), text);
}

std::string DescribeType(const Field& field) {
  switch (field.cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
    case Field::CPPTYPE_FLOAT:
      return "a number";
    case Field::CPPTYPE_BOOL:
      return "true or false";
    case Field::CPPTYPE_ENUM:
      return "one of " + absl::StrJoin(EnumNames(field), ", ");
    case Field::CPPTYPE_STRING:
      return "text in quotes";
    case Field::CPPTYPE_MESSAGE:
      return "a group of fields in braces";
    default:
      return "a whole number";
  }
}

bool IsGiven(const Message& message, const Field& field) {
  const Reflection& reflection = *message.GetReflection();
  return field.is_repeated() ? reflection.FieldSize(message, &field) > 0
                             : reflection.HasField(message, &field);
}

std::string KeyOf(const Message& entry) {
  return entry.GetReflection()->GetString(entry, entry.GetDescriptor()->map_key());
}

}  // namespace foothold::scenarios
