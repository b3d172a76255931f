// The stages of ParseScenario() that know what a scenario's fields mean.
#ifndef FOOTHOLD_SCENARIOS_LOADING_STAGES_H_
#define FOOTHOLD_SCENARIOS_LOADING_STAGES_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "foothold/climbing/profile.h"
#include "foothold/core/result.h"
#include "scenarios/loading/document/schema.h"
#include "scenarios/scenario.h"

namespace foothold::scenarios {

// Bounds that keep every later product and count far from overflow.
inline constexpr Range kSizes{1e-6, 1e5};  // Metres.
inline constexpr double kFastest = 1000;   // Metres per second.
inline constexpr Range kAccelerations{0.001, 1e6};

// While settings are applied, it begins the file names that a scenario has of its own, to tell them
// from those that a setting gives.
inline constexpr char kOwnFileMark = '\0';

const Schema& ScenarioSchema();

// The file's name without its extension, in UTF-8 whatever its own encoding.
std::string DefaultName(const std::filesystem::path& file);
// A `noun`, such as a scenario, has an extension for which FormatOf() has no format.
Error UnknownFormat(std::string where, const std::string& noun);

// What comes before the overrides. File names stay as they were written.
Result<Scenario> DecodeScenario(std::string_view bytes, Format format, std::string_view name,
                                const std::filesystem::path& folder);
// What comes after them: the stages below. File names must work from the current directory.
Status CompleteScenario(Scenario& scenario);

// The schema's defaults, and those that depend on other fields.
void FillScenarioDefaults(v1::Scenario& spec);
void FillProfileDefaults(v1::Profile& profile);

// Checks what spans several fields. Requires defaults filled in, and each field within its range.
Status CheckConsistency(const v1::Scenario& spec, const Document& document);

// Reads the climbing documents, and gives each profile with a file that file's capsule. It comes
// before the defaults are filled in, since some follow from the capsule.
Result<ClimbingInputs> LoadClimbing(v1::Scenario& spec, const Document& document);
// `profile` with the changes in the `document` of the `climbing` at `path`.
Result<climbing::Profile> EditClimbingProfile(climbing::Profile profile,
                                              const v1::Profile::Climbing& spec,
                                              const std::string& path, const Document& document);
// Checks the actions, nodes and snapshots that are named. Requires a consistent scenario.
Status CheckClimbingReferences(const v1::Scenario& spec, const ClimbingInputs& inputs,
                               const Document& document);

// Checks the grid, and loads it and the crowds' queries into the scenario that `document` is for.
Status LoadMaps(Scenario& scenario, const Document& document);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_STAGES_H_
