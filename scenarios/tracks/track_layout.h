// Finds which column of a track file holds what.
#ifndef FOOTHOLD_SCENARIOS_TRACKS_TRACK_LAYOUT_H_
#define FOOTHOLD_SCENARIOS_TRACKS_TRACK_LAYOUT_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"

namespace foothold::scenarios {

struct TrackLayout {
  // Whether a row is a remark, and holds no position.
  bool IsComment(const std::vector<std::string>& row) const;

  char separator = ' ';             // As for a RowReader.
  std::vector<std::string> header;  // Empty for bare columns.
  size_t columns = 0;
  bool counts_frames = true;
  // The indices of the columns. These defaults are those of four bare ones.
  size_t time = 0;
  size_t id = 1;
  size_t x = 2;
  size_t y = 3;
  // The text from the header on, or else from the first row on, and the number of that line.
  std::string_view table;
  int line = 1;
};

// `text` is as DecodeText() gives it. Titles may come before a header, but only comments before
// bare columns, since any other line might be a header that was not understood.
Result<TrackLayout> FindTrackLayout(std::string_view text, std::string_view file_name);

// With the code "tracks.invalid", and the place "file:line".
Error TrackError(std::string_view file_name, int line, std::string message);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_TRACKS_TRACK_LAYOUT_H_
