// Moving AI .map files, and GPPC .patch files, which are lists of small maps.
#ifndef FOOTHOLD_SCENARIOS_MAPS_MAP_FILE_H_
#define FOOTHOLD_SCENARIOS_MAPS_MAP_FILE_H_

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "scenarios/loading/text/line_reader.h"
#include "scenarios/maps/legend.h"

namespace foothold::scenarios {

// A rectangle of characters, top row first, ready for Legend::Draw().
using MapRows = std::vector<std::string>;

Result<MapRows> ReadMapFile(const std::filesystem::path& file, const Legend& legend = {});
Result<std::vector<MapRows>> ReadPatchFile(const std::filesystem::path& file);

std::string MapFileText(const MapRows& rows);
std::string PatchFileText(std::span<const MapRows> patches);

struct MapSize {
  int columns = 0;
  int rows = 0;

  bool operator==(const MapSize&) const = default;
};

// Reads a "height" and a "width" line, in either order.
Result<MapSize> ReadMapSize(LineReader& lines);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_MAPS_MAP_FILE_H_
