#include "scenarios/loading/tracks.h"

#include <format>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/schema/limits.h"
#include "scenarios/tracks/track_file.h"
#include "scenarios/tracks/track_layout.h"

namespace foothold::scenarios {
namespace {

// Wrong units show here, and so does an id that two movers share.
Status CheckPace(const Track& track, const std::string& file) {
  for (size_t i = 1; i < track.points.size(); ++i) {
    const Track::Point& from = track.points[i - 1];
    const Track::Point& to = track.points[i];
    if (Distance(from.place, to.place) <= kFastest * (to.time - from.time)) continue;
    return TrackError(
        file, to.line,
        std::format("{} comes from line {} at over {} m/s; positions must be in metres",
                    Quoted(track.id), from.line, kFastest));
  }
  return {};
}

Result<std::vector<Track>> TracksOf(const v1::Movers& movers, const std::string& path,
                                    const Document& document) {
  const v1::Movers::Tracks& spec = movers.tracks();
  if (spec.file().empty()) return document.Fail("missing_field", path, "needs a file");
  FOOTHOLD_ASSIGN_OR_RETURN(TrackFile file, ReadTrackFile(spec.file()));
  if (file.counts_frames && !spec.has_seconds_per_frame()) {
    return document.Fail("missing_field", path,
                         std::format("{} counts frames, so it needs seconds_per_frame, such as "
                                     "0.04 for 25 frames a second",
                                     spec.file()));
  }
  const double unit = file.counts_frames ? spec.seconds_per_frame() : 1;
  const double start = file.tracks[0].points[0].time;
  if (movers.has_count() && movers.count() < file.tracks.size()) file.tracks.resize(movers.count());
  for (Track& track : file.tracks) {
    for (Track::Point& point : track.points) point.time = (point.time - start) * unit;
    FOOTHOLD_RETURN_IF_ERROR(CheckPace(track, spec.file()));
  }
  return std::move(file.tracks);
}

}  // namespace

size_t CountMovers(const Scenario& scenario, int group) {
  const auto& tracks = scenario.tracks[group];
  return tracks ? tracks->size() : scenario.spec.movers(group).count();
}

Status LoadTracks(Scenario& scenario, const Document& document) {
  size_t bodies = scenario.spec.world().bodies_size();
  for (int i = 0; i < scenario.spec.movers_size(); ++i) {
    const v1::Movers& movers = scenario.spec.movers(i);
    const std::string path = ItemPath("movers", i);
    auto& tracks = scenario.tracks.emplace_back();
    if (movers.has_tracks()) {
      FOOTHOLD_ASSIGN_OR_RETURN(std::vector<Track> read,
                                TracksOf(movers, path + ".tracks", document));
      tracks = std::make_shared<const std::vector<Track>>(std::move(read));
    }
    bodies += CountMovers(scenario, i);
    if (bodies > kMostBodies)
      return LimitExceeded(document.places.Of(path), kMostBodies, "bodies and movers in all");
  }
  return {};
}

}  // namespace foothold::scenarios
