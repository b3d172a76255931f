#include "scenarios/maps/model_file.h"

#include <tinyxml2.h>

#include <algorithm>
#include <string_view>

#include "scenarios/loading/text/files.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

using tinyxml2::XMLElement;

// In doubles, since replicas of replicas can be more than any integer holds.
struct ElementCounts {
  double bodies = 0;
  double dynamic_bodies = 0;
  double geoms = 0;

  void Count(const XMLElement& element, double copies) {
    const std::string_view name = element.Name();
    if (name == "default") return;
    if (name == "replicate") copies *= std::max(element.IntAttribute("count"), 1);
    if (name == "geom") geoms += copies;
    if (name == "body") {
      bodies += copies;
      const bool has_joint = element.FirstChildElement("joint") != nullptr ||
                             element.FirstChildElement("freejoint") != nullptr;
      if (has_joint) dynamic_bodies += copies;
    }
    for (const XMLElement* child = element.FirstChildElement(); child != nullptr;
         child = child->NextSiblingElement()) {
      Count(*child, copies);
    }
  }
};

Status CheckModelLimits(const std::string& text, const std::string& file_name) {
  tinyxml2::XMLDocument document;
  if (document.Parse(text.data(), text.size()) != tinyxml2::XML_SUCCESS) return {};
  ElementCounts counts;
  if (document.RootElement() != nullptr) counts.Count(*document.RootElement(), 1);
  if (counts.bodies > kMostBodies) return LimitExceeded(file_name, kMostBodies, "bodies");
  if (counts.geoms > kMostBodies) return LimitExceeded(file_name, kMostBodies, "geoms");
  if (counts.dynamic_bodies > kMostDynamicBodies)
    return LimitExceeded(file_name, kMostDynamicBodies, "dynamic bodies");
  return {};
}

}  // namespace

Result<std::string> ReadModelFile(const std::filesystem::path& file) {
  if (LowerCaseExtension(file) != ".xml") return ReadBytes(file);
  FOOTHOLD_ASSIGN_OR_RETURN(std::string text, ReadText(file));
  FOOTHOLD_RETURN_IF_ERROR(CheckModelLimits(text, file.string()));
  return text;
}

}  // namespace foothold::scenarios
