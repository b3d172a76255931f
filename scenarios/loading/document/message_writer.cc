#include "scenarios/loading/document/message_writer.h"

#include <absl/strings/str_join.h>

#include <format>
#include <utility>

#include "runtime/core/spelling.h"
#include "scenarios/loading/document/values.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

const Field* FindField(const Message& message, std::string_view name) {
  const Field* field = message.GetDescriptor()->FindFieldByName(name);
  return field != nullptr ? field : message.GetDescriptor()->FindFieldByCamelcaseName(name);
}

std::string UnknownField(const Message& message, std::string_view name) {
  std::vector<std::string> known;
  for (const Field* field : FieldsOf(message)) known.emplace_back(field->name());
  const std::string hint = DidYouMean(name, known);
  return std::format("unknown field {}{}", Quoted(name),
                     hint.empty() ? "; the fields here are " + absl::StrJoin(known, ", ") : hint);
}

}  // namespace

MessageWriter::MessageWriter(const Document& document, Message& message, std::string path)
    : document_(&document), message_(&message), path_(std::move(path)) {}

Result<const Field*> MessageWriter::Select(std::string_view name, int line) {
  const Field* field = FindField(*message_, name);
  if (field == nullptr) {
    return document_->Fail("unknown_field", path_, UnknownField(*message_, name), line);
  }
  for (const Field* earlier : selected_) {
    if (earlier == field && field->is_repeated()) return field;
    if (earlier == field) {
      return document_->Fail("conflict", FieldPath(path_, field->name()), "is given twice", line);
    }
  }
  selected_.push_back(field);
  return field;
}

Result<std::string> MessageWriter::Admit(const Field& field, int line) {
  // Checked here and not in Select(), since a member that JSON sets to null has no value.
  if (field.real_containing_oneof() != nullptr) {
    for (const Field* earlier : oneof_members_) {
      if (AreExclusive(field, *earlier)) return document_->Conflict(path_, *earlier, field, line);
    }
    oneof_members_.push_back(&field);
  }
  // A field on the same line as its parent is not recorded, which saves most of the memory.
  const auto record = [&](const std::string& path) {
    if (line != line_) document_->places.RecordLine(path, line);
  };
  std::string path = FieldPath(path_, field.name());
  record(path);
  if (!field.is_repeated()) return path;

  const int index = message_->GetReflection()->FieldSize(*message_, &field);
  FOOTHOLD_RETURN_IF_ERROR(document_->CheckItemCount(field, index + 1, path, line));
  if (field.is_map()) return path;
  path = ItemPath(path, index);
  record(path);
  return path;
}

Status MessageWriter::Write(const Field& field, const Literal& value, int line) {
  if (field.cpp_type() == Field::CPPTYPE_STRING && !value.quoted) {
    return WrongType(field, "the bare word " + Quoted(value.text), line);
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string path, Admit(field, line));
  const Status stored = StoreValue(*message_, field, value.text);
  if (stored.ok()) return {};
  return document_->Fail("invalid_value", path, stored.error().message, line);
}

Result<MessageWriter> MessageWriter::Open(const Field& field, int line) {
  if (field.cpp_type() != Field::CPPTYPE_MESSAGE)
    return WrongType(field, "a group of fields", line);
  FOOTHOLD_RETURN_IF_ERROR(document_->CheckNesting(depth_ + 1, line));
  FOOTHOLD_ASSIGN_OR_RETURN(std::string path, Admit(field, line));
  const auto& reflection = *message_->GetReflection();
  MessageWriter child(*document_,
                      field.is_repeated() ? *reflection.AddMessage(message_, &field)
                                          : *reflection.MutableMessage(message_, &field),
                      std::move(path));
  child.line_ = line;
  child.depth_ = depth_ + 1;
  return child;
}

Status MessageWriter::Close(const Field& field, const MessageWriter& child) {
  if (!field.is_map()) return {};
  const std::string path = EntryPath(child.path_, KeyOf(*child.message_));
  if (!entry_paths_.insert(path).second) {
    return document_->Fail("conflict", path, "is given twice", child.line_);
  }
  if (child.line_ > 0) document_->places.RecordLine(path, child.line_);
  return {};
}

Error MessageWriter::WrongType(const Field& field, std::string_view found, int line) const {
  return document_->Fail("invalid_value", FieldPath(path_, field.name()),
                         std::format("must be {}, not {}", DescribeType(field), found), line);
}

}  // namespace foothold::scenarios
