#include "reports/player/agent_track.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace foothold::reports {

void AgentTrack::Add(AgentFrame frame) {
  stream_.Number(frame.marks);
  const std::array body = {frame.position.x, frame.position.y, frame.position.z, frame.radius};
  for (size_t i = 0; i < body.size(); ++i) stream_.Change(std::llround(body[i] * 100), body_[i]);
  stream_.Number(frame.hazard ? 1 : 0);
  if (frame.hazard) AddPlace(*frame.hazard);
  AddPath(frame.ahead);
  AddRegion(frame.region);
  last_ = std::move(frame);
}

void AgentTrack::AddPlace(const Vec3& place) {
  stream_.Hundredths(place.x).Hundredths(place.y).Hundredths(place.z);
}

// A negative number of stops passed is the length of a new path.
void AgentTrack::AddPath(const std::vector<AgentFrame::Stop>& ahead) {
  const int64_t passed = std::ssize(last_.ahead) - std::ssize(ahead);
  if (passed >= 0 && std::equal(ahead.begin(), ahead.end(), last_.ahead.begin() + passed)) {
    stream_.Number(passed);
    return;
  }
  stream_.Number(-std::ssize(ahead));
  for (const AgentFrame::Stop& stop : ahead) {
    AddPlace(stop.place);
    stream_.Number(stop.walked_to ? 1 : 0);
  }
}

void AgentTrack::AddRegion(std::vector<AgentFrame::Area>& region) {
  if (!std::ranges::is_sorted(region)) std::ranges::sort(region);
  region.erase(std::unique(region.begin(), region.end()), region.end());
  std::vector<AgentFrame::Area> toggled;
  std::ranges::set_symmetric_difference(last_.region, region, std::back_inserter(toggled));
  stream_.Number(std::ssize(toggled));
  for (const AgentFrame::Area& area : toggled) {
    for (size_t i = 0; i < area.size(); ++i) stream_.Change(area[i], area_[i]);
  }
}

}  // namespace foothold::reports
