#include <algorithm>
#include <format>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "scenarios/generators/generate.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/maps/benchmark.h"
#include "scenarios/maps/legend.h"
#include "scenarios/maps/map_file.h"
#include "scenarios/maps/ros_map.h"
#include "scenarios/maps/scen_file.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

Result<Legend> MakeLegend(const v1::Grid& grid, const Document& document) {
  Legend legend;
  for (const auto& [key, cost] :
       std::map<std::string, double>(grid.costs().begin(), grid.costs().end())) {
    std::optional<std::string> fault = Legend::FaultInKey(key);
    if (key == "." && cost != 1) fault = "'.' always costs 1";
    if (fault) return document.Fail("invalid_value", EntryPath("world.grid.costs", key), *fault);
    legend.SetCost(key, cost);
  }
  return legend;
}

Result<MapRows> CheckedRows(const v1::Grid& grid, const Legend& legend, const Document& document) {
  const size_t columns = grid.rows(0).size();
  FOOTHOLD_RETURN_IF_ERROR(CheckGridLimit(document.places.Of("world.grid.rows"),
                                          static_cast<double>(columns), grid.rows_size()));
  for (int i = 0; i < grid.rows_size(); ++i) {
    const auto fault =
        columns == 0 ? "a row cannot be empty" : legend.FaultInRow(grid.rows(i), columns);
    if (fault) return document.Fail("invalid_value", ItemPath("world.grid.rows", i), *fault);
  }
  return MapRows(grid.rows().begin(), grid.rows().end());
}

Result<MapRows> RowsFromFile(const std::string& file, const Legend& legend,
                             const Document& document) {
  if (LowerCaseExtension(file) == ".map") return ReadMapFile(file, legend);
  return Error{"file.unknown_format", document.places.Of("world.grid.file"),
               "expected a Moving AI .map, or a ROS map's .yaml, not " + Quoted(file)};
}

Result<MapSize> CheckGenerator(const v1::Grid& grid, const Document& document) {
  constexpr std::string_view kPath = "world.grid.generate";
  const v1::Generator& generator = grid.generate();
  if (generator.layout_case() == v1::Generator::LAYOUT_NOT_SET) {
    return document.Fail("missing_field", kPath,
                         "needs a layout: warehouse, rooms, maze or random");
  }
  const MapSize size{ToCells(generator.width(), grid.cell_size()),
                     ToCells(generator.length(), grid.cell_size())};
  FOOTHOLD_RETURN_IF_ERROR(CheckGridLimit(document.places.Of(kPath), size.columns, size.rows));
  if (const auto fault = FaultInLayout(generator, grid.cell_size())) {
    return document.Fail("invalid_value", kPath, *fault);
  }
  return size;
}

Result<MapSize> LoadGrid(Scenario& scenario, const Document& document) {
  v1::Grid& grid = *scenario.spec.mutable_world()->mutable_grid();
  FOOTHOLD_ASSIGN_OR_RETURN(const Legend legend, MakeLegend(grid, document));
  if (grid.has_generate()) return CheckGenerator(grid, document);
  if (grid.has_open()) {
    return MapSize{static_cast<int>(grid.open().columns()), static_cast<int>(grid.open().rows())};
  }
  if (grid.file().empty() && grid.rows().empty()) {
    return document.Fail("missing_field", "world.grid",
                         "needs one of file, rows, open and generate");
  }

  scenario.is_ros_map = IsRosMapFile(grid.file());
  if (scenario.is_ros_map) {
    FOOTHOLD_ASSIGN_OR_RETURN(RosMap map, ReadRosMap(grid.file()));
    scenario.drawn_grid = std::move(map.grid);
    grid.set_cell_size(scenario.drawn_grid->cell_size);
  } else {
    FOOTHOLD_ASSIGN_OR_RETURN(const MapRows rows,
                              grid.file().empty() ? CheckedRows(grid, legend, document)
                                                  : RowsFromFile(grid.file(), legend, document));
    scenario.drawn_grid = legend.Draw(rows);
    scenario.drawn_grid->cell_size = grid.cell_size();
  }
  return MapSize{scenario.drawn_grid->columns, scenario.drawn_grid->rows};
}

Result<std::vector<Query>> LoadQueries(const Scenario& scenario, int crowd,
                                       std::optional<MapSize> size, const Document& document) {
  std::vector<Query> queries;
  const std::string& file = scenario.spec.crowds(crowd).scen_file();
  if (file.empty()) return queries;

  const std::string path = ItemPath("crowds", crowd) + ".scen_file";
  if (!size) return document.Fail("missing_field", path, "needs the world to have a grid");
  FOOTHOLD_ASSIGN_OR_RETURN(const ScenFile scen, ReadScenFile(file));
  if (scen.is_dynamic) {
    return document.Fail("invalid_value", path,
                         "must be a Moving AI .scen, not a GPPC dynamic one");
  }
  if (!scen.Suits(*size)) {
    return Error{"map.mismatch", document.places.Of(path),
                 std::format("{} is for a map of {}, but the grid has {} x {}", file,
                             scen.SizeInWords(), size->columns, size->rows)};
  }
  for (const BenchmarkCommand& command : scen.commands) {
    Query& query = queries.emplace_back(std::get<Query>(command));
    if (!scenario.is_ros_map) continue;
    // A .scen counts rows from the top of the picture.
    query.start.row = size->rows - 1 - query.start.row;
    query.goal.row = size->rows - 1 - query.goal.row;
  }
  return queries;
}

// A .scen counts rows from the top of the picture.
void TurnUpsideDown(Benchmark& benchmark) {
  for (GridMap& patch : benchmark.patches) {
    for (int row = 0; row < patch.rows / 2; ++row)
      std::swap_ranges(&patch.At(0, row), &patch.At(0, row) + patch.columns,
                       &patch.At(0, patch.rows - 1 - row));
  }
  for (BenchmarkCommand& command : benchmark.commands) {
    auto& [patch, corner, line] = std::get<PatchPlacement>(command);
    corner.row = benchmark.map.rows - corner.row - benchmark.patches[patch].rows;
  }
}

Status LoadChurnReplay(Scenario& scenario, std::optional<MapSize> size, const Document& document) {
  if (!scenario.spec.churn().has_replay()) return {};
  constexpr std::string_view kPath = "churn.replay.scen_file";
  const std::string& file = scenario.spec.churn().replay().scen_file();
  if (file.empty()) return document.Fail("missing_field", "churn.replay", "needs a scen_file");
  FOOTHOLD_ASSIGN_OR_RETURN(const ScenFile scen, ReadScenFile(file));
  if (!scen.is_dynamic)
    return document.Fail("invalid_value", kPath,
                         "must be a GPPC dynamic .scen, not a Moving AI one");
  if (!size || !scen.Suits(*size)) {
    return Error{"map.mismatch", document.places.Of(kPath),
                 std::format("{} is for a map of {}, so the world needs a grid of that size, such "
                             "as grid {{ open {{ columns: {} rows: {} }} }}",
                             file, scen.SizeInWords(), scen.size.columns, scen.size.rows)};
  }
  FOOTHOLD_ASSIGN_OR_RETURN(Benchmark benchmark, LoadBenchmark(file));
  std::erase_if(benchmark.commands, [](const BenchmarkCommand& command) {
    return std::holds_alternative<Query>(command);
  });
  if (scenario.is_ros_map) TurnUpsideDown(benchmark);
  scenario.churn_replay = std::make_shared<const Benchmark>(std::move(benchmark));
  return {};
}

}  // namespace

Status LoadMaps(Scenario& scenario, const Document& document) {
  std::optional<MapSize> size;
  if (scenario.spec.world().has_grid()) {
    FOOTHOLD_ASSIGN_OR_RETURN(size, LoadGrid(scenario, document));
  }
  for (int crowd = 0; crowd < scenario.spec.crowds_size(); ++crowd) {
    FOOTHOLD_ASSIGN_OR_RETURN(scenario.crowd_queries.emplace_back(),
                              LoadQueries(scenario, crowd, size, document));
  }
  return LoadChurnReplay(scenario, size, document);
}

}  // namespace foothold::scenarios
