// Keeps a 3D model's bodies and anchor graphs in step with a run.
#ifndef FOOTHOLD_SIM_INSPECT_BODY_RECORDER_H_
#define FOOTHOLD_SIM_INSPECT_BODY_RECORDER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "foothold/geometry/shape_world.h"
#include "reports/view3d/model.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

class BodyRecorder {
 public:
  // Draws the world as it is now. A body that would take the model past `most_triangles` is left
  // out. Both references must outlive the recorder.
  BodyRecorder(const Simulation& simulation, int64_t most_triangles, reports::Model& model);

  // Call after each tick, with the cells of the map that it changed.
  void Sample(Tick now, std::span<const nav::Cell> changed);

  int64_t bodies_left_out() const { return left_out_; }
  bool has_meshes() const { return has_meshes_; }
  // About how many bytes the samples have added to a page.
  int64_t bytes() const { return bytes_; }

 private:
  struct Drawn {
    BodyHandle body;
    std::optional<size_t> item;  // Unset if it was left out.
    Pose first;
    Pose last;
    uint64_t generation = 0;  // Of a graph.
  };

  void AddBodiesIn(const Aabb& box, Tick now);
  void FollowGraphs(Tick now);
  // Returns false, and ends the item, if its body is gone.
  bool Follow(Drawn& drawn, Tick now);

  const Simulation& simulation_;
  const ShapeWorld& world_;
  reports::Model& model_;
  int64_t triangles_left_;
  std::map<uint32_t, Drawn> bodies_;          // By slot.
  std::vector<std::optional<Drawn>> graphs_;  // In the scenario's order.
  int64_t left_out_ = 0;
  bool has_meshes_ = false;
  int64_t bytes_ = 0;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_BODY_RECORDER_H_
