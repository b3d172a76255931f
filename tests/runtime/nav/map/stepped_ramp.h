#ifndef FOOTHOLD_TESTS_RUNTIME_NAV_MAP_STEPPED_RAMP_H_
#define FOOTHOLD_TESTS_RUNTIME_NAV_MAP_STEPPED_RAMP_H_

#include <vector>

#include "foothold/core/math.h"
#include "foothold/geometry/convex_hull.h"
#include "foothold/geometry/shape_world.h"
#include "foothold/nav/surveyor.h"
#include "tests/runtime/geometry/untidy_mesh.h"
#include "tests/runtime/nav/test_maps.h"

namespace foothold::nav {

// A ramp with one step across it, at a random offset and angle, and its map for the default body.
struct SteppedRamp : TestMap {
  struct Section {
    double below = 0;  // The gradient before the step.
    double rise = 0;
    double run = 0;  // How far the step's face leans back.
    double above = 0;
    bool as_mesh = false;
  };

  SteppedRamp(const Section& section, RandomStream& random)
      : TestMap({16, 16, 0.25}, Profile{}),
        frame({random.Uniform(1.9, 2.1), random.Uniform(1.9, 2.1), 3},
              Quat::FromYaw(random.Chance(0.3) ? 0 : random.Uniform(0, 2 * kPi))),
        foot({-1.5, 0, -1.5 * section.below}),
        head({1.5, 0, section.rise + (1.5 - section.run) * section.above}),
        edge({section.run, 0, section.rise}) {
    const Vec3 side = {0, 1, 0};
    reference::UntidyMesh faces(random.Below(1000));
    for (const std::vector<Vec3>& top : {std::vector<Vec3>{foot, {}}, {{}, edge, head}}) {
      std::vector<Vec3> corners;
      for (size_t i = 0; i < top.size(); ++i) {
        if (i > 0) faces.AddFace(top[i - 1] - side, top[i] - top[i - 1], side * 2);
        for (const Vec3& at : {top[i], WithZ(top[i].xy(), -2)})
          corners.insert(corners.end(), {at - side, at + side});
      }
      if (!section.as_mesh) world.AddBody(HullShape{*ConvexHull::Around(corners)}, frame);
    }
    if (section.as_mesh) world.AddBody(faces.Shape(), frame);
    Surveyor(world, editor).SurveyAll();
    editor.Begin();
  }

  // Over the step, a little aslant.
  Leg Up() const {
    return {ToWorld(frame, foot / 2 + Vec3{0, -0.2, 0}),
            ToWorld(frame, Lerp(edge, head, 0.5) + Vec3{0, 0.2, 0})};
  }

  Pose frame;  // Its origin is at the foot of the step, and its X axis leads up.
  Vec3 foot;
  Vec3 head;
  Vec3 edge;
  ShapeWorld world;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_TESTS_RUNTIME_NAV_MAP_STEPPED_RAMP_H_
