#include "sim/physics/dynamics.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>
#include <memory>
#include <span>
#include <utility>
#include <variant>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "runtime/core/sorting.h"
#include "runtime/geometry/facet.h"
#include "sim/physics/mujoco_calls.h"
#include "sim/physics/mujoco_instance.h"
#include "sim/physics/scene.h"

namespace foothold::sim {
namespace {

// In metres: how far beyond a part's reach shapes get proxies.
constexpr double kSpareReach = 0.05;
// A part's pose is published once it has moved this far, so a part at rest reports no changes.
constexpr double kNoticeableMove = 1e-4;
// Thinner shapes, such as a sign on a robot, do not shorten the step any further.
constexpr double kThinnestConsidered = 0.02;

// Parts sleep once all have been this slow, in metres and radians a second, for this long.
constexpr double kRestingSpeed = 1e-6;
constexpr double kSecondsToSleep = 1;

constexpr int kMostSubsteps = 100'000;
constexpr size_t kMostProxies = 1 << 15;

bool IsGround(const PosedShape& posed) { return std::holds_alternative<GroundShape>(posed.shape); }

// A moving body of the user's model is replaced by proxies, which have a velocity. A body with
// joints is not, because the proxies would collide with its own parts.
bool IsReplacedByProxies(const Body& body, const BodyState& state) {
  return body.parts.size() == 1 && !body.parts[0].simulated && IsMoving(state) &&
         std::ranges::none_of(body.definition.shapes, IsGround);
}

// The state of a frame that is fixed to `body`, some seconds ago.
BodyState StateSecondsAgo(const BodyState& body, const Pose& offset, double seconds) {
  const Vec3& spin = body.angular_velocity;
  const Quat back = Quat::FromAxisAngle(Normalized(spin), -Length(spin) * seconds);
  BodyState then = body;
  then.pose = {body.pose.position - body.linear_velocity * seconds, back * body.pose.rotation};
  const Pose pose = then.pose * offset;
  return {pose, then.VelocityAt(pose.position), spin};
}

double TopSpeed(const BodyState& state, const Vec3& centre, double radius) {
  return Length(state.VelocityAt(centre)) + Length(state.angular_velocity) * radius;
}

size_t GrownCapacity(size_t needed, size_t present) {
  return needed <= present ? present : std::bit_ceil(needed + needed / 4 + 1);
}

}  // namespace

Result<std::unique_ptr<Dynamics>> Dynamics::Create(Mjcf mjcf, Scene& scene, double tick_seconds) {
  std::unique_ptr<Dynamics> dynamics(new Dynamics(std::move(mjcf), scene, tick_seconds));
  FOOTHOLD_RETURN_IF_ERROR(CatchMujocoErrors([&] { return dynamics->Rebuild({}); }));
  return dynamics;
}

Dynamics::Dynamics(Mjcf mjcf, Scene& scene, double tick_seconds)
    : mjcf_(std::move(mjcf)), scene_(scene), tick_seconds_(tick_seconds) {
  for (Body& body : scene.bodies) {
    if (body.parts[0].simulated && body.parts[0].model_body < 0) added_.push_back(&body);
  }
  MujocoInstance::AssignIndices(mjcf_, added_);
  for (const Body& body : scene.bodies) {
    if (body.parts[0].model_body > 0) modelled_.push_back(&body);
    for (size_t part = 0; part < body.parts.size(); ++part) {
      if (!body.parts[part].simulated) continue;
      const std::span<const PosedShape> shapes = body.ShapesOf(body.parts[part]);
      Aabb bounds = shapes.empty() ? Aabb{} : BoundsOf(shapes[0]);
      for (const PosedShape& shape : shapes) {
        bounds = Union(bounds, BoundsOf(shape));
        const Aabb own = BoundsOf({shape.shape});
        const Vec3 size = own.max - own.min;
        thinnest_ = std::min({thinnest_, size.x, size.y, size.z});
      }
      simulated_.push_back(
          {&body, part, (bounds.min + bounds.max) / 2, Distance(bounds.min, bounds.max) / 2});
    }
  }
}

Status Dynamics::Rebuild(const ProxyCounts& counts) {
  if (counts.still > kMostProxies || counts.moving > kMostProxies) {
    return Error{"physics.too_crowded", "",
                 "dynamic bodies are within reach of too many shapes or triangles at once"};
  }
  FOOTHOLD_ASSIGN_OR_RETURN(MujocoInstance instance,
                            MujocoInstance::Build(mjcf_, scene_, added_, counts));
  if (mujoco_) {
    const auto from = mujoco_->State();
    const auto to = instance.State();
    for (size_t i = 0; i < from.size(); ++i) std::ranges::copy(from[i], to[i].begin());
  }
  mujoco_ = std::move(instance);
  return {};
}

void Dynamics::Reset(const Body& body) {
  const int root = body.parts[0].model_body;
  if (root <= 0) return;
  mujoco_->ResetJoints(root);
  if (root >= mjcf_.model->nbody) mujoco_->Place(root, StartingState(body.definition));
}

Status Dynamics::Step(std::span<const uint32_t> scripted) {
  return CatchMujocoErrors([this, &scripted]() -> Status {
    const double own_speed = TopSimulatedSpeed();
    const double speed = own_speed + TopScriptedSpeed(scripted, own_speed);
    FindNearShapes(speed);
    UpdateRest();
    if (rested_seconds_ > kSecondsToSleep) return {};
    followers_.clear();
    FOOTHOLD_RETURN_IF_ERROR(AssignProxies());
    MirrorModelledBodies();
    FOOTHOLD_RETURN_IF_ERROR(Integrate(speed));
    return Publish();
  });
}

double Dynamics::TopSimulatedSpeed() const {
  double speed = 0;
  for (const auto& [body, part, centre, radius] : simulated_) {
    if (!body->present()) continue;
    const BodyState state = *scene_.world.StateOf(body->handles[part]);
    speed = std::max(speed, TopSpeed(state, ToWorld(state.pose, centre), radius));
  }
  return speed + Length(ReadVec(mujoco_->model().opt.gravity)) * tick_seconds_;
}

double Dynamics::TopScriptedSpeed(std::span<const uint32_t> scripted, double simulated_speed) {
  const auto is_simulated = [this](ShapeHandle shape) {
    const BodyHandle handle = scene_.world.BodyOf(shape);
    const Body* body = scene_.BodyBehind(handle);
    return body != nullptr && body->parts[scene_.owners[handle.slot].part].simulated;
  };
  double top_speed = 0;
  for (const uint32_t index : scripted) {
    const Body& body = scene_.bodies[index];
    const BodyState state = *scene_.world.StateOf(body.handles[0]);
    for (const PosedShape& shape : body.ShapesOf(body.parts[0])) {
      if (IsGround(shape)) continue;
      const Aabb box = BoundsOf(state.pose * shape);
      const double speed = TopSpeed(state, (box.min + box.max) / 2, Distance(box.min, box.max) / 2);
      if (speed <= top_speed) continue;
      const Vec3 reach =
          Vec3{1, 1, 1} * ((speed + 2 * simulated_speed) * tick_seconds_ + kSpareReach);
      scene_.world.ShapesIn({box.min - reach, box.max + reach}, {}, found_);
      if (std::ranges::any_of(found_, is_simulated)) top_speed = speed;
    }
  }
  return top_speed;
}

void Dynamics::FindNearShapes(double speed) {
  near_.clear();
  for (const auto& [body, part, centre, radius] : simulated_) {
    if (!body->present()) continue;
    const Vec3 middle = ToWorld(scene_.world.StateOf(body->handles[part])->pose, centre);
    // A blow can send a body off at twice the speed of what struck it.
    const Vec3 reach = Vec3{1, 1, 1} * (radius + 2 * speed * tick_seconds_ + kSpareReach);
    scene_.world.ShapesIn({middle - reach, middle + reach}, {}, found_);
    for (const ShapeHandle shape : found_) {
      const BodyHandle handle = scene_.world.BodyOf(shape);
      const Body* owner = scene_.BodyBehind(handle);
      const bool needs_proxy =
          owner == nullptr
              ? scene_.owners[handle.slot].body == Owner::kObstacle
              : owner->geoms.empty() || IsReplacedByProxies(*owner, *scene_.world.StateOf(handle));
      if (!needs_proxy) continue;
      const PosedShape posed = scene_.world.Describe(shape)->shape;
      if (std::holds_alternative<MeshShape>(posed.shape) && owner->geoms.empty()) {
        FindNearTriangles(shape, posed, middle, reach.x);
      } else {
        near_.push_back({shape});
      }
    }
  }
  SortAndDeduplicate(near_);
}

void Dynamics::FindNearTriangles(ShapeHandle shape, const PosedShape& mesh, const Vec3& middle,
                                 double reach) {
  const TriangleMesh& triangles = *std::get<MeshShape>(mesh.shape).mesh;
  const Vec3 centre = ToLocal(mesh.pose, middle);
  const Vec3 corner = {reach, reach, reach};
  triangles.TrianglesIn({centre - corner, centre + corner}, triangles_);
  for (const uint32_t triangle : triangles_) {
    const auto [a, b, c] = triangles.CornersOf(triangle);
    if (Facet({a, b, c}).GapTo({centre, {0, 0, 1}}, reach).distance > 0) continue;
    near_.push_back(
        {shape, static_cast<int32_t>(triangle), Dot(centre - a, Cross(b - a, c - a)) < 0});
  }
}

void Dynamics::UpdateRest() {
  Hasher surroundings;
  bool still = true;
  const auto note = [&](BodyHandle handle) {
    const BodyState state = *scene_.world.StateOf(handle);
    surroundings.Add(handle.slot, handle.generation, state.pose.position);
    still &= Length(state.linear_velocity) + Length(state.angular_velocity) < kRestingSpeed;
  };
  for (const NearPiece& piece : near_) note(scene_.world.BodyOf(piece.shape));
  for (const Body* body : modelled_) std::ranges::for_each(body->handles, note);
  still &= std::exchange(surroundings_, surroundings.value()) == surroundings.value();
  rested_seconds_ = still ? rested_seconds_ + tick_seconds_ : 0;
}

Status Dynamics::AssignProxies() {
  const ShapeWorld& world = scene_.world;
  const auto moves = [&](const NearPiece& piece) {
    return IsMoving(*world.StateOf(world.BodyOf(piece.shape)));
  };
  const auto moving = static_cast<size_t>(std::ranges::count_if(near_, moves));
  const ProxyCounts& counts = mujoco_->counts();
  if (moving > counts.moving || near_.size() - moving > counts.still) {
    FOOTHOLD_RETURN_IF_ERROR(Rebuild({GrownCapacity(near_.size() - moving, counts.still),
                                      GrownCapacity(moving, counts.moving)}));
  }

  mujoco_->ReleaseProxies();
  for (const auto& [shape, triangle, from_behind] : near_) {
    const ShapeWorld::ShapeInfo info = *world.Describe(shape);
    const BodyState state = *world.StateOf(info.body);
    const Pose offset = Inverse(state.pose) * info.shape.pose;
    if (triangle != kNoTriangle) {
      std::array<Vec3, 3> corners = std::get<MeshShape>(info.shape.shape).mesh->CornersOf(triangle);
      if (from_behind) std::swap(corners[1], corners[2]);
      const Vec3 middle = (corners[0] + corners[1] + corners[2]) / 3;
      for (Vec3& corner : corners) corner -= middle;
      Follow(mujoco_->TakeTriangleProxy(IsMoving(state), corners), state, offset * Pose{middle});
      continue;
    }
    const Body* owner = scene_.BodyBehind(info.body);
    const int geom = owner == nullptr || owner->geoms.empty() ? -1 : owner->geoms[info.index];
    const int proxy = mujoco_->TakeProxy(IsMoving(state), info.shape.shape, geom);
    Follow(proxy, state, offset);
  }
  return {};
}

void Dynamics::MirrorModelledBodies() {
  for (const Body* body : modelled_) {
    const Part& root = body->parts[0];
    const BodyState state = body->present() ? *scene_.world.StateOf(body->handles[0])
                                            : BodyState{body->definition.pose};
    const bool solid = body->present() && !IsReplacedByProxies(*body, state);
    for (const int geom : body->geoms) mujoco_->SetSolid(geom, solid);
    if (!body->present()) Reset(*body);
    if (!root.simulated) Follow(root.model_body, state, {});
  }
  mujoco_->UpdatePairs();
}

void Dynamics::Follow(int model_body, const BodyState& leader, const Pose& offset) {
  if (IsMoving(leader)) {
    followers_.push_back({model_body, leader, offset});
  } else {
    mujoco_->Place(model_body, {leader.pose * offset});
  }
}

Status Dynamics::Integrate(double speed) {
  // A contact stops a body within about two steps, before its middle reaches the wall.
  const double safe_step = std::max(thinnest_, kThinnestConsidered) / 8 / speed;
  const double steps =
      std::ceil(tick_seconds_ / std::min(mjcf_.model->opt.timestep, safe_step) - 1e-9);
  if (!(steps <= kMostSubsteps)) {
    return Error{
        "physics.too_fast", "",
        std::format(
            "a tick would take more than {} steps of MuJoCo, with a body going at {:.3g} m/s",
            kMostSubsteps, speed)};
  }
  const double seconds = tick_seconds_ / steps;
  for (auto left = static_cast<int>(steps); left > 0; --left) {
    for (const auto& [model_body, leader, offset] : followers_)
      mujoco_->Place(model_body, StateSecondsAgo(leader, offset, left * seconds));
    mujoco_->Step(seconds);
  }
  for (const auto& [model_body, leader, offset] : followers_)
    mujoco_->Place(model_body, StateSecondsAgo(leader, offset, 0));
  return {};
}

Status Dynamics::Publish() {
  const mjModel* model = &mujoco_->model();
  mjData* data = &mujoco_->data();
  // A step leaves these as they were before it.
  mj_kinematics(model, data);
  mj_comPos(model, data);
  mj_comVel(model, data);
  for (const auto& [body, index, centre, radius] : simulated_) {
    if (!body->present()) continue;
    const Part& part = body->parts[index];
    std::array<mjtNum, 6> twist = {};
    mj_objectVelocity(model, data, mjOBJ_XBODY, part.model_body, twist.data(), /*flg_local=*/0);
    const BodyState state = {ReadPose(data->xpos, data->xquat, part.model_body),
                             ReadVec(twist.data(), 1), ReadVec(twist.data(), 0)};
    const Pose pose = state.pose * part.offset;
    if (!IsRigid(pose)) return MujocoError("the simulation is unstable");

    const BodyHandle handle = body->handles[index];
    const Pose shown = scene_.world.StateOf(handle)->pose;
    const Quat turn = pose.rotation * Inverse(shown.rotation);
    const double moved = Distance(ToWorld(pose, centre), ToWorld(shown, centre)) +
                         2 * Length(Vec3{turn.x, turn.y, turn.z}) * radius;
    if (moved > kNoticeableMove) scene_.world.SetPose(handle, pose);
    scene_.world.SetVelocity(handle, state.VelocityAt(pose.position), state.angular_velocity);
  }
  return {};
}

void Dynamics::Persist(Archive& archive) {
  ProxyCounts counts = mujoco_->counts();
  archive.Field("proxies", counts).Unbounded("surroundings", surroundings_);
  archive.Field("rested_seconds", rested_seconds_);
  if (archive.restoring() && archive.ok()) {
    archive.Require(CatchMujocoErrors([&] { return Rebuild(counts); }).ok(),
                    "MuJoCo's model cannot be rebuilt");
  }
  for (std::span<mjtNum> numbers : mujoco_->State()) archive.Each("joints", numbers);
}

}  // namespace foothold::sim
