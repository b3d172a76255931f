#include "scenarios/loading/document/rules.h"

#include <google/protobuf/text_format.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <memory>
#include <optional>
#include <system_error>

#include "scenarios/loading/document/values.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

// One value that is not a message: a singular field, an item of a list, or a map's value.
struct Value {
  Message& message;
  const Field& field;
  int index;              // In a list.
  const Field& declared;  // The field that has the options: `field`, or for a map's value the map.
  const std::string& path;

  template <typename T>
  T Get(T (google::protobuf::Reflection::*get)(const Message&, const Field*) const) const {
    const auto& reflection = *message.GetReflection();
    return field.is_repeated() ? reflection.GetRepeatedFieldRef<T>(message, &field).Get(index)
                               : (reflection.*get)(message, &field);
  }
};

// Visits messages before their parts, and parts in a fixed order. Stops at the first error.
struct Walk {
  std::function<Status(Message&, const std::string& path)> on_message;
  std::function<Status(const Value&)> on_value;  // Every value except a file name.
  std::function<Status(const Value&)> on_file;

  Status Over(Message& message, const std::string& path = "") const {
    if (on_message) FOOTHOLD_RETURN_IF_ERROR(on_message(message, path));
    for (const Field* field : FieldsOf(message)) {
      if (field->cpp_type() != Field::CPPTYPE_MESSAGE && !HandlerFor(*field)) continue;
      // A field that cannot tell zero from absent is always visited.
      if (!IsGiven(message, *field) && (field->is_repeated() || field->has_presence())) continue;
      const std::string place = FieldPath(path, field->name());
      const Value value{message, *field, 0, *field, place};
      FOOTHOLD_RETURN_IF_ERROR(field->is_map()        ? OverMap(value)
                               : field->is_repeated() ? OverList(value)
                                                      : Visit(value));
    }
    return {};
  }

  const std::function<Status(const Value&)>& HandlerFor(const Field& field) const {
    return field.options().GetExtension(v1::is_file) ? on_file : on_value;
  }

  Status OverList(const Value& list) const {
    const int size = list.message.GetReflection()->FieldSize(list.message, &list.field);
    for (int i = 0; i < size; ++i) {
      FOOTHOLD_RETURN_IF_ERROR(
          Visit({list.message, list.field, i, list.declared, ItemPath(list.path, i)}));
    }
    return {};
  }

  Status OverMap(const Value& map) const {
    const auto& reflection = *map.message.GetReflection();
    std::map<std::string, Message*> entries;
    for (int i = 0; i < reflection.FieldSize(map.message, &map.field); ++i) {
      Message* entry = reflection.MutableRepeatedMessage(&map.message, &map.field, i);
      entries[KeyOf(*entry)] = entry;
    }
    for (const auto& [key, entry] : entries) {
      const Field& value = *entry->GetDescriptor()->map_value();
      FOOTHOLD_RETURN_IF_ERROR(Visit({*entry, value, 0, map.declared, EntryPath(map.path, key)}));
    }
    return {};
  }

  Status Visit(const Value& value) const {
    if (value.field.cpp_type() != Field::CPPTYPE_MESSAGE) {
      const auto& handler = HandlerFor(value.declared);
      return handler ? handler(value) : Status();
    }
    const auto& reflection = *value.message.GetReflection();
    return Over(value.field.is_repeated()
                    ? *reflection.MutableRepeatedMessage(&value.message, &value.field, value.index)
                    : *reflection.MutableMessage(&value.message, &value.field),
                value.path);
  }
};

std::optional<double> NumberIn(const Value& value) {
  using google::protobuf::Reflection;
  switch (value.field.cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return value.Get(&Reflection::GetDouble);
    case Field::CPPTYPE_FLOAT:
      return value.Get(&Reflection::GetFloat);
    case Field::CPPTYPE_INT32:
      return value.Get(&Reflection::GetInt32);
    case Field::CPPTYPE_UINT32:
      return value.Get(&Reflection::GetUInt32);
    case Field::CPPTYPE_INT64:
      return static_cast<double>(value.Get(&Reflection::GetInt64));
    case Field::CPPTYPE_UINT64:
      return static_cast<double>(value.Get(&Reflection::GetUInt64));
    case Field::CPPTYPE_ENUM:
      return value.Get(&Reflection::GetEnumValue);
    default:
      return std::nullopt;
  }
}

std::string FileNameIn(const Value& value) {
  return value.Get(&google::protobuf::Reflection::GetString);
}

Status CheckNumber(const Value& value, const Document& document) {
  const std::optional<double> number = NumberIn(value);
  if (!number) return {};
  const auto must_be = [&](const std::string& wanted) {
    return document.Fail(
        "invalid_value", value.path,
        std::format("must be {}, not {}", wanted, std::isnan(*number) ? "NaN" : Decimal(*number)));
  };
  if (!std::isfinite(*number)) return must_be("a finite number");
  if (const auto* type = value.field.enum_type();
      type != nullptr && type->FindValueByNumber(static_cast<int>(*number)) == nullptr) {
    return must_be(DescribeType(value.field));
  }
  const auto [low, high] = RangeOf(value.declared);
  if (*number >= low && *number <= high) return {};
  const std::string& unit = value.declared.options().GetExtension(v1::limit);
  if (*number > high && !unit.empty())
    return LimitExceeded(document.places.Of(value.path), static_cast<int64_t>(high), unit);
  return must_be(std::isinf(high) ? "at least " + Decimal(low)
                                  : std::format("from {} to {}", Decimal(low), Decimal(high)));
}

const Field* ConflictingField(const Message& message, const Field& field) {
  if (!field.options().HasExtension(v1::choice)) return nullptr;
  for (const Field* other : FieldsOf(message)) {
    if (AreExclusive(field, *other) && IsGiven(message, *other)) return other;
  }
  return nullptr;
}

// The inverse of `folder / name`, where that is how the name was made.
std::string RelativeTo(const std::filesystem::path& folder, const std::string& name) {
  const std::string prefix = (folder / "").string();
  if (name.starts_with(prefix))
    return name.substr(prefix.empty() ? 0 : name.find_first_not_of('/', prefix.size()));
  if (std::filesystem::path(name).is_absolute()) return name;
  std::error_code error;
  const std::filesystem::path file = std::filesystem::absolute(name, error);
  // Resolve only the folder. If the file is a symlink, its image or patches are beside the link.
  const std::filesystem::path way = std::filesystem::relative(file.parent_path(), folder, error);
  return (error ? file : (way / file.filename()).lexically_normal()).string();
}

}  // namespace

Status CheckFields(const Document& document) {
  const auto check_conflicts = [&](const Message& message, const std::string& path) -> Status {
    for (const Field* field : FieldsOf(message)) {
      const Field* other = ConflictingField(message, *field);
      if (other != nullptr && IsGiven(message, *field)) {
        return document.Conflict(path, *field, *other);
      }
    }
    return {};
  };
  const auto check_number = [&](const Value& value) { return CheckNumber(value, document); };
  return Walk{check_conflicts, check_number}.Over(document.root);
}

void FillDefaults(Message& root) {
  const auto fill = [&](Message& message, const std::string& /*path*/) -> Status {
    for (const Field* field : FieldsOf(message)) {
      const std::string_view fallback = field->options().GetExtension(v1::default_);
      if (fallback.empty() || IsGiven(message, *field)) continue;
      if (ConflictingField(message, *field) != nullptr) continue;
      FOOTHOLD_RETURN_IF_ERROR(StoreValue(message, *field, fallback));
    }
    return {};
  };
  const Status filled = Walk{.on_message = fill}.Over(root);
  FOOTHOLD_CHECK(filled.ok(), "a default suits its field");
}

void RenameFiles(Message& root, const std::function<std::string(const std::string&)>& rename) {
  const auto apply = [&](const Value& value) -> Status {
    const std::string name = FileNameIn(value);
    if (name.empty()) return {};
    // Not through StoreValue(): a folder's name need not be UTF-8.
    const auto& reflection = *value.message.GetReflection();
    if (value.field.is_repeated()) {
      reflection.SetRepeatedString(&value.message, &value.field, value.index, rename(name));
    } else {
      reflection.SetString(&value.message, &value.field, rename(name));
    }
    return {};
  };
  static_cast<void>(Walk{.on_file = apply}.Over(root));
}

Status CheckFilesExist(const Document& document) {
  const auto check = [&](const Value& value) -> Status {
    const std::string name = FileNameIn(value);
    return name.empty() ? Status() : CheckNamedFile(document.places.Of(value.path), name);
  };
  return Walk{.on_file = check}.Over(document.root);
}

std::string ToCanonicalText(const Message& root, const std::filesystem::path& folder) {
  const std::unique_ptr<Message> copy(root.New());
  copy->CopyFrom(root);
  RenameFiles(*copy, [&](const std::string& name) { return RelativeTo(folder, name); });

  google::protobuf::TextFormat::Printer printer;
  printer.SetUseUtf8StringEscaping(true);
  std::string text;
  FOOTHOLD_CHECK(printer.PrintToString(*copy, &text), "a message can be printed");
  return text;
}

}  // namespace foothold::scenarios
