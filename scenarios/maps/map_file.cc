#include "scenarios/maps/map_file.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include <format>
#include <string_view>
#include <utility>

#include "scenarios/loading/text/words.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

Status ReadType(LineReader& lines, std::string_view wanted) {
  const Result<std::string_view> type = lines.ValueOf("type");
  if (!type.ok() || !absl::EqualsIgnoreCase(*type, wanted)) {
    return lines.Unexpected(std::format("'type {}'", wanted));
  }
  lines.Advance();
  return {};
}

Result<int> ReadSide(LineReader& lines, std::string_view key) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string_view word, lines.ValueOf(key));
  if (ParseNumber(word) > kMostCellsPerSide) {
    return LimitExceeded(std::format("{}: {}", lines.Where(), key), kMostCellsPerSide,
                         "cells on a side");
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const int side, lines.Integer(word, key, 1, kMostCellsPerSide));
  lines.Advance();
  return side;
}

Result<MapRows> ReadRectangle(LineReader& lines, const Legend& legend) {
  FOOTHOLD_ASSIGN_OR_RETURN(const MapSize size, ReadMapSize(lines));
  if (!absl::EqualsIgnoreCase(lines.line(), "map")) return lines.Unexpected("'map'");
  lines.Advance();

  MapRows rows;
  for (; std::ssize(rows) < size.rows; lines.Advance()) {
    if (lines.AtEnd() || lines.HasKey("patch")) {
      return lines.Fail(std::format("the map ends after {}, but its height is {}",
                                    Counted(std::ssize(rows), "row", "rows"), size.rows));
    }
    rows.push_back(legend.WithCapitalTerrain(lines.line()));
    if (auto fault = legend.FaultInRow(rows.back(), size.columns)) return lines.Fail(*fault);
  }
  return rows;
}

std::string RectangleText(const MapRows& rows) {
  return std::format("height {}\nwidth {}\nmap\n{}\n", rows.size(), rows[0].size(),
                     absl::StrJoin(rows, "\n"));
}

}  // namespace

Result<MapSize> ReadMapSize(LineReader& lines) {
  MapSize size;
  const bool width_first = lines.HasKey("width");
  if (width_first) {
    FOOTHOLD_ASSIGN_OR_RETURN(size.columns, ReadSide(lines, "width"));
  }
  FOOTHOLD_ASSIGN_OR_RETURN(size.rows, ReadSide(lines, "height"));
  if (!width_first) {
    FOOTHOLD_ASSIGN_OR_RETURN(size.columns, ReadSide(lines, "width"));
  }
  return size;
}

Result<MapRows> ReadMapFile(const std::filesystem::path& file, const Legend& legend) {
  FOOTHOLD_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(file));
  FOOTHOLD_RETURN_IF_ERROR(ReadType(lines, "octile"));
  FOOTHOLD_ASSIGN_OR_RETURN(MapRows rows, ReadRectangle(lines, legend));
  if (!lines.AtEnd()) {
    return lines.Fail(std::format("the map has more rows than its height of {}", rows.size()));
  }
  return rows;
}

Result<std::vector<MapRows>> ReadPatchFile(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(file));
  FOOTHOLD_RETURN_IF_ERROR(ReadType(lines, "patch"));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string_view word, lines.ValueOf("patches"));
  FOOTHOLD_ASSIGN_OR_RETURN(const int count, lines.Integer(word, "patches", 0, kMostListItems));
  lines.Advance();

  const Legend legend;
  std::vector<MapRows> patches;
  for (int index = 0; index < count; ++index) {
    const Result<std::string_view> number = lines.ValueOf("patch");
    if (!number.ok() || ParseNumber(*number) != index) {
      return lines.Unexpected(std::format("'patch {}'", index));
    }
    lines.Advance();
    FOOTHOLD_ASSIGN_OR_RETURN(patches.emplace_back(), ReadRectangle(lines, legend));
  }
  if (!lines.AtEnd())
    return lines.Unexpected("the end after " + Counted(count, "patch", "patches"));
  return patches;
}

std::string MapFileText(const MapRows& rows) { return "type octile\n" + RectangleText(rows); }

std::string PatchFileText(std::span<const MapRows> patches) {
  std::string text = std::format("type patch\npatches {}\n", patches.size());
  for (size_t index = 0; index < patches.size(); ++index) {
    text += std::format("patch {}\n{}", index, RectangleText(patches[index]));
  }
  return text;
}

}  // namespace foothold::scenarios
