#include "scenarios/maps/scen_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include "scenarios/limits.h"
#include "scenarios/text/line_reader.h"
#include "scenarios/text/words.h"

namespace foothold::scenarios {
namespace {

using Words = std::span<const std::string_view>;

constexpr int kLargestInt = std::numeric_limits<int>::max();

// Files name their companions by paths on their authors' machines. A name cannot begin with a
// blank, which would be lost if it were written without its path.
std::string LastComponent(std::string_view path) {
  return std::string(absl::StripLeadingAsciiWhitespace(path.substr(path.find_last_of("/\\") + 1)));
}

Result<GridCell> ReadCell(const LineReader& lines, Words words, MapSize size) {
  FOOTHOLD_ASSIGN_OR_RETURN(const int column, lines.Integer(words[0], "x", 0, size.columns - 1));
  FOOTHOLD_ASSIGN_OR_RETURN(const int row, lines.Integer(words[1], "y", 0, size.rows - 1));
  return GridCell{column, row};
}

Result<Query> ReadQuery(const LineReader& lines, Words cells, std::string_view length_word,
                        MapSize size) {
  FOOTHOLD_ASSIGN_OR_RETURN(const GridCell start, ReadCell(lines, cells, size));
  FOOTHOLD_ASSIGN_OR_RETURN(const GridCell goal, ReadCell(lines, cells.subspan(2), size));
  const std::optional<double> length = ParseNumber(length_word);
  if (!length || !std::isfinite(*length) || (*length < 0 && *length != -1)) {
    return lines.Fail("the length must be a number such as 2.83, or -1 for no path, not " +
                      Quoted(length_word));
  }
  return Query{start, goal, *length, lines.number()};
}

Status ReadBucket(const LineReader& lines, std::string_view word, ScenFile& scen) {
  FOOTHOLD_ASSIGN_OR_RETURN(scen.buckets.emplace_back(),
                            lines.Integer(word, "the bucket", 0, kLargestInt));
  return {};
}

Status ReadMovingAiLine(const LineReader& lines, ScenFile& scen) {
  const std::vector<std::string_view> words = lines.Words();
  if (words.size() < 9) {
    return lines.Unexpected("9 columns: bucket, map, width, height, x, y, x, y and length");
  }
  // The map's name may hold spaces, so the numbers are counted from the right.
  const Words numbers = Words(words).last(7);
  const std::string map = LastComponent({words[1].begin(), words[words.size() - 8].end()});
  MapSize size;
  FOOTHOLD_ASSIGN_OR_RETURN(size.columns, lines.Integer(numbers[0], "width", 1, kLargestInt));
  FOOTHOLD_ASSIGN_OR_RETURN(size.rows, lines.Integer(numbers[1], "height", 1, kLargestInt));
  FOOTHOLD_RETURN_IF_ERROR(CheckGridLimit(lines.Where(), size.columns, size.rows));
  if (map.empty()) return lines.Fail("the map's name is empty");

  if (scen.commands.empty()) {
    scen.companion = map;
    scen.size = size;
  } else if (map != scen.companion || size != scen.size) {
    return lines.Fail(std::format("this query is on {} ({} x {}), but the first is on {} ({} x {})",
                                  Quoted(map), size.columns, size.rows, Quoted(scen.companion),
                                  scen.size.columns, scen.size.rows));
  }
  FOOTHOLD_ASSIGN_OR_RETURN(scen.commands.emplace_back(),
                            ReadQuery(lines, numbers.subspan(2), numbers[6], size));
  return ReadBucket(lines, words[0], scen);
}

Result<ScenFile> ReadMovingAi(LineReader& lines) {
  if (lines.AtEnd()) return lines.Unexpected("a query");
  ScenFile scen;
  for (; !lines.AtEnd(); lines.Advance()) FOOTHOLD_RETURN_IF_ERROR(ReadMovingAiLine(lines, scen));
  return scen;
}

// A query states one length for each metric on the line "cost COUNT NAME...".
struct Metrics {
  size_t count = 0;
  size_t octile = 0;
};

Result<Metrics> ReadMetrics(LineReader& lines) {
  const std::vector<std::string_view> words = lines.Words();
  const auto octile = std::ranges::find_if(
      words, [](std::string_view word) { return absl::EqualsIgnoreCase(word, "octile"); });
  if (!lines.HasKey("cost") || octile == words.end() ||
      ParseNumber(words[1]) != static_cast<double>(words.size() - 2)) {
    return lines.Unexpected("'cost 1 octile'");
  }
  lines.Advance();
  return Metrics{words.size() - 2, static_cast<size_t>(octile - words.begin() - 2)};
}

Status ReadGppcLine(const LineReader& lines, Metrics metrics, ScenFile& scen) {
  const std::vector<std::string_view> words = lines.Words();
  if (lines.HasKey("Q") && words.size() == 6 + metrics.count) {
    FOOTHOLD_ASSIGN_OR_RETURN(
        scen.commands.emplace_back(),
        ReadQuery(lines, Words(words).subspan(2), words[6 + metrics.octile], scen.size));
  } else if (lines.HasKey("P") && words.size() == 5) {
    FOOTHOLD_ASSIGN_OR_RETURN(const int patch,
                              lines.Integer(words[2], "the patch", 0, kLargestInt));
    FOOTHOLD_ASSIGN_OR_RETURN(const GridCell corner,
                              ReadCell(lines, Words(words).last(2), scen.size));
    scen.commands.emplace_back(PatchPlacement{patch, corner, lines.number()});
  } else {
    return lines.Unexpected("'Q bucket x y x y length' or 'P bucket patch x y'");
  }
  return ReadBucket(lines, words[1], scen);
}

Result<ScenFile> ReadGppc(LineReader& lines) {
  ScenFile scen{.is_dynamic = true};
  FOOTHOLD_ASSIGN_OR_RETURN(scen.size, ReadMapSize(lines));
  FOOTHOLD_ASSIGN_OR_RETURN(const Metrics metrics, ReadMetrics(lines));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string_view patch_file, lines.ValueOf("patch"));
  scen.companion = LastComponent(patch_file);
  if (scen.companion.empty()) return lines.Fail("the patch file's name is empty");
  lines.Advance();
  if (!absl::EqualsIgnoreCase(lines.line(), "commands")) return lines.Unexpected("'commands'");
  for (lines.Advance(); !lines.AtEnd(); lines.Advance()) {
    FOOTHOLD_RETURN_IF_ERROR(ReadGppcLine(lines, metrics, scen));
  }
  return scen;
}

std::string CommandText(const ScenFile& scen, const BenchmarkCommand& command, int bucket) {
  if (const auto* placement = std::get_if<PatchPlacement>(&command)) {
    return std::format("P {} {} {} {}\n", bucket, placement->patch, placement->corner.column,
                       placement->corner.row);
  }
  const auto& [start, goal, length, line] = std::get<Query>(command);
  const std::string head = scen.is_dynamic ? std::format("Q {}", bucket)
                                           : std::format("{}\t{}\t{}\t{}", bucket, scen.companion,
                                                         scen.size.columns, scen.size.rows);
  return std::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}{6}\n", scen.is_dynamic ? ' ' : '\t', head,
                     start.column, start.row, goal.column, goal.row, Decimal(length));
}

}  // namespace

Result<ScenFile> ReadScenFile(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(file));
  const Result<std::string_view> word = lines.ValueOf("version");
  const std::optional<double> version = word.ok() ? ParseNumber(*word) : std::nullopt;
  if (version != 1 && version != 2) return lines.Unexpected("'version 1' or 'version 2'");
  lines.Advance();
  return version == 1 ? ReadMovingAi(lines) : ReadGppc(lines);
}

std::string ScenFileText(const ScenFile& scen) {
  std::string text = "version 1\n";
  if (scen.is_dynamic) {
    text = std::format("version 2\nheight {}\nwidth {}\ncost 1 octile\npatch {}\ncommands\n",
                       scen.size.rows, scen.size.columns, scen.companion);
  }
  for (size_t i = 0; i < scen.commands.size(); ++i) {
    text += CommandText(scen, scen.commands[i], scen.buckets[i]);
  }
  return text;
}

}  // namespace foothold::scenarios
