// Loading a scenario. docs/scenarios.md describes the format, the checks and the error codes.
#ifndef FOOTHOLD_SCENARIOS_SCENARIO_H_
#define FOOTHOLD_SCENARIOS_SCENARIO_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/geometry/triangle_mesh.h"
#include "scenarios/loading/document/places.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/maps/grid_map.h"
#include "scenarios/schema/scenario.pb.h"

namespace foothold::scenarios {

struct Benchmark;
struct ClimbingInputs;
struct Track;

// A valid scenario, with the maps, meshes, queries and tracks that it names. Threads may share it.
struct Scenario {
  // Every default is filled in, and file names work from the current directory. These stay unset
  // unless given: `world.grid`, `churn`, a profile's `climbing`, the generator's `seed`, an
  // expectation's bounds, and `churn.size_cells` beside `size_m`.
  v1::Scenario spec;
  // `spec` before the defaults were filled in. Overriding this later gives the same result as
  // overriding the file. Null if a contender has changed the scenario.
  std::shared_ptr<const v1::Scenario> as_written;
  std::filesystem::path folder;  // The folder that file names were relative to.
  // File names in a contender's settings are relative to this: the current directory, or a study's
  // folder.
  std::filesystem::path contender_folder;

  std::optional<GridMap> drawn_grid;  // From `file` or `rows`. BuildGrid() covers every source.
  bool is_ros_map = false;            // Draw it with +Y up. Other grids have row 0 on top.
  // One list for each of `spec.crowds`, in file order. Empty for a crowd without a `scen_file`.
  std::vector<std::vector<Query>> crowd_queries;
  // One for each of the world's `meshes`: upright and scaled, but not yet yawed or moved.
  std::vector<std::shared_ptr<const TriangleMesh>> meshes;
  std::shared_ptr<const ClimbingInputs> climbing;  // Never null. See climbing_inputs.h.
  // One for each of `spec.movers`, and null for those without `tracks`. Times are in seconds from
  // the start of the run, the offset is not yet added, and there are no more than `count`.
  std::vector<std::shared_ptr<const std::vector<Track>>> tracks;
  std::shared_ptr<const Benchmark> churn_replay;  // Or null. Only patches, in the grid's rows.

  Places places;

  // For Error::where: "door.txtpb:12: agents[0].start", or "--set ..." for an overridden field.
  std::string Place(std::string_view field_path) const { return places.Of(field_path); }
};

// Reads text, JSON or binary, by the extension. Overrides such as "crowds[0].count=50" apply in
// order, before validation; a file name in one is relative to the current directory.
//
// The caller must check the names of strategies and planners, whatever needs the built world, and
// the contents of an MJCF file. With an `mjcf_file`, it must also check body names not in `bodies`.
Result<Scenario> LoadScenario(const std::filesystem::path& file,
                              std::span<const std::string> overrides = {});

// The same from memory. `name` stands for the file's name, and `folder` for its folder.
Result<Scenario> ParseScenario(std::string_view bytes, Format format, std::string_view name,
                               const std::filesystem::path& folder = {},
                               std::span<const std::string> overrides = {});

// The scenario's grid, if it has one. Only a generator without a seed of its own uses `run_seed`.
// Takes time in proportion to the cells.
std::optional<GridMap> BuildGrid(const Scenario& scenario, uint64_t run_seed);

// The empty name gives a profile of all defaults. Requires any other name to be in the scenario.
const v1::Profile& ProfileNamed(const Scenario& scenario, std::string_view name);

// Text format with every default written out. Loading it from the same folder gives the same text.
std::string CanonicalText(const Scenario& scenario);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_SCENARIO_H_
