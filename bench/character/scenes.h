// The worlds in which characters are timed.
#ifndef FOOTHOLD_BENCH_CHARACTER_SCENES_H_
#define FOOTHOLD_BENCH_CHARACTER_SCENES_H_

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "foothold/climbing/runtime.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/shape_world.h"

namespace foothold::bench {

// One box for each 9 square metres. A third are turned, and another third also tilted.
struct BoxField {
  struct Query {
    Vec3 motion() const { return direction * length; }

    Capsule capsule;  // Just above the ground, and clear of the boxes.
    Vec3 direction;   // Level.
    double length = 0;
  };

  explicit BoxField(int64_t box_count);

  std::vector<PosedShape> boxes;
  ShapeWorld world;
  BodyHandle ground;
  std::vector<Query> queries;
};

// Runs a benchmark for each size of field.
inline void Fields(benchmark::Benchmark* benchmark) { benchmark->Arg(100)->Arg(1000)->Arg(10'000); }

// Sites with 16 boxes each. At each a character with 8 actions runs at something to climb.
struct ClimbingSites {
  enum class Layout : uint8_t {
    kScattered,  // One box is ahead, and the others lie within 3 m.
    kStacked,    // All make up the obstacle, so that the probe must examine each.
    kWalled,     // As kScattered, but what is ahead is too high for any action.
  };

  explicit ClimbingSites(Layout layout);

  // One for each site, standing in `in`, which holds the boxes.
  std::vector<climbing::Runtime> Climbers(const CollisionWorld& in) const;

  std::vector<PosedShape> boxes;
  ShapeWorld world;
  std::vector<Pose> starts;  // Each faces along its X axis.
};

}  // namespace foothold::bench

#endif  // FOOTHOLD_BENCH_CHARACTER_SCENES_H_
