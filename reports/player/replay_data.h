// What the replay page shows of one run.
#ifndef FOOTHOLD_REPORTS_PLAYER_REPLAY_DATA_H_
#define FOOTHOLD_REPORTS_PLAYER_REPLAY_DATA_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "foothold/core/vec.h"
#include "reports/player/tracks.h"
#include "reports/view3d/model.h"

namespace foothold::reports {

// The map in square blocks of cells. A block looks like the cell at its middle.
struct MapTrack {
  // The top of something that was not there when the run began, and the floor that it stands on.
  struct Obstacle {
    int32_t base_cm = 0;
    int32_t top_cm = 0;

    auto operator<=>(const Obstacle&) const = default;
  };
  struct Look {
    bool wall = false;
    bool costly = false;
    std::optional<Obstacle> obstacle;
    std::vector<int32_t> floors_cm;  // From the lowest.

    auto operator<=>(const Look&) const = default;
  };
  // Something changed in the block, even if its look stayed the same.
  struct Change {
    int64_t tick = 0;
    int32_t block = 0;
    int32_t look = 0;
  };
  // How the believed map stands to the true one in a block.
  enum class Belief : uint8_t {
    kRight,
    kUnaware,   // It has the block as that was at the start.
    kMistaken,  // It has a change that is over, or never was.
  };
  struct BeliefChange {
    int64_t tick = 0;
    int32_t block = 0;
    Belief belief = Belief::kRight;
  };

  int columns = 0;  // Of cells.
  int rows = 0;
  double cell_size = 1;
  Vec2 origin;
  bool y_up = false;
  int block_side = 1;
  std::vector<Look> looks;
  std::vector<int32_t> blocks;  // Row by row: the look before the first tick.
  std::vector<Change> changes;
  std::vector<BeliefChange> beliefs;  // Every block is right until it is listed.
};

// Some moves or attempts that lie in one upright plane. A point is a distance along that plane and
// a height, in metres.
struct ClimbTrack {
  struct Slab {
    Rect area;
    bool in_plane = false;  // False for a slab beside the plane.

    bool operator==(const Slab& other) const {
      return area.min == other.area.min && area.max == other.area.max && in_plane == other.in_plane;
    }
  };
  struct CrossSection {
    int64_t tick = 0;  // The first tick on which it applies.
    std::vector<Slab> slabs;
  };
  struct Query {
    Vec2 from;  // Of a ray, or else the feet of a capsule.
    Vec2 to;
    double radius = 0;
    double height = 0;
    std::optional<Vec2> hit;
  };
  struct Candidate {
    Vec2 end;
    std::string action;
    int64_t cost = 0;
    std::string refusal;
  };
  struct Verdict {
    std::string action;
    std::string verdict;
  };
  struct Probe {
    int64_t tick = 0;
    std::string chosen;
    std::string refusal;
    std::vector<Query> queries;
    std::vector<Candidate> candidates;  // The best first.
    std::vector<Verdict> verdicts;      // On the actions that the geometry or the motion ruled out.
  };
  // The climber's state at the end of a tick.
  struct Frame {
    Vec2 actual;
    std::optional<Vec2> planned;
    double off_plan = 0;  // The distance between them, in all three dimensions.
    double radius = 0;
    double height = 0;
    std::string action;
    std::string phase;
  };

  int64_t first_tick = 0;
  std::vector<Frame> frames;
  std::vector<Probe> probes;
  std::vector<CrossSection> cross_sections;
};

struct AgentReplay {
  std::string name;
  int profile = 0;  // Its first, as an index into the model's.
  double height = 0;
  AgentTrack frames;
  TextTrack explanations;  // The last ticks may have none.
  std::vector<ClimbTrack> climbs;
};

// What the oracle scored on one tick, for all agents.
struct TickScore {
  int64_t detected = 0;
  int64_t missed = 0;
  int64_t false_alarms = 0;
};

struct ReplayData {
  enum class Ending : uint8_t { kRunEnded, kRunFailed, kRunGoesOn };

  std::string scenario;
  std::string strategy;
  std::string flags_when;
  uint64_t seed = 0;
  double tick_rate_hz = 0;
  int64_t warmup_ticks = 0;
  Ending ending = Ending::kRunEnded;

  std::vector<TickScore> scores;  // For each tick of the replay.
  std::vector<AgentReplay> agents;
  Patterns patterns;  // Of the explanations.
  MapTrack map;
  Model model;
  bool needs_3d = false;  // It has meshes or anchor graphs, which a map cannot show.
  // The model's floors and refusals were found at the end of these ticks.
  std::vector<int64_t> survey_ticks;
};

// One or two replays that begin on the same tick.
struct ReplayPageData {
  std::string description;
  int64_t first_tick = 0;
  std::vector<ReplayData> replays;
  std::vector<std::string> notes;  // Sentences on what is left out, or failed.
  bool links_to_report = false;    // The page goes in a result folder, beside report.html.
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_PLAYER_REPLAY_DATA_H_
