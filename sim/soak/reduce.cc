#include "sim/soak/reduce.h"

#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

namespace foothold::sim {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

std::vector<const FieldDescriptor*> GivenFields(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

// Undoing an edit makes new children, so nobody may hold one across this.
template <typename Edit>
bool Attempt(Message& message, const IsInteresting& is_interesting, const Edit& edit) {
  const std::unique_ptr<Message> before(message.New());
  before->CopyFrom(message);
  edit();
  if (is_interesting()) return true;
  message.CopyFrom(*before);
  return false;
}

bool ReduceChildren(Message& message, const IsInteresting& is_interesting,
                    bool (*reduce)(Message&, const IsInteresting&)) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  bool reduced = false;
  for (const FieldDescriptor* field : GivenFields(message)) {
    if (field->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE || field->is_map()) continue;
    if (!field->is_repeated()) {
      reduced |= reduce(*reflection.MutableMessage(&message, field), is_interesting);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i)
      reduced |= reduce(*reflection.MutableRepeatedMessage(&message, field, i), is_interesting);
  }
  return reduced;
}

bool RemoveItems(Message& message, const FieldDescriptor* list,
                 const IsInteresting& is_interesting) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  const auto size = [&] { return reflection.FieldSize(message, list); };
  bool reduced = false;
  for (int run = size() / 2; run > 0; run /= 2) {
    for (int end = size(); end > 0; end -= run) {
      const int count = std::min(run, end);
      reduced |= Attempt(message, is_interesting, [&] {
        for (int i = end; i < size(); ++i) reflection.SwapElements(&message, list, i - count, i);
        for (int i = 0; i < count; ++i) reflection.RemoveLast(&message, list);
      });
    }
  }
  return reduced;
}

bool RoundOff(Message& message, const FieldDescriptor* field, const IsInteresting& is_interesting) {
  const double value = message.GetReflection()->GetDouble(message, field);
  double tried = 0;
  for (const double parts : {1, 2, 10, 100, 1000}) {
    const double rounded = std::round(value * parts) / parts;
    if (rounded == value) break;
    if (rounded == std::exchange(tried, rounded)) continue;
    if (Attempt(message, is_interesting,
                [&] { message.GetReflection()->SetDouble(&message, field, rounded); }))
      return true;
  }
  return false;
}

// To within an eighth, if it is monotonic.
bool Lower(Message& message, const FieldDescriptor* field, const IsInteresting& is_interesting) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  const uint32_t first = reflection.GetUInt32(message, field);
  uint32_t value = first;
  for (uint32_t step = value / 2; step > 0 && step >= value / 8;) {
    if (step < value && Attempt(
                            message, is_interesting,
                            [&] { reflection.SetUInt32(&message, field, value - step); })) {
      value -= step;
    } else {
      step /= 2;
    }
  }
  return value != first;
}

}  // namespace

bool RemoveParts(Message& message, const IsInteresting& is_interesting) {
  bool reduced = false;
  // Later fields tend to refer to earlier ones.
  std::vector<const FieldDescriptor*> fields = GivenFields(message);
  std::ranges::reverse(fields);
  for (const FieldDescriptor* field : fields) {
    if (Attempt(message, is_interesting,
                [&] { message.GetReflection()->ClearField(&message, field); })) {
      reduced = true;
    } else if (field->is_repeated() && !field->is_map()) {
      reduced |= RemoveItems(message, field, is_interesting);
    }
  }
  return ReduceChildren(message, is_interesting, RemoveParts) || reduced;
}

bool SimplifyNumbers(Message& message, const IsInteresting& is_interesting) {
  bool reduced = false;
  for (const FieldDescriptor* field : GivenFields(message)) {
    if (field->is_repeated()) continue;
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE)
      reduced |= RoundOff(message, field, is_interesting);
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32)
      reduced |= Lower(message, field, is_interesting);
  }
  return ReduceChildren(message, is_interesting, SimplifyNumbers) || reduced;
}

}  // namespace foothold::sim
