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

struct CheckedFile {
  std::string summary;    // One line, without the file's name: "Moving AI map: 49 x 49 cells, ...".
  std::string canonical;  // In the file's own format (a scenario's is text). Ends in a newline.
  std::optional<Scenario> scenario;                // Set for a scenario.
  std::optional<climbing::GraphDefinition> graph;  // Set for an anchor graph or a bake request.
  std::vector<Error> warnings;
};

// The extension selects the format. A .json file with a schemaId is a climbing document, and any
// other is a scenario. Also checks the files that `file` names.
Result<CheckedFile> CheckFile(const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_CHECK_FILE_H_
