// A Protobuf message that is being loaded, and the options on its fields. scenario.proto declares
// the options. Every map in a document must have string keys.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DOCUMENT_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DOCUMENT_H_

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "scenarios/loading/document/places.h"
#include "scenarios/schema/limits.h"
#include "scenarios/schema/scenario.pb.h"

namespace foothold::scenarios {

using Field = google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Both ends are included.
struct Range {
  double low = 0;
  double high = 0;
};

// From the options `minimum` and `maximum`. A field with neither has an infinite range.
Range RangeOf(const Field& field);

// Whether two different fields of one message share a oneof or a `choice`.
bool AreExclusive(const Field& a, const Field& b);

// Does not own `root` or `places`.
struct Document {
  Message& root;
  Places& places;

  // The error's code is the root's type and `kind`, as in "scenario.invalid_value". Without a
  // `line`, the error has the recorded place of `path`.
  Error Fail(std::string_view kind, std::string_view path, std::string message, int line = 0) const;
  // The error for two exclusive fields that are both given in the message at `path`.
  Error Conflict(std::string_view path, const Field& first, const Field& second,
                 int line = 0) const;
  // Fails if `count` items are too many for the list.
  Status CheckItemCount(const Field& list, int count, std::string_view path, int line = 0) const;
  Status CheckNesting(int depth, int line = 0) const;
};

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_DOCUMENT_H_
