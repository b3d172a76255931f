#include "scenarios/loading/document/override.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <format>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/loading/document/decode.h"
#include "scenarios/loading/document/message_writer.h"
#include "scenarios/loading/document/values.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

// One part of a path: "crowds[0]".
struct PathPart {
  std::string_view name;
  std::optional<std::string_view> subscript;
  std::string_view rest;  // The rest of the path, from this part on, as it was written.
};

struct Assignment {
  std::vector<PathPart> parts;
  std::string_view value;
};

// A field, or one item of a list.
struct Target {
  Message* message = nullptr;
  const Field* field = nullptr;
  std::optional<int> index;  // May be the list's size, to append.
  std::string path;
};

bool IsQuoted(std::string_view text) {
  return text.size() >= 2 && (text.front() == '"' || text.front() == '\'') &&
         text.back() == text.front();
}

std::string_view Unquoted(std::string_view text) {
  return IsQuoted(text) ? text.substr(1, text.size() - 2) : text;
}

std::string_view Inside(std::string_view text, char opener, char closer) {
  text = absl::StripAsciiWhitespace(text);
  const bool enclosed = text.starts_with(opener) && text.ends_with(closer);
  return enclosed ? absl::StripAsciiWhitespace(text.substr(1, text.size() - 2)) : text;
}

std::optional<Assignment> Split(std::string_view text) {
  Assignment assignment;
  do {
    const std::string_view rest = text;
    const size_t end = text.find_first_of(".[=");
    if (end == std::string_view::npos || assignment.parts.size() == kMostNesting) return {};
    PathPart& part = assignment.parts.emplace_back(absl::StripAsciiWhitespace(text.substr(0, end)));
    part.rest = rest;
    text.remove_prefix(end);
    if (absl::ConsumePrefix(&text, "[")) {
      const size_t close = text.find(']', text.starts_with('"') ? text.find('"', 1) : 0);
      if (close == std::string_view::npos) return {};
      part.subscript = Unquoted(text.substr(0, close));
      text = absl::StripLeadingAsciiWhitespace(text.substr(close + 1));
    }
  } while (absl::ConsumePrefix(&text, "."));
  for (PathPart& part : assignment.parts) part.rest.remove_suffix(text.size());
  if (!absl::ConsumePrefix(&text, "=")) return {};
  assignment.value = absl::StripAsciiWhitespace(text);
  return assignment;
}

void ClearExcludedFields(Message& message, const Field& field) {
  for (const Field* other : FieldsOf(message)) {
    if (AreExclusive(field, *other)) message.GetReflection()->ClearField(&message, other);
  }
}

int SizeOf(const Target& list) {
  return list.message->GetReflection()->FieldSize(*list.message, list.field);
}

// Creates the message if it is not there.
Message& MessageAt(const Target& target) {
  const auto& reflection = *target.message->GetReflection();
  if (!target.index) return *reflection.MutableMessage(target.message, target.field);
  if (*target.index == SizeOf(target)) return *reflection.AddMessage(target.message, target.field);
  return *reflection.MutableRepeatedMessage(target.message, target.field, *target.index);
}

Result<Target> FindEntry(Target map, std::string_view key, const Document& document) {
  map.index = 0;
  while (*map.index < SizeOf(map) && KeyOf(MessageAt(map)) != key) ++*map.index;
  Message& entry = MessageAt(map);
  const Status stored = StoreValue(entry, *entry.GetDescriptor()->map_key(), key);
  if (!stored.ok()) return document.Fail("invalid_value", "", "a key " + stored.error().message);
  return Target{&entry, entry.GetDescriptor()->map_value(), {}, EntryPath(map.path, key)};
}

Result<Target> FindItem(Target list, std::string_view subscript, const Document& document) {
  const int size = SizeOf(list);
  const std::optional<absl::int128> index = ParseInteger(subscript);
  if (!index || *index < 0 || *index > size) {
    return document.Fail(
        "invalid_value", "",
        std::format("'{}' has {}, so there is no item {}; [{}] adds one", list.path,
                    Counted(size, "item", "items"), Quoted(subscript), size));
  }
  list.index = static_cast<int>(*index);
  FOOTHOLD_RETURN_IF_ERROR(document.CheckItemCount(*list.field, *list.index + 1, list.path));
  list.path = ItemPath(list.path, *list.index);
  return list;
}

Result<Target> Follow(const PathPart& part, Message& message, const std::string& path,
                      const Document& document) {
  FOOTHOLD_ASSIGN_OR_RETURN(const Field* field,
                            MessageWriter(document, message, path).Select(part.name, 0));
  ClearExcludedFields(message, *field);
  const Target target{&message, field, {}, FieldPath(path, field->name())};
  if (!part.subscript) return target;
  if (field->is_map()) return FindEntry(target, *part.subscript, document);
  if (field->is_repeated()) return FindItem(target, *part.subscript, document);
  return document.Fail("invalid_value", "", std::format("'{}' is not a list", target.path));
}

Result<Target> FindTarget(const std::vector<PathPart>& parts, const Document& document) {
  FOOTHOLD_ASSIGN_OR_RETURN(Target target, Follow(parts[0], document.root, "", document));
  for (size_t i = 1; i < parts.size(); ++i) {
    // The keys of a map of strings are paths themselves.
    if (target.field->is_map() &&
        target.field->message_type()->map_value()->cpp_type() == Field::CPPTYPE_STRING)
      return FindEntry(target, absl::StripAsciiWhitespace(parts[i].rest), document);
    if (target.field->is_repeated() && !target.index) {
      return document.Fail("invalid_value", "",
                           std::format("'{0}' is a list; name an item, as in {0}[0]", target.path));
    }
    if (target.field->cpp_type() != Field::CPPTYPE_MESSAGE) {
      return document.Fail("unknown_field", "", std::format("'{}' has no fields", target.path));
    }
    FOOTHOLD_ASSIGN_OR_RETURN(target, Follow(parts[i], MessageAt(target), target.path, document));
  }
  return target;
}

Status AssignScalar(const Target& target, std::string_view value, const Document& document) {
  const int index = target.index && *target.index < SizeOf(target) ? *target.index : kAppend;
  const Status stored = StoreValue(*target.message, *target.field, Unquoted(value), index);
  if (stored.ok()) return {};
  return document.Fail("invalid_value", "", stored.error().message);
}

Status AssignMessage(const Target& target, std::string_view value, const Document& document) {
  if (value.empty() && !target.index) {
    target.message->GetReflection()->ClearField(target.message, target.field);
    return {};
  }
  Message& message = MessageAt(target);
  message.Clear();
  MessageWriter writer(document, message, target.path);
  return DecodeFragment(Inside(value, '{', '}'), document, writer);
}

Status AssignList(const Target& list, std::string_view value, const Document& document) {
  list.message->GetReflection()->ClearField(list.message, list.field);
  const std::string_view items = Inside(value, '[', ']');
  if (items.empty()) return {};

  const bool of_messages = list.field->cpp_type() == Field::CPPTYPE_MESSAGE;
  if (!of_messages && items.find_first_of("\"'") != 0) {
    for (const std::string_view item : absl::StrSplit(items, ',')) {
      FOOTHOLD_RETURN_IF_ERROR(AssignScalar(list, absl::StripAsciiWhitespace(item), document));
    }
    return {};
  }
  const std::string text = of_messages && !items.starts_with('{')
                               ? std::format("{} {{{}}}", list.field->name(), items)
                               : std::format("{}: [{}]", list.field->name(), items);
  const size_t dot = list.path.rfind('.');
  MessageWriter writer(document, *list.message,
                       list.path.substr(0, dot == std::string::npos ? 0 : dot));
  return DecodeFragment(text, document, writer);
}

Status Assign(const Target& target, std::string_view value, const Document& document) {
  if (target.field->is_repeated() && !target.index) return AssignList(target, value, document);
  if (target.field->cpp_type() == Field::CPPTYPE_MESSAGE) {
    return AssignMessage(target, value, document);
  }
  return AssignScalar(target, value, document);
}

}  // namespace

Status ApplyOverride(std::string_view assignment, const Document& document, std::string* path) {
  // An error in the override is reported at the --set option, not in the file.
  Places option(std::format("--set {}", assignment));
  const Document editing{document.root, option};

  const std::optional<Assignment> parsed = Split(assignment);
  if (!parsed) return editing.Fail("syntax", "", "expected PATH=VALUE, as in crowds[0].count=50");
  FOOTHOLD_ASSIGN_OR_RETURN(const Target target, FindTarget(parsed->parts, editing));
  FOOTHOLD_RETURN_IF_ERROR(Assign(target, parsed->value, editing));
  document.places.RecordOverride(target.path, assignment);
  if (path != nullptr) *path = target.path;
  return {};
}

}  // namespace foothold::scenarios
