#ifndef FOOTHOLD_SIM_PHYSICS_DYNAMICS_H_
#define FOOTHOLD_SIM_PHYSICS_DYNAMICS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/pose.h"
#include "sim/physics/mjcf.h"
#include "sim/physics/mujoco_instance.h"
#include "sim/physics/scene.h"

namespace foothold::sim {

// Moves the simulated parts of a scene with MuJoCo. On each tick it copies all other bodies from
// the scene into MuJoCo's model. It stops simulating while everything is at rest.
class Dynamics {
 public:
  // The scene must outlive the result, and keep the same bodies.
  static Result<std::unique_ptr<Dynamics>> Create(Mjcf mjcf, Scene& scene, double tick_seconds);

  // Returns the body's joints to their defined positions and velocities.
  void Reset(const Body& body);
  // Simulates one tick. Call it after moving the scripted bodies. `scripted` lists those that
  // moved.
  Status Step(std::span<const uint32_t> scripted);

  void Persist(Archive& archive);

 private:
  struct SimulatedPart {
    const Body* body;
    size_t part;
    Vec3 centre;    // Of its bounding sphere, in its own frame.
    double radius;  // Of its bounding sphere.
  };

  // A body of the model that follows a moving body of the scene.
  struct Follower {
    int model_body;
    BodyState leader;  // At the end of the tick.
    Pose offset;
  };

  // What a proxy stands in for: a convex shape, or one triangle of a mesh.
  struct NearPiece {
    auto operator<=>(const NearPiece&) const = default;

    ShapeHandle shape;
    int32_t triangle = kNoTriangle;
    bool from_behind = false;  // The simulated part is behind the triangle.
  };

  Dynamics(Mjcf mjcf, Scene& scene, double tick_seconds);

  Status Rebuild(const ProxyCounts& counts);
  double TopSimulatedSpeed() const;
  // The top speed of the scripted shapes that a simulated part may touch in this tick.
  double TopScriptedSpeed(std::span<const uint32_t> scripted, double simulated_speed);
  // Lists the shapes that need a proxy, if simulated parts go no faster than `speed`.
  void FindNearShapes(double speed);
  void FindNearTriangles(ShapeHandle shape, const PosedShape& mesh, const Vec3& middle,
                         double reach);
  // Times how long the simulated parts and their surroundings have been still.
  void UpdateRest();
  Status AssignProxies();
  void MirrorModelledBodies();
  void Follow(int model_body, const BodyState& leader, const Pose& offset);
  Status Integrate(double speed);
  Status Publish();

  Mjcf mjcf_;
  Scene& scene_;
  double tick_seconds_;
  std::vector<Body*> added_;           // The declared dynamic bodies.
  std::vector<const Body*> modelled_;  // `added_`, and the model's own top-level bodies.
  std::vector<SimulatedPart> simulated_;
  double thinnest_ = kInfinity;  // The least extent of a simulated shape.
  std::optional<MujocoInstance> mujoco_;
  uint64_t surroundings_ = 0;  // A hash of the nearby bodies' positions on the last tick.
  double rested_seconds_ = 0;

  // Scratch.
  std::vector<ShapeHandle> found_;
  std::vector<uint32_t> triangles_;
  std::vector<NearPiece> near_;
  std::vector<Follower> followers_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_PHYSICS_DYNAMICS_H_
