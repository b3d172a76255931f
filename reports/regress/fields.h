// A document as a flat list of its fields, so that two versions can be compared field by field.
#ifndef FOOTHOLD_REPORTS_REGRESS_FIELDS_H_
#define FOOTHOLD_REPORTS_REGRESS_FIELDS_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace foothold::reports::regress {

// Values by path: "world.bodies[lamp].position.x" is "4". A message, an object or an array has an
// entry too, whose value is kGroup. An item of a list goes by its name or id if it has one, so that
// inserting an item changes no other item's path. The order of such items is a field of its own:
// the list's path and kOrder, with a line for each name.
using Fields = std::map<std::string, std::string>;
inline constexpr std::string_view kGroup = "{…}";
inline constexpr std::string_view kOrder = " order";

// Takes a scenario as Protobuf's printer writes it, with one field on each line. Any other text
// gives fields that mean nothing.
Fields FieldsOfScenario(std::string_view text);

// Nothing if the text is not JSON.
std::optional<Fields> FieldsOfJson(std::string_view text);

// Whether `path` is `parent`, or lies inside it.
bool IsWithin(std::string_view path, std::string_view parent);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_FIELDS_H_
