// A small world for the climbing runtime's fuzz targets: a block, a fence and a wall with a graph.
#ifndef FOOTHOLD_FUZZ_PLAYGROUND_H_
#define FOOTHOLD_FUZZ_PLAYGROUND_H_

#include <array>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "foothold/climbing/bake.h"
#include "foothold/climbing/built_in.h"
#include "foothold/climbing/codec/state_documents.h"
#include "foothold/climbing/runtime.h"
#include "foothold/geometry/shape_world.h"

namespace foothold::climbing {

struct Playground {
  static constexpr std::array<Aabb, 3> kBoxes = {
      {{{1, -2, 0}, {4, 0.4, 1.4}}, {{-1.1, -2, 0}, {-1, 0.4, 0.8}}, {{-3, 1, 0}, {3, 3, 2.5}}}};

  static const SharedProfile& Actions() {
    static const SharedProfile kProfile = *SharedProfile::Make(BuiltInProfile());
    return kProfile;
  }
  static const GraphDefinition& Graph() {
    static const GraphDefinition kGraph =
        Bake({"ledge",
              "wall",
              {},
              {{"top", {{-1, -1, 1.25}, {0, -1, 1.25}, {0.5, -1, 1.25}}, {0, -1, 0}}}})
            ->graph;
    return kGraph;
  }

  Playground() {
    world.SetTraits(world.AddBody(GroundShape{}), {.body_id = 0, .shape_id = 0});
    for (size_t index = 0; index < kBoxes.size(); ++index) Build(index);
  }

  // The boxes have the ids 1 to 3. The last gets a new graph.
  void Build(size_t index) {
    const auto id = static_cast<int32_t>(index + 1);
    bodies[index] = world.AddBox(kBoxes[index]);
    world.SetTraits(bodies[index], {.body_id = id, .shape_id = id});
    if (index + 1 == kBoxes.size()) graphs = {*AnchorGraph::Bind(Graph(), world, bodies[index])};
  }

  // Without the profile, which is most of a snapshot. Its generation stands for it.
  std::string StateOf(const Runtime& runtime) const {
    Snapshot snapshot = runtime.Save(world);
    snapshot.profile.reset();
    return Encode(snapshot);
  }

  ShapeWorld world;
  std::array<BodyHandle, kBoxes.size()> bodies;
  std::vector<std::shared_ptr<AnchorGraph>> graphs;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_FUZZ_PLAYGROUND_H_
