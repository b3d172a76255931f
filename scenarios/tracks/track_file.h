// Recorded motion: CSV, or the bare columns of the ETH and UCY sets. See docs/movers.md.
#ifndef FOOTHOLD_SCENARIOS_TRACKS_TRACK_FILE_H_
#define FOOTHOLD_SCENARIOS_TRACKS_TRACK_FILE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold::scenarios {

struct Track {
  struct Point {
    double time = 0;
    Vec2 place;
    int line = 0;  // In its file, from 1.
  };

  std::string id;
  std::vector<Point> points;  // At least one. Their times rise.
};

struct TrackFile {
  bool counts_frames = false;  // Otherwise times are in seconds.
  std::vector<Track> tracks;   // At least one. In order of their first times, and then of id.
};

// The order of the rows makes no difference. An error names the line.
Result<TrackFile> ReadTrackFile(const std::filesystem::path& file);

// CSV with a header.
std::string TrackFileText(const TrackFile& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_TRACKS_TRACK_FILE_H_
