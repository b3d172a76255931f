#include "scenarios/maps/benchmark.h"

#include <format>
#include <string>
#include <utility>

#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/maps/legend.h"
#include "scenarios/maps/map_file.h"
#include "scenarios/maps/scen_file.h"

namespace foothold::scenarios {
namespace {

namespace fs = std::filesystem;

Result<fs::path> FindCompanion(const fs::path& scen_file, const ScenFile& scen) {
  const fs::path file = PlaceOfCompanion(scen_file, scen);
  const std::string role = scen.is_dynamic ? ": its patch file" : ": its map";
  FOOTHOLD_RETURN_IF_ERROR(CheckNamedFile(scen_file.string() + role, file));
  return file;
}

Result<GridMap> LoadMap(const fs::path& scen_file, const ScenFile& scen,
                        std::optional<fs::path> map_file) {
  const auto [columns, rows] = scen.size;
  if (!map_file && scen.is_dynamic) return Legend().Draw(MapRows(rows, std::string(columns, '.')));
  if (!map_file) {
    FOOTHOLD_ASSIGN_OR_RETURN(map_file, FindCompanion(scen_file, scen));
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const MapRows drawing, ReadMapFile(*map_file));
  GridMap map = Legend().Draw(drawing);
  if (scen.Suits({map.columns, map.rows})) return map;
  return Error{"map.mismatch", scen_file.string(),
               std::format("is for a map of {}, but {} has {} x {}", scen.SizeInWords(),
                           map_file->string(), map.columns, map.rows)};
}

Result<std::vector<GridMap>> LoadPatches(const fs::path& scen_file, const ScenFile& scen) {
  std::vector<GridMap> patches;
  if (!scen.is_dynamic) return patches;
  FOOTHOLD_ASSIGN_OR_RETURN(const fs::path file, FindCompanion(scen_file, scen));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<MapRows> drawings, ReadPatchFile(file));
  const Legend legend;
  patches.reserve(drawings.size());
  for (const MapRows& drawing : drawings) patches.push_back(legend.Draw(drawing));
  return patches;
}

std::optional<std::string> FaultIn(const PatchPlacement& placement, const Benchmark& benchmark) {
  if (placement.patch >= std::ssize(benchmark.patches)) {
    return std::format("there is no patch {}; the patch file holds {}", placement.patch,
                       Counted(std::ssize(benchmark.patches), "patch", "patches"));
  }
  const GridMap& patch = benchmark.patches[placement.patch];
  const auto [column, row] = placement.corner;
  if (benchmark.map.Contains(column + patch.columns - 1, row + patch.rows - 1)) return std::nullopt;
  return std::format("patch {} is {} x {} cells, so at ({}, {}) it extends beyond the {} x {} map",
                     placement.patch, patch.columns, patch.rows, column, row, benchmark.map.columns,
                     benchmark.map.rows);
}

}  // namespace

Result<Benchmark> LoadBenchmark(const fs::path& scen_file,
                                const std::optional<fs::path>& map_file) {
  FOOTHOLD_ASSIGN_OR_RETURN(ScenFile scen, ReadScenFile(scen_file));
  Benchmark benchmark;
  FOOTHOLD_ASSIGN_OR_RETURN(benchmark.patches, LoadPatches(scen_file, scen));
  FOOTHOLD_ASSIGN_OR_RETURN(benchmark.map, LoadMap(scen_file, scen, map_file));
  benchmark.commands = std::move(scen.commands);
  for (const BenchmarkCommand& command : benchmark.commands) {
    const auto* placement = std::get_if<PatchPlacement>(&command);
    if (placement == nullptr) continue;
    if (const auto fault = FaultIn(*placement, benchmark)) {
      return Error{"map.mismatch", std::format("{}:{}", scen_file.string(), placement->line),
                   *fault};
    }
  }
  return benchmark;
}

}  // namespace foothold::scenarios
