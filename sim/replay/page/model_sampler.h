// Records the 3D model of a replay: its bodies, anchor graphs, links, floors and refusals.
#ifndef FOOTHOLD_SIM_REPLAY_PAGE_MODEL_SAMPLER_H_
#define FOOTHOLD_SIM_REPLAY_PAGE_MODEL_SAMPLER_H_

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "reports/player/replay_data.h"
#include "sim/engine/simulation.h"
#include "sim/inspect/body_recorder.h"

namespace foothold::sim {

// Bodies, graphs and links are exact on every tick. Floors and refusals take a survey of the whole
// map, so they follow its changes at intervals that double, for as long as `surveyed_cells` lasts.
class ModelSampler {
 public:
  struct Limits {
    int64_t triangles = 0;
    int64_t surveyed_cells = 0;  // Summed over all profiles and surveys.
  };

  // Draws the run as it is now, for these profiles. The references must outlive the sampler.
  ModelSampler(const Simulation& simulation, std::vector<nav::ProfileId> profiles,
               const Limits& limits, reports::ReplayData& replay);

  // Call after each tick, with the cells that it changed.
  void Sample(Tick now, std::span<const nav::Cell> changed);

  const BodyRecorder& bodies() const { return bodies_; }
  // About how many bytes the ticks have added to a page.
  int64_t bytes() const { return bytes_ + bodies_.bytes(); }

 private:
  void FollowLinks(nav::Cell cell, Tick now);
  void Survey(Tick now);
  size_t Add(reports::Model::Item item, nav::ProfileId profile, Tick now);

  const Simulation& simulation_;
  std::vector<nav::ProfileId> profiles_;
  std::vector<links::Abilities> abilities_;
  reports::ReplayData& replay_;
  BodyRecorder bodies_;
  std::map<nav::Cell, std::vector<std::pair<nav::LinkRef, size_t>>> links_;  // With their items.
  std::vector<size_t> surveyed_items_;
  int64_t cells_left_;
  bool changed_since_survey_ = false;
  Tick next_survey_ = 0;
  Tick interval_ = 8;
  int64_t bytes_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_PAGE_MODEL_SAMPLER_H_
