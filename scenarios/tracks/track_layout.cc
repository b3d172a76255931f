#include "scenarios/tracks/track_layout.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <utility>

#include "scenarios/loading/text/words.h"
#include "scenarios/tracks/row_reader.h"

namespace foothold::scenarios {
namespace {

constexpr std::array kSeparators = {';', '\t', ',', ' '};
constexpr int kMostLinesBeforeHeader = 200;

struct Column {
  std::string_view names;  // In order of preference.
  std::string_view units;  // That a header may state.
};

constexpr std::string_view kMetres = "m metres meters";
constexpr Column kTimeColumn = {"time times seconds t", "s sec seconds"};
constexpr Column kFrameColumn = {"frame frameid framenumber frameno"};
constexpr Column kIdColumn = {"id trackid agentid personid pedestrianid pedid"};
constexpr Column kXColumn = {"x xm posx positionx", kMetres};
constexpr Column kYColumn = {"y ym posy positiony", kMetres};

// "# Pos_X (m)" has the name "posx" and the unit "m".
struct Heading {
  explicit Heading(std::string_view text) {
    const size_t bracket = std::min(text.find_first_of("(["), text.size());
    for (size_t i = 0; i < text.size(); ++i) {
      if (absl::ascii_isalnum(text[i]) || !absl::ascii_isascii(text[i]))
        (i < bracket ? name : unit) += absl::ascii_tolower(text[i]);
    }
  }

  std::string name;
  std::string unit;
};

std::vector<std::string_view> WordsIn(std::string_view list) {
  return absl::StrSplit(list, ' ', absl::SkipEmpty());
}

bool StartsComment(std::string_view text) { return text.starts_with('#') || text.starts_with('%'); }

std::vector<std::string> SplitLine(std::string_view line, char separator) {
  RowReader row(line, separator, 1);
  row.Next();
  return row.fields();
}

// The fields that have the most preferred of the column's names.
std::vector<size_t> FindColumn(const std::vector<std::string>& header, const Column& column) {
  std::vector<size_t> found;
  for (const std::string_view name : WordsIn(column.names)) {
    for (size_t i = 0; i < header.size(); ++i) {
      if (Heading(header[i]).name == name) found.push_back(i);
    }
    if (!found.empty()) break;
  }
  return found;
}

// The line read as a header, with the separator that gives the most of the columns.
struct HeaderGuess {
  explicit HeaderGuess(std::string_view line) {
    // NumPy writes a header as a comment.
    if (StartsComment(line)) line.remove_prefix(1);
    for (const char separator : kSeparators) {
      std::vector<std::string> fields = SplitLine(line, separator);
      const auto has = [&](const Column& column) { return !FindColumn(fields, column).empty(); };
      const auto count =
          std::ranges::count(std::array{has(kTimeColumn) || has(kFrameColumn), has(kIdColumn),
                                        has(kXColumn), has(kYColumn)},
                             true);
      if (count <= found) continue;
      found = static_cast<int>(count);
      layout = {separator, fields, fields.size(), !has(kTimeColumn)};
    }
  }

  int found = 0;  // Of the four columns.
  TrackLayout layout;
};

Result<TrackLayout> PlaceColumns(TrackLayout layout, std::string_view file_name) {
  for (const auto& [column, index] :
       {std::pair{layout.counts_frames ? kFrameColumn : kTimeColumn, &layout.time},
        {kIdColumn, &layout.id},
        {kXColumn, &layout.x},
        {kYColumn, &layout.y}}) {
    const auto fail = [&](std::string cause) {
      return TrackError(file_name, layout.line, std::move(cause));
    };
    const std::vector<size_t> found = FindColumn(layout.header, column);
    if (found.empty()) {
      return fail(std::format(
          "the header has no column {}; it needs time or frame, id, x and y",
          index == &layout.time ? "'time' or 'frame'" : Quoted(WordsIn(column.names)[0])));
    }
    *index = found[0];
    const std::string& heading = layout.header[*index];
    if (found.size() > 1) return fail("the header has two columns " + Quoted(heading));
    const std::vector<std::string_view> units = WordsIn(column.units);
    const std::string unit = Heading(heading).unit;
    if (!units.empty() && !unit.empty() && std::ranges::count(units, unit) == 0)
      return fail(std::format("the column {} must be in {}", Quoted(heading), Quoted(units[0])));
  }
  return layout;
}

std::optional<TrackLayout> BareLayout(std::string_view line) {
  for (const char separator : {';', ',', ' ', '\t'}) {
    const std::vector<std::string> fields = SplitLine(line, separator);
    if (fields.size() != 4 && fields.size() != 8) continue;
    // Eight columns are frame, id, x, z, y and three velocities.
    TrackLayout layout = {
        .separator = separator, .columns = fields.size(), .y = fields.size() == 4 ? 3U : 4U};
    if (std::ranges::all_of(std::array{layout.time, layout.x, layout.y}, [&](size_t index) {
          return ParseNumber(absl::StrReplaceAll(fields[index], {{",", "."}})).has_value();
        }))
      return layout;
  }
  return std::nullopt;
}

}  // namespace

bool TrackLayout::IsComment(const std::vector<std::string>& row) const {
  constexpr std::string_view kSpreadsheetErrors = "#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE!";
  if (!StartsComment(row[0]) || std::ranges::count(WordsIn(kSpreadsheetErrors), row[0]) > 0)
    return false;
  // "#12" may be an id.
  return id != 0 || row[0].size() == 1 || !absl::ascii_isdigit(row[0][1]);
}

Error TrackError(std::string_view file_name, int line, std::string message) {
  return {"tracks.invalid", std::format("{}:{}", file_name, line), std::move(message)};
}

Result<TrackLayout> FindTrackLayout(std::string_view text, std::string_view file_name) {
  std::optional<Error> unread;  // For the first line that is neither blank nor a comment.
  HeaderGuess likeliest("");
  int number = 0;
  for (const std::string_view whole : absl::StrSplit(text, '\n')) {
    if (++number > kMostLinesBeforeHeader && unread) break;
    const std::string_view line =
        whole.substr(std::min(whole.find_first_not_of(' '), whole.size()));
    if (line.find_first_not_of(" \t,;") == std::string_view::npos) continue;
    const auto starting_here = [&](TrackLayout layout) {
      layout.table = text.substr(whole.data() - text.data());
      layout.line = number;
      return layout;
    };
    HeaderGuess guess(line);
    guess.layout = starting_here(guess.layout);
    if (guess.found == 4) return PlaceColumns(guess.layout, file_name);
    if (StartsComment(line)) continue;
    if (guess.found > likeliest.found) likeliest = guess;
    if (unread) continue;
    if (const std::optional<TrackLayout> bare = BareLayout(line)) return starting_here(*bare);
    unread = TrackError(file_name, number,
                        "expected a header with time or frame, id, x and y, or else 4 or 8 columns "
                        "of numbers, found " +
                            Quoted(line));
  }
  if (likeliest.found >= 2) return PlaceColumns(likeliest.layout, file_name);
  return unread.value_or(TrackError(file_name, 1, "there are no positions"));
}

}  // namespace foothold::scenarios
