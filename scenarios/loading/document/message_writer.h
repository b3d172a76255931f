// Shared by the text and JSON decoders, so that both accept the same values and report the same
// errors.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_MESSAGE_WRITER_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_MESSAGE_WRITER_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"

namespace foothold::scenarios {

// One value as it was written, without its quotes and escapes.
struct Literal {
  std::string text;
  bool quoted = false;
};

// Fills one message of a document, field by field, and records their lines. A `line` counts from 1,
// and 0 means no line.
class MessageWriter {
 public:
  explicit MessageWriter(const Document& document) : MessageWriter(document, document.root, "") {}
  MessageWriter(const Document& document, Message& message, std::string path);

  // Finds a field by its name or its JSON name. Refuses a second value for a singular field.
  Result<const Field*> Select(std::string_view name, int line);

  // Sets a field, or appends to a list. This and Open() refuse a second member of a oneof.
  Status Write(const Field& field, const Literal& value, int line);
  // Begins a message in a field, or at the end of a list or map. Call Close() after its last field.
  Result<MessageWriter> Open(const Field& field, int line);
  Status Close(const Field& field, const MessageWriter& child);

  // "must be a number, not `found`".
  Error WrongType(const Field& field, std::string_view found, int line) const;

  const std::string& path() const { return path_; }

 private:
  // Checks that the field can take another value, records the line, and returns the value's path.
  Result<std::string> Admit(const Field& field, int line);

  const Document* document_;
  Message* message_;
  std::string path_;
  int line_ = 0;
  int depth_ = 1;
  std::vector<const Field*> selected_;
  std::vector<const Field*> oneof_members_;  // The members of oneofs that have a value.
  std::set<std::string> entry_paths_;
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_MESSAGE_WRITER_H_
