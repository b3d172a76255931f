// What `foothold inspect` found: where each profile can go, and why it cannot go elsewhere. Lengths
// are in metres, and Z is up.
#ifndef FOOTHOLD_REPORTS_INSPECT_LEVEL_REPORT_H_
#define FOOTHOLD_REPORTS_INSPECT_LEVEL_REPORT_H_

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "foothold/core/vec.h"

namespace foothold::reports {

// Regions are numbered from 1, the largest first.
inline constexpr int kNoRegion = 0;

// Standing points that walking alone joins.
struct RegionRecord {
  double area = 0;  // Of their cells.
  Aabb bounds;
  Vec3 point;  // One of them, near the middle.
};

// The ways from one region into another.
struct JoinRecord {
  int from = kNoRegion;
  int to = kNoRegion;
  std::map<std::string, int> ways;  // How many links of each kind, and how many of the kind "drop".
};

struct LinkRecord {
  // "vault", "mantle", "jump_and_grab", "jump_down", "climb_down" or "anchor_graph".
  std::string kind;
  std::vector<std::string> actions;  // In order, with each run of one action once.
  std::string graph;
  int from_region = kNoRegion;
  int to_region = kNoRegion;
  double cost = 0;
  std::vector<Vec3> course;
};

// Why one action, or walking, does not cross a place.
struct ReasonRecord {
  std::string code;  // Stable: "too_high".
  std::string action;
  std::optional<double> measured;  // In metres, degrees or the unit that the text gives.
  std::optional<double> limit;
  std::string blocker;  // The name of a body that is in the way.
  std::string text;
};

// Neighbouring places that cannot be crossed for the same reasons.
struct RefusedRecord {
  struct Place {
    Vec3 from;  // Where the climber stands or holds on.
    Vec3 to;    // The edge, the floor beyond it, or a node.
  };

  std::string kind;  // "up", "down", "passage" or "anchor".
  std::vector<Place> places;
  int from_region = kNoRegion;
  int to_region = kNoRegion;
  bool separates = false;  // Nothing else leads from the one region to the other.
  // It belongs to an anchor graph, or separates two regions of a useful size.
  bool matters = false;
  std::string body;  // What the edge belongs to.
  std::string graph;
  std::vector<std::string> nodes;
  std::vector<ReasonRecord> reasons;  // Never empty. The one that came nearest is first.
  std::string text;                   // The reasons that matter, in a line.

  const Place& middle() const { return places[places.size() / 2]; }
  // By how much the nearest reason misses its limit. 0 if it has no numbers.
  double excess() const {
    return std::abs(reasons[0].measured.value_or(0) - reasons[0].limit.value_or(0));
  }
};

struct ProfileReport {
  std::string name;
  std::string limits;  // Of its body, in words.
  std::vector<RegionRecord> regions;
  std::vector<JoinRecord> joins;
  std::vector<LinkRecord> links;
  std::vector<RefusedRecord> refused;  // Those that matter most come first.
};

// Why there is no path between two points.
struct Obstruction {
  std::string summary;
  std::vector<RefusedRecord> between;  // The few that are likeliest to be the cause.
};

struct AgentReport {
  std::string name;
  std::string profile;
  Vec3 feet;
  int region = kNoRegion;
  std::optional<Vec3> goal;
  std::vector<Vec3> path;  // With the courses of its links. Empty if there is none.
  double path_length = 0;
  std::optional<Obstruction> obstruction;
};

struct LevelReport {
  std::string scenario;
  int64_t ticks = 0;  // That were run first.
  double cell_size = 0;
  std::vector<ProfileReport> profiles;
  std::vector<AgentReport> agents;
  std::vector<std::string> notes;  // Sentences on what is left out.
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_INSPECT_LEVEL_REPORT_H_
