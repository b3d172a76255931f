// Test-case reduction: shrinks any Protobuf message while a predicate still holds.
#ifndef FOOTHOLD_SIM_SOAK_REDUCE_H_
#define FOOTHOLD_SIM_SOAK_REDUCE_H_

#include <google/protobuf/message.h>

#include <functional>

namespace foothold::sim {

// The predicate. It tests the message in its current state, and must not change the message.
using IsInteresting = std::function<bool()>;

// Each function below makes one pass over `message` and its submessages. It keeps the edits after
// which the predicate still holds, and returns whether it kept any.

// Clears fields, and removes runs of items from lists, from the longest runs to single items.
bool RemoveParts(google::protobuf::Message& message, const IsInteresting& is_interesting);
// Rounds real numbers to fewer digits, and lowers integers.
bool SimplifyNumbers(google::protobuf::Message& message, const IsInteresting& is_interesting);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_REDUCE_H_
