// Where each field of a document came from, for error messages.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_PLACES_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_PLACES_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace foothold::scenarios {

// A field path reads "agents[0].start.x". A map's entry is `costs["~"]`.
class Places {
 public:
  Places() = default;
  explicit Places(std::string file) : file_(std::move(file)) {}

  // "door.txtpb:12: agents[0].start", or "--set agents[0].start.x=3" for an overridden field. A
  // field that was not written gets the place of the nearest enclosing message that was.
  std::string Of(std::string_view path) const;
  // The same for a known line. Line 0 and an empty path are left out.
  std::string AtLine(int line, std::string_view path) const;

  void RecordLine(const std::string& path, int line);
  // Also forgets the places recorded for the field and everything inside it.
  void RecordOverride(const std::string& path, std::string_view assignment);

 private:
  std::string file_;
  std::map<std::string, int, std::less<>> lines_;
  std::map<std::string, std::string, std::less<>> overrides_;
};

// "world" and "grid" give "world.grid"; "agents" and 2 give "agents[2]".
std::string FieldPath(std::string_view parent, std::string_view field);
std::string ItemPath(std::string_view list, int index);
std::string EntryPath(std::string_view map, std::string_view key);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_PLACES_H_
