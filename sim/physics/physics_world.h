#ifndef FOOTHOLD_SIM_PHYSICS_PHYSICS_WORLD_H_
#define FOOTHOLD_SIM_PHYSICS_PHYSICS_WORLD_H_

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "sim/physics/body_definition.h"
#include "sim/physics/file_source.h"

namespace foothold::sim {

// Whether a world has an endless floor at z = 0.
enum class Ground {
  kPlane,
  kNone,
  kUnlessModelHasPlane,  // A level one.
  kUnlessModelHasFloor,  // A level plane or a height field.
};

struct WorldDefinition {
  std::vector<BodyDefinition> bodies;
  std::filesystem::path mjcf_file;  // Empty for none.
  double tick_seconds = 1.0 / 60;
  std::optional<FileSource> file_source;  // For the MJCF model. Default: the disk.
  Ground ground = Ground::kUnlessModelHasPlane;
};

// The bodies of one run. Separate worlds may run on separate threads.
//
// A body is addressed by its index: first the declared ones, then the named top-level bodies of the
// MJCF model. Every change shows in collision() at once.
class PhysicsWorld {
 public:
  // The change feed starts empty.
  static Result<std::unique_ptr<PhysicsWorld>> Create(WorldDefinition definition);
  ~PhysicsWorld();

  // What is doubtful in the MJCF model, or may not be what its author meant.
  std::span<const Error> warnings() const;

  size_t body_count() const;
  // An MJCF body has the shapes of all its parts, as the model poses them.
  const BodyDefinition& body(size_t index) const;
  std::optional<size_t> FindBody(std::string_view name) const;
  // The bounds of all bodies at their defined poses, including absent and unnamed bodies. Empty if
  // there are no bodies. Planes and guided bodies do not count, nor do triangles that are wider
  // than `widest_triangle` along an axis.
  std::optional<Aabb> Bounds(double widest_triangle = kInfinity) const;
  bool present(size_t index) const;
  // Null while the body is absent.
  BodyHandle handle(size_t index) const;
  // For messages: a body's name, or else "ground", "obstacle" or "unnamed body". Empty if stale.
  std::string_view NameOf(BodyHandle handle) const;
  // Whether the hit is on a mesh, and on the side from which the triangle's corners run clockwise.
  bool IsOnBackFace(const Hit& hit) const;
  // Whether `point` is more than 100 m below the ground, and below where any body began or now
  // stands.
  bool IsOutOfWorld(const Vec3& point) const;

  // Puts the body at its defined pose and velocity, with a new handle, even if it was present.
  void Spawn(size_t index);
  // Does nothing to an absent body.
  void Remove(size_t index);
  // Takes the body to `position` in a straight line over that many steps, or at once for 0. It then
  // stays there, though it goes on turning. Does nothing to an absent body. The body must not be
  // dynamic or guided, nor have a schedule.
  void MoveTo(size_t index, const Vec3& position, Tick duration_ticks);

  // For a guided body. The first spawns it at `pose`, at rest. The second requires that it is
  // present, and takes it to `pose` in the next Step(), which gives it the velocity of that step.
  void SpawnAt(size_t index, const Pose& pose);
  void StepTo(size_t index, const Pose& pose);

  // Static boxes that no definition declares. Strategies are told their `kind`.
  BodyHandle AddObstacle(const Aabb& box, std::string_view kind = {});
  // False if `obstacle` is stale, or not an obstacle.
  bool RemoveObstacle(BodyHandle obstacle);

  // Advances one tick, and removes each dynamic body that has fallen out of the world. After a
  // failure the world must not be stepped again.
  Status Step();

  const CollisionWorld& collision() const;
  void ClearChanges();

  // Hashes the state that Persist() lists, in time proportional to the moving bodies.
  void Hash(Hasher& hasher) const;
  void Persist(Archive& archive);

 private:
  struct State;

  explicit PhysicsWorld(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// Such as "3.12.0".
std::string MujocoVersion();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_PHYSICS_WORLD_H_
