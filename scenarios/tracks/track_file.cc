#include "scenarios/tracks/track_file.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/schema/limits.h"
#include "scenarios/tracks/row_reader.h"
#include "scenarios/tracks/track_layout.h"

namespace foothold::scenarios {
namespace {

constexpr double kLatestTime = 1e15;

class TableReader {
 public:
  TableReader(const TrackLayout& layout, std::string file_name)
      : layout_(layout),
        file_name_(std::move(file_name)),
        rows_(layout.table, layout.separator, layout.line) {}

  Result<TrackFile> Read() && {
    if (!layout_.header.empty()) rows_.Next();
    while (rows_.Next()) FOOTHOLD_RETURN_IF_ERROR(ReadRow());
    if (points_.empty())
      return TrackError(file_name_, layout_.line, "no positions follow the header");
    TrackFile file = {layout_.counts_frames};
    for (auto& [id, points] : points_) {
      FOOTHOLD_RETURN_IF_ERROR(PutInOrder(id, points));
      file.tracks.push_back({id, std::move(points)});
    }
    std::ranges::stable_sort(file.tracks, {},
                             [](const Track& track) { return track.points[0].time; });
    return file;
  }

 private:
  Error Fail(std::string message) const {
    return TrackError(file_name_, rows_.line(), std::move(message));
  }

  Status ReadRow() {
    const std::vector<std::string>& row = rows_.fields();
    if (rows_.unclosed()) return Fail("a quote is never closed");
    // Files that were joined repeat their header.
    if (row.empty() || layout_.IsComment(row) || row == layout_.header) return {};
    // Between blanks an empty field cannot be seen, and would shift the others.
    const size_t least = layout_.separator == ' '
                             ? layout_.columns
                             : 1 + std::max({layout_.time, layout_.id, layout_.x, layout_.y});
    if (row.size() < least || row.size() > layout_.columns) {
      return Fail(std::format("expected {} columns as on line {}, found {}", layout_.columns,
                              layout_.line, row.size()));
    }
    Track::Point point = {.line = rows_.line()};
    FOOTHOLD_ASSIGN_OR_RETURN(
        point.time, Number(layout_.time, layout_.counts_frames ? "frame" : "time", kLatestTime));
    FOOTHOLD_ASSIGN_OR_RETURN(point.place.x, Number(layout_.x, "x", kFarthestCoordinate));
    FOOTHOLD_ASSIGN_OR_RETURN(point.place.y, Number(layout_.y, "y", kFarthestCoordinate));
    const std::string& id = row[layout_.id];
    if (id.empty()) return Fail("the id is empty");
    // "7", "7.0" and "7.000000e+00" are one id.
    const auto whole = ParseInteger(absl::StrReplaceAll(id, {{",", "."}}));
    points_[whole ? absl::StrCat(*whole) : id].push_back(point);
    if (points_.size() <= kMostBodies) return {};
    return LimitExceeded(Fail("").where, kMostBodies, "tracks");
  }

  Result<double> Number(size_t column, std::string_view name, double largest) {
    const std::string& word = rows_.fields()[column];
    const std::optional<double> number = ParseNumber(absl::StrReplaceAll(word, {{",", "."}}));
    if (!number || !std::isfinite(*number))
      return Fail(std::format("{} must be a number, not {}", name, Quoted(word)));
    if (std::abs(*number) > largest)
      return Fail(std::format("{} must be within {} of 0, not {}", name, Decimal(largest), word));
    // With both marks in one file, one of them may be grouping thousands.
    if (const size_t mark = word.find_first_of(".,"); mark != std::string::npos) {
      if (decimal_mark_.value_or(word[mark]) != word[mark]) {
        return Fail(std::format("{} has '{}', but earlier numbers have '{}' as their decimal mark",
                                Quoted(word), word[mark], *decimal_mark_));
      }
      decimal_mark_ = word[mark];
    }
    return *number + 0.0;
  }

  // A row that is repeated exactly is dropped.
  Status PutInOrder(const std::string& id, std::vector<Track::Point>& points) const {
    std::ranges::stable_sort(points, {}, &Track::Point::time);
    const auto repeats = std::ranges::unique(
        points, {}, [](const Track::Point& point) { return std::pair(point.time, point.place); });
    points.erase(repeats.begin(), repeats.end());
    const auto clash = std::ranges::adjacent_find(points, {}, &Track::Point::time);
    if (clash == points.end()) return {};
    return TrackError(
        file_name_, clash[1].line,
        std::format("{} is somewhere else at the same time on line {}", Quoted(id), clash->line));
  }

  const TrackLayout& layout_;
  std::string file_name_;
  RowReader rows_;
  std::optional<char> decimal_mark_;
  std::map<std::string, std::vector<Track::Point>> points_;  // By id.
};

}  // namespace

Result<TrackFile> ReadTrackFile(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string text, ReadText(file));
  FOOTHOLD_ASSIGN_OR_RETURN(const TrackLayout layout, FindTrackLayout(text, file.string()));
  return TableReader(layout, file.string()).Read();
}

std::string TrackFileText(const TrackFile& file) {
  std::string text = file.counts_frames ? "frame,id,x,y\n" : "time,id,x,y\n";
  for (const Track& track : file.tracks) {
    const std::string id = track.id.find_first_of(",\"\n") == std::string::npos
                               ? track.id
                               : '"' + absl::StrReplaceAll(track.id, {{"\"", "\"\""}}) + '"';
    for (const Track::Point& point : track.points) {
      text += std::format("{},{},{},{}\n", Decimal(point.time), id, Decimal(point.place.x),
                          Decimal(point.place.y));
    }
  }
  return text;
}

}  // namespace foothold::scenarios
