// Parses text into a field of any type.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_VALUES_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_VALUES_H_

#include <ranges>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"

namespace foothold::scenarios {

inline constexpr int kAppend = -1;

// Sets a singular field, or item `index` of a list. A string is stored unchanged. An enum is given
// by its number, or by its name in any letter case. An error has no code or place.
Status StoreValue(Message& message, const Field& field, std::string_view text, int index = kAppend);

// "a whole number", "one of STATIC, KINEMATIC, DYNAMIC".
std::string DescribeType(const Field& field);

// Whether a list has items, or a singular field is set. A field without presence counts as set
// if it is not zero.
bool IsGiven(const Message& message, const Field& field);

// In the order of their declaration.
inline auto FieldsOf(const Message& message) {
  const google::protobuf::Descriptor* type = message.GetDescriptor();
  return std::views::iota(0, type->field_count()) |
         std::views::transform([type](int index) { return type->field(index); });
}

// The key of one entry of a map.
std::string KeyOf(const Message& entry);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_VALUES_H_
