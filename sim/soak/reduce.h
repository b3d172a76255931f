// Makes any Protobuf message smaller, for as long as it stays interesting.
#ifndef FOOTHOLD_SIM_SOAK_REDUCE_H_
#define FOOTHOLD_SIM_SOAK_REDUCE_H_

#include <google/protobuf/message.h>

#include <functional>

namespace foothold::sim {

// Judges the message as it now stands. It must not change it.
using IsInteresting = std::function<bool()>;

// Each goes once over `message` and all that it holds, keeps the edits after which it is still
// interesting, and returns whether there were any.

// Clears fields, and removes runs of items from lists, from the longest runs to single items.
bool RemoveParts(google::protobuf::Message& message, const IsInteresting& is_interesting);
// Rounds real numbers to fewer digits, and lowers whole ones.
bool SimplifyNumbers(google::protobuf::Message& message, const IsInteresting& is_interesting);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_REDUCE_H_
