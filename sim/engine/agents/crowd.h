// Draws a crowd's starts and goals from the seed.
#ifndef FOOTHOLD_SIM_ENGINE_AGENTS_CROWD_H_
#define FOOTHOLD_SIM_ENGINE_AGENTS_CROWD_H_

#include <cstdint>
#include <map>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/geometry/collision_world.h"
#include "scenarios/scenario.h"
#include "sim/engine/world/world.h"

namespace foothold::sim {

// Places where bodies stand, which must not overlap.
class OccupiedSpace {
 public:
  // No body is wider than `most_radius`.
  explicit OccupiedSpace(double most_radius) : buckets_{.cell_size = 2 * most_radius} {}

  bool IsFree(const Capsule& body) const;
  void Take(const Capsule& body) { taken_[buckets_.CellAt(body.feet.xy())].push_back(body); }

 private:
  nav::Grid buckets_;
  std::map<nav::Cell, std::vector<Capsule>> taken_;
};

// Where solid agents start, and where they will stay.
struct TakenPlaces {
  OccupiedSpace starts;
  OccupiedSpace goals;
};

// Every trip of a crowd runs between two of its places, which are all connected.
struct Crowd {
  v1::Crowd::OnArrival on_arrival = v1::Crowd::LEAVE;
  nav::ProfileId profile = 0;
  std::vector<Vec3> places;        // Member i starts at place i.
  std::vector<size_t> first_goal;  // By member: a place.

  size_t size() const { return first_goal.size(); }
  // The index of the next goal of an agent that has just finished `trips` trips, at place `at`.
  size_t NextGoal(uint64_t seed, uint64_t agent, uint64_t trips, size_t at) const;
};

Result<size_t> SizeOfCrowd(const scenarios::Scenario& scenario, int index, const World& world);

// Fails, with the number that would fit, if the crowd does not.
Result<Crowd> DrawCrowd(const scenarios::Scenario& scenario, int index, const World& world,
                        uint64_t seed, TakenPlaces& taken);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_AGENTS_CROWD_H_
