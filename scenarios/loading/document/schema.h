// What a .proto file cannot say about its fields: defaults, ranges and limits.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_SCHEMA_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_SCHEMA_H_

#include <absl/container/flat_hash_map.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "scenarios/loading/document/places.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {

using Field = google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Both ends belong to it.
struct Range {
  double low = 0;
  double high = 0;
};

struct FieldRule {
  std::string_view field;  // Without the package: "Grid.cell_size".
  // For a number, or a map's values. Without one, any finite value will do.
  std::optional<Range> range;
  std::string_view fallback;  // The default, written as in an override.
  // What `range.high` or `most_items` counts, if it is a stated limit: "ticks".
  std::string_view limit_unit;
  int most_items = kMostListItems;
  std::string_view choice;  // Fields of one message with the same choice exclude one another.
  bool is_file = false;     // A file's name, relative to the document.
};

// The rules of one kind of document. Its maps have string keys.
class Schema {
 public:
  // `name` begins the error codes: "scenario". Requires each rule to name a field in `file`.
  Schema(std::string_view name, const google::protobuf::FileDescriptor& file,
         std::initializer_list<FieldRule> rules);

  const std::string& name() const { return name_; }
  // A field without a rule gets an empty one.
  const FieldRule& RuleOf(const Field& field) const;
  // Whether two different fields of one message share a oneof or a choice.
  bool AreRivals(const Field& a, const Field& b) const;

 private:
  std::string name_;
  absl::flat_hash_map<const Field*, FieldRule> rules_;
};

// A message that is being loaded. It owns none of its parts.
struct Document {
  const Schema& schema;
  Message& root;
  Places& places;

  // `kind` ends the code: "invalid_value". Without a `line`, the recorded place of `path` is used.
  Error Fail(std::string_view kind, std::string_view path, std::string message, int line = 0) const;
  // Two rivals are both given in the message at `path`.
  Error Conflict(std::string_view path, const Field& first, const Field& second,
                 int line = 0) const;
  // Refuses a list that holds `count` items, if that is too many.
  Status CheckItemCount(const Field& list, int count, std::string_view path, int line = 0) const;
  Status CheckNesting(int depth, int line = 0) const;
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_SCHEMA_H_
