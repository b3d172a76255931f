// An action that has passed every check, and is ready to be executed.
#ifndef FOOTHOLD_CLIMBING_MOVE_H_
#define FOOTHOLD_CLIMBING_MOVE_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "foothold/climbing/action.h"
#include "foothold/climbing/graph_definition.h"
#include "foothold/climbing/trajectory.h"
#include "foothold/core/archive.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/pose.h"

namespace foothold::climbing {

// A move that is longer than this, in metres, is refused.
inline constexpr double kLongestMove = 1000;
// The highest speed, in metres a second, that a caller may ask for or an action may end with.
inline constexpr double kFastestMove = 1000;

// Ranges and windows include their ends, with this tolerance.
inline constexpr double kRangeTolerance = 1e-5;

constexpr bool Within(double value, double low, double high) {
  return value >= low - kRangeTolerance && value <= high + kRangeTolerance;
}

// A body that a move depends on. The move's points are stored for the body at `pose`, and follow
// the body when it moves.
struct Support {
  // `shape` may be null. A body that is not valid gives the null support.
  static Support Of(const CollisionWorld& world, BodyHandle body, ShapeHandle shape = {});

  BodyHandle body;
  ShapeHandle shape;
  int32_t body_id = kNoId;
  int32_t shape_id = kNoId;
  Pose pose;
};

// The new position of a point that is fixed to a body, when the body moves between two poses.
inline Vec3 Carried(const Vec3& point, const Pose& from, const Pose& to) {
  return from == to ? point : ToWorld(to, ToLocal(from, point));
}

// What a probe found.
struct Measurements {
  double height = 0;    // Of the top above the feet. On a graph, the distance that the feet travel.
  double distance = 0;  // From the feet to the face, horizontally.
  double depth = 0;     // Of the top, along the approach.
  double slope_radians = 0;
  double curvature = 0;
  double clearance_height = 0;  // The capsule height that was checked at the end of the move.
  int32_t tag = 0;
  int32_t material = 0;

  void Persist(Archive& archive);
};

// The lowest total wins.
struct Cost {
  static constexpr auto kTermNames =
      std::to_array<std::string_view>({"direction", "approach_speed", "height", "distance",
                                       "warp_translation", "warp_rotation", "intent_mismatch"});

  std::array<int64_t, kTermNames.size()> terms{};  // In thousandths, times their weights.
  int64_t bias = 0;
  int64_t repetition = 0;
  int64_t combo = 0;  // A bonus, so not positive.
  int64_t side = 0;   // Breaks the tie between two walls to run on.
  int64_t total = 0;

  void Persist(Archive& archive);
};

enum class Hang : uint8_t { kNone, kBraced, kFree };

// In a hang: whether each foot has a wall or a rung to rest on.
struct FootSupport {
  bool left = false;
  bool right = false;

  bool operator==(const FootSupport&) const = default;
};

// A move without its trajectory.
struct Candidate {
  const Action* action = nullptr;  // Points into the profile that was probed.
  Support support;
  Support landing;  // Null unless the move ends standing.
  Grip grip;
  Hang hang = Hang::kNone;
  double start_heading = 0;
  double end_heading = 0;
  Measurements measured;
  Cost cost;
};

struct Move : Candidate {
  Trajectory trajectory;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_MOVE_H_
