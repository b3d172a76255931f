// The stages of ParseScenario() that know what a scenario's fields mean.
#ifndef FOOTHOLD_SCENARIOS_LOADING_STAGES_H_
#define FOOTHOLD_SCENARIOS_LOADING_STAGES_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "foothold/climbing/profile.h"
#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"
#include "scenarios/scenario.h"

namespace foothold::scenarios {

inline constexpr double kFastest = 1000;  // The most that a velocity may be, in metres per second.

// Prefixed to the scenario's own file names while settings are applied. Afterwards, a name without
// the prefix came from a setting, and is relative to another folder.
inline constexpr char kOwnFileMark = '\0';

// The file's name without its extension, in UTF-8 whatever its own encoding.
std::string DefaultName(const std::filesystem::path& file);
// The error for an extension that FormatOf() does not know. `noun` is "scenario" or "study".
Error UnknownFormat(std::string where, const std::string& noun);

// The stage before the overrides. File names stay as they were written.
Result<Scenario> DecodeScenario(std::string_view bytes, Format format, std::string_view name,
                                const std::filesystem::path& folder);
// Runs the stages below, after the overrides. File names must work from the current directory.
Status CompleteScenario(Scenario& scenario);

// Fills in each `default` option, and the defaults that depend on other fields.
void FillScenarioDefaults(v1::Scenario& spec);
void FillProfileDefaults(v1::Profile& profile);

// Checks the rules that involve several fields. Requires defaults filled in, and each field within
// its range.
Status CheckConsistency(const v1::Scenario& spec, const Document& document);
// The same for hinges, loops, movers and the kinds of churn.
Status CheckMotion(const v1::Scenario& spec, const Document& document);

// Reads the climbing documents, and copies the capsule of each climbing `file` into its profile.
// Must run before the defaults are filled in, since some defaults depend on the capsule.
Result<ClimbingInputs> LoadClimbing(v1::Scenario& spec, const Document& document);
// Applies the edits in `spec.document()` to `profile`. `path` is the field path of `spec`.
Result<climbing::Profile> EditClimbingProfile(climbing::Profile profile,
                                              const v1::Profile::Climbing& spec,
                                              const std::string& path, const Document& document);
// Checks the actions, nodes and snapshots that are named. Requires a consistent scenario.
Status CheckClimbingReferences(const v1::Scenario& spec, const ClimbingInputs& inputs,
                               const Document& document);

// Checks the grid, and loads it, the crowds' queries and churn's patches. `document` must wrap
// `scenario.spec`.
Status LoadMaps(Scenario& scenario, const Document& document);
// Reads the movers' tracks, and checks that the movers are not too many.
Status LoadTracks(Scenario& scenario, const Document& document);
// Reads the meshes, and fills in the defaults that depend on their formats.
Status LoadMeshes(Scenario& scenario, const Document& document);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_STAGES_H_
