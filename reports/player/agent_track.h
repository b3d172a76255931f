// One agent as it is seen from above, tick by tick. Positions are in cells of the map, except that
// heights are in metres.
#ifndef FOOTHOLD_REPORTS_PLAYER_AGENT_TRACK_H_
#define FOOTHOLD_REPORTS_PLAYER_AGENT_TRACK_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/core/vec.h"
#include "reports/player/varint_writer.h"

namespace foothold::reports {

struct AgentFrame {
  // assets/agent_track.js must have the same values.
  enum Mark : uint8_t {
    kDetected = 1,
    kMissed = 2,
    kFalseAlarm = 4,
    kDependsOnWholeMap = 8,
    kGone = 16,
  };
  struct Stop {
    Vec3 place;
    bool walked_to = true;  // False if it is reached by a link or a drop.

    bool operator==(const Stop&) const = default;
  };
  // The first column and row, then how many of each.
  using Area = std::array<int, 4>;

  Vec3 position;
  double radius = 0;
  uint8_t marks = 0;
  std::optional<Vec3> hazard;
  std::vector<Stop> ahead;   // What is left of its path.
  std::vector<Area> region;  // The cells that its strategy depends on, in any order.
};

class AgentTrack {
 public:
  void Add(AgentFrame frame);

  // For each frame: the marks, the changes in position and radius, and any hazard. Then how many
  // stops were passed, or else a new path. Then the areas that entered or left the region.
  const VarintWriter& stream() const { return stream_; }

 private:
  void AddPlace(const Vec3& place);
  void AddPath(const std::vector<AgentFrame::Stop>& ahead);
  void AddRegion(std::vector<AgentFrame::Area>& region);

  VarintWriter stream_;
  AgentFrame last_;
  std::array<int64_t, 4> body_{};
  std::array<int64_t, 4> area_{};
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_PLAYER_AGENT_TRACK_H_
