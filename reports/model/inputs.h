// What a run was given, in enough detail to tell later what was edited.
#ifndef FOOTHOLD_REPORTS_MODEL_INPUTS_H_
#define FOOTHOLD_REPORTS_MODEL_INPUTS_H_

#include <cstdint>
#include <string>
#include <vector>

namespace foothold::reports {

struct InputFile {
  std::string name;  // Relative to the scenario's folder.
  uint64_t digest = 0;
  std::string text;  // Of a small JSON, YAML or XML file. Empty for any other.

  bool operator==(const InputFile&) const = default;
};

// The inputs that a resolved scenario's text does not show.
struct Inputs {
  std::vector<std::string> defaults;  // The paths of the fields that the program filled in.
  std::vector<InputFile> files;       // Every file that a run reads, sorted by name.

  bool operator==(const Inputs&) const = default;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_MODEL_INPUTS_H_
