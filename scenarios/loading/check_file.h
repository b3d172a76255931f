// Validates any of our input files.
#ifndef FOOTHOLD_SCENARIOS_LOADING_CHECK_FILE_H_
#define FOOTHOLD_SCENARIOS_LOADING_CHECK_FILE_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "foothold/climbing/graph_definition.h"
#include "foothold/core/result.h"
#include "scenarios/scenario.h"

namespace foothold::scenarios {

enum class FileKind {
  kScenario,
  kMovingAiMap,
  kMovingAiScen,
  kGppcScen,
  kGppcPatches,
  kRosMap,
  kClimbing
};

struct CheckedFile {
  FileKind kind = FileKind::kScenario;
  std::string summary;    // One line, without the file's name: "Moving AI map: 49 x 49 cells, ...".
  std::string canonical;  // In the file's own format (a scenario's is text). Ends in a newline.
  std::optional<Scenario> scenario;                // Set for kScenario.
  std::optional<climbing::GraphDefinition> graph;  // Set for an anchor graph or a bake request.
  std::vector<Error> warnings;
};

// Tells the kind by the extension, and a climbing document from a JSON scenario by its schemaId.
// Checks the files that this one names too.
Result<CheckedFile> CheckFile(const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_CHECK_FILE_H_
