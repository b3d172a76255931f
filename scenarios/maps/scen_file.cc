#include "scenarios/maps/scen_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/line_reader.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

using Words = std::span<const std::string_view>;

constexpr int kLargestInt = std::numeric_limits<int>::max();

std::string WithSlashes(std::string_view path) { return absl::StrReplaceAll(path, {{"\\", "/"}}); }

std::string LastComponent(std::string_view path) {
  return std::string(absl::StripLeadingAsciiWhitespace(path.substr(path.rfind('/') + 1)));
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

constexpr size_t kQueryWords = 5;  // x, y, x, y and the length.

// Whether the two words before a line's query are a width and a height, and not the map's name.
bool LineStatesSize(Words words) {
  return words.size() >= 4 + kQueryWords && ParseNumber(words.last(kQueryWords + 2)[0]) &&
         ParseNumber(words.last(kQueryWords + 2)[1]);
}

Result<MapSize> ReadStatedSize(const LineReader& lines, Words numbers) {
  MapSize size;
  FOOTHOLD_ASSIGN_OR_RETURN(size.columns, lines.Integer(numbers[0], "width", 1, kLargestInt));
  FOOTHOLD_ASSIGN_OR_RETURN(size.rows, lines.Integer(numbers[1], "height", 1, kLargestInt));
  FOOTHOLD_RETURN_IF_ERROR(CheckGridLimit(lines.Where(), size.columns, size.rows));
  return size;
}

Status ReadMovingAiLine(const LineReader& lines, ScenFile& scen) {
  const std::vector<std::string_view> words = lines.Words();
  // The map's name may hold spaces, so the numbers are counted from the right.
  const size_t numbers = kQueryWords + (scen.states_size ? 2 : 0);
  if (words.size() < 2 + numbers) {
    return lines.Unexpected(scen.states_size
                                ? "9 columns: bucket, map, width, height, x, y, x, y and length"
                                : "7 columns: bucket, map, x, y, x, y and length");
  }
  const std::string map = WithSlashes({words[1].begin(), words[words.size() - numbers - 1].end()});
  MapSize size = {kMostCellsPerSide, kMostCellsPerSide};
  if (scen.states_size) {
    FOOTHOLD_ASSIGN_OR_RETURN(size, ReadStatedSize(lines, Words(words).last(numbers)));
  }
  if (LastComponent(map).empty()) return lines.Fail("the map's name is empty");

  if (scen.commands.empty()) {
    scen.companion = map;
    if (scen.states_size) scen.size = size;
  } else if (LastComponent(map) != LastComponent(scen.companion)) {
    return lines.Fail(std::format("this query is on {}, but the first is on {}",
                                  Quoted(LastComponent(map)),
                                  Quoted(LastComponent(scen.companion))));
  } else if (scen.states_size && size != scen.size) {
    return lines.Fail(std::format("this query is on {} x {} cells, but the first is on {}",
                                  size.columns, size.rows, scen.SizeInWords()));
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const Query query,
                            ReadQuery(lines, Words(words).last(kQueryWords), words.back(), size));
  scen.commands.emplace_back(query);
  scen.size = {std::max({scen.size.columns, query.start.column + 1, query.goal.column + 1}),
               std::max({scen.size.rows, query.start.row + 1, query.goal.row + 1})};
  return ReadBucket(lines, words[0], scen);
}

Result<ScenFile> ReadMovingAi(LineReader& lines, bool states_size) {
  if (lines.AtEnd()) return lines.Unexpected("a query");
  ScenFile scen{.states_size = states_size};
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
  scen.companion = WithSlashes(patch_file);
  if (LastComponent(scen.companion).empty()) return lines.Fail("the patch file's name is empty");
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
  std::string head =
      scen.is_dynamic ? std::format("Q {}", bucket) : std::format("{}\t{}", bucket, scen.companion);
  if (!scen.is_dynamic && scen.states_size)
    head += std::format("\t{}\t{}", scen.size.columns, scen.size.rows);
  return std::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}{6}\n", scen.is_dynamic ? ' ' : '\t', head,
                     start.column, start.row, goal.column, goal.row, Decimal(length));
}

}  // namespace

std::string ScenFile::SizeInWords() const {
  return std::format("{}{} x {} cells", states_size ? "" : "at least ", size.columns, size.rows);
}

std::filesystem::path PlaceOfCompanion(const std::filesystem::path& file, const ScenFile& scen) {
  std::filesystem::path likelier = file.parent_path() / LastComponent(scen.companion);
  std::filesystem::path other = file.parent_path() / scen.companion;
  // GPPC's names are relative to the file, and Moving AI's to the top of its archive.
  if (scen.is_dynamic) likelier.swap(other);
  return !CheckNamedFile("", likelier).ok() && CheckNamedFile("", other).ok() ? other : likelier;
}

Result<ScenFile> ReadScenFile(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(file));
  // Moving AI's oldest files begin with a query, and so do those cut from a longer one.
  if (!lines.AtEnd() && ParseNumber(lines.Words().front()))
    return ReadMovingAi(lines, LineStatesSize(lines.Words()));
  const Result<std::string_view> word = lines.ValueOf("version");
  const std::optional<double> version = word.ok() ? ParseNumber(*word) : std::nullopt;
  if (version != 0 && version != 1 && version != 2)
    return lines.Unexpected("'version 1' or 'version 2'");
  lines.Advance();
  return version == 2 ? ReadGppc(lines) : ReadMovingAi(lines, /*states_size=*/version == 1);
}

std::string ScenFileText(const ScenFile& scen) {
  std::string text = scen.states_size ? "version 1\n" : "version 0\n";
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
