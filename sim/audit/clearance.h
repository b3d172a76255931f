// How much room one profile has at a place, measured on the world's shapes with plain geometry.
// docs/soak.md states the rule, under "What counts as a way".
#ifndef FOOTHOLD_SIM_AUDIT_CLEARANCE_H_
#define FOOTHOLD_SIM_AUDIT_CLEARANCE_H_

#include <map>
#include <optional>
#include <vector>

#include "foothold/nav/grid.h"
#include "foothold/nav/profile.h"
#include "sim/audit/reference_geometry.h"

namespace foothold::sim {

// In metres. The map must have every way that is this much wider and higher than the body needs.
inline constexpr double kWayMargin = 0.14;
// With cells larger than this, that promise holds only among the grid's own walls.
inline constexpr double kLargestFineCell = 0.25;

struct Room {
  Vec3 feet;          // On the floor under the centre.
  double radius = 0;  // The radius that was asked for: the footprint, and half of the margin.
  // How much larger the radius could be, up to a limit. Negative if the body does not fit.
  double slack = 0;
  double gap = 0;  // The same, but only for walls and ceilings.
  Vec2 away;       // The direction in which a small `slack` grows. May be zero.
};

// Holds a copy of the shapes, and so describes the world as it was at construction.
class ClearanceGauge {
 public:
  enum class Margin : uint8_t { kNone, kPromised };

  // Slack is measured far enough to vouch for the line between two places `spacing` apart.
  ClearanceGauge(const ReferenceGeometry& geometry, const nav::Grid& grid,
                 const nav::Profile& profile, double spacing);
  ClearanceGauge(const ClearanceGauge&) = delete;
  ClearanceGauge& operator=(const ClearanceGauge&) = delete;

  // The highest top of a shape at `place` that is not above `highest`.
  std::optional<Top> FloorAt(Vec2 place, double highest) const;
  // The room on that floor. Returns nothing if there is no floor, or it is too steep.
  std::optional<Room> Measure(Vec2 place, double highest, Margin margin) const;
  // Whether the body fits, with the margin, all along the line between two places where it does.
  bool Joins(const Room& from, const Room& to) const;
  // Whether a body with no margin can walk straight from `from` to `to`. At first its footprint may
  // be too near an edge or a step, if it only moves away.
  bool LeadsOut(const Vec3& from, const Vec3& to) const;
  // Whether the body can step off a single edge between two places where it fits, and fall freely.
  bool Drops(const Room& from, const Room& to) const;
  // Whether a line between two points passes every shape by at least `radius`.
  bool IsOpen(const Vec3& from, const Vec3& to, double radius) const;
  // Whether cells are large, and a shape that is not one of the grid's walls is near.
  bool NeedsWideMargin(const Vec3& feet) const;

  // The footprint with the widest margin that any place needs.
  double widest_radius() const { return wide_radius_; }
  // How much the floor under a walking body can rise or fall over `distance`.
  double MostRise(double distance) const { return body_.step_height + distance * steepest_; }

 private:
  struct Solid {
    ReferenceGeometry::Piece piece;
    Aabb bounds;
    bool prism = false;      // Its sides are vertical, and its top is level.
    bool grid_wall = false;  // It is the ground, or a wall that fills whole cells.
  };
  struct Sample {
    Vec2 offset;  // From the centre of the footprint.
    double distance = kInfinity;
    double z = 0;
  };

  // All that can matter to a body at `place`.
  const std::vector<const Solid*>& Near(Vec2 place) const;
  std::optional<Top> FloorAt(Vec2 place, double highest, const std::vector<const Solid*>& solids,
                             const Solid** found) const;
  double SlackLimit(double radius) const;
  void MeasureBorder(Room& room) const;
  void MeasureWall(const Solid& wall, Room& room) const;
  // Returns the solids that are floor under the footprint.
  std::vector<const Solid*> MeasureFloor(Room& room) const;
  void MeasureSteps(const std::vector<Sample>& samples, int side, double pitch, Room& room) const;
  void MeasureBody(const std::vector<const Solid*>& floors, double height, Room& room) const;
  bool IsClear(const Capsule& capsule) const;

  nav::Grid grid_;
  MoverSettings body_;
  double spacing_;
  double least_normal_z_;
  double steepest_;  // The slope limit, as a rise per metre.
  double wide_radius_;
  std::vector<Solid> solids_;
  std::vector<const Solid*> grounds_;
  std::map<nav::Cell, std::vector<const Solid*>> tiles_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_CLEARANCE_H_
