// Jolt Physics as a peer to be timed, behind our own types.
#ifndef FOOTHOLD_BENCH_PEERS_JOLT_H_
#define FOOTHOLD_BENCH_PEERS_JOLT_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/shape.h"
#include "foothold/motion/mover.h"

namespace foothold::bench {

// Instances of Jolt's CharacterVirtual. They do not collide with each other.
class JoltCrowd {
 public:
  virtual ~JoltCrowd() = default;

  // One ExtendedUpdate, which slides, climbs steps, follows the ground and falls.
  virtual void Move(size_t character, Vec2 velocity, double dt) = 0;
  virtual Vec3 FeetOf(size_t character) const = 0;
};

// A ground at height 0 and static boxes, each a body of its own. It computes in floats, so to come
// within 0.1 mm of a shape is to touch it. SpansOver() is not supported.
class JoltWorld : public CollisionWorld {
 public:
  // One character at each place. The world must outlive them.
  virtual std::unique_ptr<JoltCrowd> MakeCrowd(const MoverSettings& settings,
                                               std::span<const Vec3> feet) = 0;
};

// A message for a benchmark that must be skipped, or nothing if Jolt can run here.
std::optional<std::string> WhyNoJolt();

// Requires that Jolt can run, and that every shape is a box within 1 km of the origin.
std::unique_ptr<JoltWorld> MakeJoltWorld(std::span<const PosedShape> boxes);

}  // namespace foothold::bench

#endif  // FOOTHOLD_BENCH_PEERS_JOLT_H_
