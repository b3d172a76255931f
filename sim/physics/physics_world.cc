#include "sim/physics/physics_world.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/check.h"
#include "foothold/core/hash.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "sim/physics/body_definition.h"
#include "sim/physics/dynamics.h"
#include "sim/physics/geom_shapes.h"
#include "sim/physics/mjcf.h"
#include "sim/physics/scene.h"
#include "sim/physics/script.h"

namespace foothold::sim {
namespace {

enum class Edit { kSpawn, kRemove, kMove, kAddObstacle, kRemoveObstacle };

bool HasSimulatedPart(const Body& body) {
  return std::ranges::any_of(body.parts, &Part::simulated);
}

bool HasHull(const BodyDefinition& body) {
  return std::ranges::any_of(body.shapes, [](const PosedShape& posed) {
    return std::holds_alternative<HullShape>(posed.shape);
  });
}

// A level plane of the model at z = 0 is the world's ground, whatever was asked for.
bool HasGround(Ground asked, const std::optional<Mjcf>& mjcf) {
  if (asked == Ground::kPlane || (mjcf && mjcf->has_plane_at_zero)) return true;
  if (asked == Ground::kNone) return false;
  if (!mjcf) return true;
  return std::ranges::none_of(mjcf->bodies, [&](const Body& body) {
    return std::ranges::any_of(body.definition.shapes, [&](const PosedShape& posed) {
      return std::holds_alternative<GroundShape>(posed.shape) ||
             (asked == Ground::kUnlessModelHasFloor &&
              std::holds_alternative<MeshShape>(posed.shape));
    });
  });
}

// In metres, below the lowest thing in the world.
constexpr double kDeepestFall = 100;

// A plane counts at its own height.
double LowestPoint(const Body& body, const Pose& pose) {
  double lowest = kInfinity;
  for (const PosedShape& shape : body.definition.shapes) {
    const Aabb box = BoundsOf(pose * shape);
    lowest = std::min(lowest, std::isfinite(box.min.z) ? box.min.z : box.max.z);
  }
  return lowest;
}

double LowestPoint(const Scene& scene) {
  double lowest = scene.has_ground ? 0 : kInfinity;
  for (const Body& body : scene.bodies) {
    if (!body.definition.guided) lowest = std::min(lowest, LowestPoint(body, body.definition.pose));
  }
  return lowest < kInfinity ? lowest : 0;
}

// An id that comes from a name is the same whatever other bodies there are, and in whatever order,
// unless two names hash alike.
void GiveIds(std::vector<Body>& bodies) {
  constexpr uint64_t kFirstDerivedId = 1 << 30;
  constexpr uint64_t kDerivedIds = 1 << 29;
  std::set<int32_t> taken;
  std::multimap<std::string_view, int32_t*> without;
  for (Body& body : bodies) {
    int32_t& id = body.definition.traits.body_id;
    if (id == kNoId) without.emplace(body.definition.name, &id);
    taken.insert(id);
  }
  uint64_t unnamed = 0;
  for (const auto& [name, id] : without) {
    uint64_t hash = Hasher().Add(name, name.empty() ? ++unnamed : 0).value();
    do {
      *id = static_cast<int32_t>(kFirstDerivedId + hash % kDerivedIds);
      hash = Scramble(hash + 1);
    } while (!taken.insert(*id).second);
  }
}

ShapeTraits TraitsOfPart(const Body& body, uint32_t part) {
  ShapeTraits traits = body.definition.traits;
  traits.shape_id = traits.body_id + static_cast<int32_t>(body.parts[part].first_shape);
  traits.body_id += static_cast<int32_t>(part);
  return traits;
}

}  // namespace

struct PhysicsWorld::State {
  Status AddBodies(std::vector<BodyDefinition> declared, std::vector<Body> modelled);
  Status StartDynamics(std::optional<Mjcf> mjcf);

  Body& Addressed(size_t index) {
    FOOTHOLD_CHECK(index < addressable, "a body's index is in range");
    return scene.bodies[index];
  }
  BodyHandle Own(BodyHandle handle, const Owner& owner);
  void Insert(uint32_t index);
  void Withdraw(uint32_t index);
  void StartScript(uint32_t index);
  // Returns false once the body has come to rest.
  bool RunScript(const Body& body);
  bool IsOutOfWorld(const Vec3& point) const;
  void RemoveFallenBodies();
  bool Consistent() const;
  void PersistScene(Archive& archive);

  template <typename... Values>
  void Record(const Values&... values) {
    history = Hasher().Add(history, tick, values...).value();
  }

  double tick_seconds = 0;
  size_t addressable = 0;  // The unnamed bodies of an MJCF model come after these.
  std::map<std::string, size_t, std::less<>> by_name;
  std::vector<Error> warnings;
  std::vector<uint32_t> dynamic;  // The bodies that can fall.
  double bottom = 0;              // Nothing above this height is out of the world.

  Scene scene;
  std::unique_ptr<Dynamics> dynamics;  // Null if nothing is simulated.
  Tick tick = 0;
  std::vector<uint32_t> scripted;  // The bodies that a script is moving, in order of index.
  uint64_t history = 0;            // A running hash of every edit.
};

Status PhysicsWorld::State::AddBodies(std::vector<BodyDefinition> declared,
                                      std::vector<Body> modelled) {
  scene.bodies.reserve(declared.size() + modelled.size());
  for (BodyDefinition& definition : declared) {
    FOOTHOLD_RETURN_IF_ERROR(Validate(definition));
    const Part whole = {0, definition.shapes.size(), definition.motion == Motion::kDynamic};
    scene.bodies.push_back({std::move(definition), {whole}});
  }
  addressable = declared.size();
  for (Body& body : modelled) {
    if (!body.definition.name.empty()) ++addressable;
    scene.bodies.push_back(std::move(body));
  }
  GiveIds(scene.bodies);
  for (size_t index = 0; index < addressable; ++index) {
    const BodyDefinition& body = scene.bodies[index].definition;
    if (!body.name.empty() && !by_name.emplace(body.name, index).second) {
      return BodyError(body, index < declared.size()
                                 ? "two bodies have this name"
                                 : "a body of the MJCF model has this name too");
    }
  }
  return {};
}

Status PhysicsWorld::State::StartDynamics(std::optional<Mjcf> mjcf) {
  if (std::ranges::none_of(scene.bodies, HasSimulatedPart)) return {};
  for (const Body& body : scene.bodies) {
    if (body.geoms.empty() && HasHull(body.definition)) {
      return BodyError(body.definition,
                       "in a world with dynamic bodies, a hull must be a mesh of the MJCF model");
    }
  }
  if (!mjcf) {
    FOOTHOLD_ASSIGN_OR_RETURN(mjcf, EmptyMjcf());
  }
  FOOTHOLD_ASSIGN_OR_RETURN(dynamics, Dynamics::Create(*std::move(mjcf), scene, tick_seconds));
  return {};
}

BodyHandle PhysicsWorld::State::Own(BodyHandle handle, const Owner& owner) {
  if (handle.slot >= scene.owners.size()) scene.owners.resize(handle.slot + 1);
  scene.owners[handle.slot] = owner;
  return handle;
}

void PhysicsWorld::State::Insert(uint32_t index) {
  Body& body = scene.bodies[index];
  body.spawned = tick;
  const BodyState start = body.target ? BodyState{*body.target} : StartingState(body.definition);
  const std::string& kind =
      body.definition.kind.empty() ? body.definition.name : body.definition.kind;
  for (uint32_t part = 0; part < body.parts.size(); ++part) {
    const BodyHandle handle = scene.world.AddBody(body.ShapesOf(body.parts[part]), start.pose);
    scene.world.SetVelocity(handle, start.linear_velocity, start.angular_velocity);
    scene.world.SetTraits(handle, TraitsOfPart(body, part));
    scene.world.SetKind(handle, kind);
    body.handles.push_back(Own(handle, {index, part}));
  }
  if (dynamics) dynamics->Reset(body);
  if (body.definition.motion == Motion::kKinematic) StartScript(index);
}

void PhysicsWorld::State::Withdraw(uint32_t index) {
  Body& body = scene.bodies[index];
  for (const BodyHandle handle : body.handles) scene.world.RemoveBody(handle);
  body.handles.clear();
  body.course.reset();
  body.target.reset();
  std::erase(scripted, index);
}

void PhysicsWorld::State::StartScript(uint32_t index) {
  const auto place = std::ranges::lower_bound(scripted, index);
  if (place == scripted.end() || *place != index) scripted.insert(place, index);
}

bool PhysicsWorld::State::RunScript(const Body& body) {
  const BodyState state =
      ScriptedState(body, scene.world.StateOf(body.handles[0])->pose, tick, tick_seconds);
  scene.world.SetPose(body.handles[0], state.pose);
  scene.world.SetVelocity(body.handles[0], state.linear_velocity, state.angular_velocity);
  return IsMoving(state) || WillMoveAgain(body, tick, tick_seconds);
}

bool PhysicsWorld::State::IsOutOfWorld(const Vec3& point) const {
  if (point.z >= bottom) return false;
  // A lift may have gone that far down.
  return std::ranges::none_of(scene.bodies, [&](const Body& body) {
    return body.present() && body.definition.motion != Motion::kDynamic &&
           LowestPoint(body, scene.world.StateOf(body.handles[0])->pose) - kDeepestFall < point.z;
  });
}

// Its speed would grow until no step of MuJoCo's was short enough.
void PhysicsWorld::State::RemoveFallenBodies() {
  for (const uint32_t index : dynamic) {
    const Body& body = scene.bodies[index];
    const auto has_fallen = [this](BodyHandle part) {
      return IsOutOfWorld(scene.world.StateOf(part)->pose.position);
    };
    if (!body.present() || !std::ranges::all_of(body.handles, has_fallen)) continue;
    Record(Edit::kRemove, size_t{index});
    Withdraw(index);
  }
}

bool PhysicsWorld::State::Consistent() const {
  const auto in_world = [this](BodyHandle handle) { return scene.world.IsValid(handle); };
  const auto whole = [&](const Body& body) {
    return !body.present() || (body.handles.size() == body.parts.size() &&
                               std::ranges::all_of(body.handles, in_world));
  };
  const auto movable = [this](uint32_t index) {
    return index < addressable && scene.bodies[index].present();
  };
  return std::ranges::all_of(scene.bodies, whole) && std::ranges::all_of(scripted, movable);
}

void PhysicsWorld::State::PersistScene(Archive& archive) {
  if (archive.hashing()) {
    // `history` stands for the bodies at rest, of which there may be thousands.
    for (const uint32_t index : scripted) {
      Pose pose = scene.world.StateOf(scene.bodies[index].handles[0])->pose;
      archive.Field("pose", pose);
    }
    return;
  }
  archive.Each("bodies", scene.bodies).Field("owners", scene.owners);

  PosedShape lone;
  scene.world.Persist(archive, [&](BodyHandle handle) -> std::span<const PosedShape> {
    if (!archive.Require(handle.slot < scene.owners.size(),
                         "a collision body belongs to no body of the scene"))
      return {};
    const Owner& owner = scene.owners[handle.slot];
    if (const Body* body = scene.BodyBehind(handle)) {
      if (!archive.Require(owner.part < body->parts.size(), "a body's part number is out of range"))
        return {};
      return body->ShapesOf(body->parts[owner.part]);
    }
    lone = owner.body == Owner::kObstacle ? BoxFilling(owner.box) : PosedShape{GroundShape{}};
    const Vec3 size = owner.box.max - owner.box.min;
    const bool sound = IsRigid(lone.pose) && std::min({size.x, size.y, size.z}) >= 0;
    if (!archive.Require(sound, "an obstacle is not a finite box")) return {};
    return {&lone, 1};
  });
  if (archive.restoring() && archive.ok())
    archive.Require(Consistent(), "a body is not in the world");
}

Result<std::unique_ptr<PhysicsWorld>> PhysicsWorld::Create(WorldDefinition definition) {
  if (!(definition.tick_seconds > 0 && std::isfinite(definition.tick_seconds))) {
    return Error{"physics.invalid_tick", "", "a tick must last a finite, positive time"};
  }
  std::optional<Mjcf> mjcf;
  if (!definition.mjcf_file.empty()) {
    FOOTHOLD_ASSIGN_OR_RETURN(mjcf, LoadMjcf(definition.mjcf_file, definition.file_source));
  }
  auto state = std::make_unique<State>();
  state->tick_seconds = definition.tick_seconds;
  state->scene.has_ground = HasGround(definition.ground, mjcf);
  if (mjcf) state->warnings = std::move(mjcf->warnings);
  FOOTHOLD_RETURN_IF_ERROR(state->AddBodies(std::move(definition.bodies),
                                            mjcf ? std::move(mjcf->bodies) : std::vector<Body>()));
  FOOTHOLD_RETURN_IF_ERROR(state->StartDynamics(std::move(mjcf)));

  if (state->scene.has_ground) {
    const BodyHandle ground =
        state->Own(state->scene.world.AddBody(GroundShape{}), {Owner::kGround});
    state->scene.world.SetTraits(ground, {.body_id = 0, .shape_id = 0});
  }
  for (uint32_t index = 0; index < state->scene.bodies.size(); ++index) {
    const BodyDefinition& body = state->scene.bodies[index].definition;
    if (!body.absent) state->Insert(index);
    if (body.motion == Motion::kDynamic) state->dynamic.push_back(index);
  }
  state->bottom = LowestPoint(state->scene) - kDeepestFall;
  state->scene.world.ClearChanges();
  return std::unique_ptr<PhysicsWorld>(new PhysicsWorld(std::move(state)));
}

PhysicsWorld::PhysicsWorld(std::unique_ptr<State> state) : state_(std::move(state)) {}
PhysicsWorld::~PhysicsWorld() = default;

std::span<const Error> PhysicsWorld::warnings() const { return state_->warnings; }

size_t PhysicsWorld::body_count() const { return state_->addressable; }

const BodyDefinition& PhysicsWorld::body(size_t index) const {
  return state_->Addressed(index).definition;
}

std::optional<size_t> PhysicsWorld::FindBody(std::string_view name) const {
  const auto found = state_->by_name.find(name);
  if (found == state_->by_name.end()) return std::nullopt;
  return found->second;
}

std::optional<Aabb> PhysicsWorld::Bounds(double widest_triangle) const {
  std::optional<Aabb> bounds;
  const auto cover = [&](const Aabb& box) { bounds = Union(bounds.value_or(box), box); };
  for (const Body& body : state_->scene.bodies) {
    if (body.definition.guided) continue;
    for (const PosedShape& local : body.definition.shapes) {
      const PosedShape shape = body.definition.pose * local;
      const auto* mesh = std::get_if<MeshShape>(&shape.shape);
      if (mesh == nullptr) {
        const Aabb box = BoundsOf(shape);
        if (std::isfinite(box.min.z) && !IsTiltedPlane(shape.shape)) cover(box);
        continue;
      }
      for (size_t triangle = 0; triangle < mesh->mesh->triangles().size(); ++triangle) {
        std::array<Vec3, 3> corners = mesh->mesh->CornersOf(triangle);
        for (Vec3& corner : corners) corner = ToWorld(shape.pose, corner);
        const auto& [a, b, c] = corners;
        const Aabb box = {Min(a, Min(b, c)), Max(a, Max(b, c))};
        if (std::max(box.max.x - box.min.x, box.max.y - box.min.y) <= widest_triangle) cover(box);
      }
    }
  }
  return bounds;
}

bool PhysicsWorld::present(size_t index) const { return state_->Addressed(index).present(); }

BodyHandle PhysicsWorld::handle(size_t index) const {
  return present(index) ? state_->Addressed(index).handles[0] : BodyHandle{};
}

std::string_view PhysicsWorld::NameOf(BodyHandle handle) const {
  const Scene& scene = state_->scene;
  if (!scene.world.IsValid(handle)) return {};
  const Body* body = scene.BodyBehind(handle);
  if (body == nullptr)
    return scene.owners[handle.slot].body == Owner::kGround ? "ground" : "obstacle";
  if (body->definition.name.empty()) return "unnamed body";
  return body->definition.name;
}

bool PhysicsWorld::IsOnBackFace(const Hit& hit) const {
  if (hit.triangle == kNoTriangle) return false;
  const PosedShape posed = state_->scene.world.Describe(hit.shape)->shape;
  const auto [a, b, c] = std::get<MeshShape>(posed.shape).mesh->CornersOf(hit.triangle);
  return Dot(Rotate(posed.pose.rotation, Cross(b - a, c - a)), hit.normal) < 0;
}

bool PhysicsWorld::IsOutOfWorld(const Vec3& point) const { return state_->IsOutOfWorld(point); }

void PhysicsWorld::Spawn(size_t index) {
  Remove(index);
  state_->Record(Edit::kSpawn, index);
  state_->Insert(index);
}

void PhysicsWorld::Remove(size_t index) {
  if (!present(index)) return;
  state_->Record(Edit::kRemove, index);
  state_->Withdraw(index);
}

void PhysicsWorld::MoveTo(size_t index, const Vec3& position, Tick duration_ticks) {
  Body& body = state_->Addressed(index);
  FOOTHOLD_CHECK(body.definition.motion != Motion::kDynamic, "only MuJoCo moves a dynamic body");
  FOOTHOLD_CHECK(!body.definition.guided && !body.definition.schedule,
                 "a body has one source of motion");
  FOOTHOLD_CHECK(duration_ticks >= 0, "a move ends after it starts");
  if (!body.present()) return;
  state_->Record(Edit::kMove, index, position, duration_ticks);
  const Vec3 from = state_->scene.world.StateOf(body.handles[0])->pose.position;
  body.course = {from, position, state_->tick, state_->tick + duration_ticks};
  state_->StartScript(index);
  if (duration_ticks == 0) state_->RunScript(body);
}

void PhysicsWorld::SpawnAt(size_t index, const Pose& pose) {
  FOOTHOLD_CHECK(body(index).guided, "only a guided body is spawned at a pose");
  Remove(index);
  state_->Record(Edit::kSpawn, index, pose.position);
  state_->Addressed(index).target = pose;
  state_->Insert(index);
}

void PhysicsWorld::StepTo(size_t index, const Pose& pose) {
  FOOTHOLD_CHECK(body(index).guided && present(index), "only a guided body that is there steps");
  state_->Addressed(index).target = pose;
  state_->StartScript(index);
}

BodyHandle PhysicsWorld::AddObstacle(const Aabb& box, std::string_view kind) {
  const Vec3 size = box.max - box.min;
  FOOTHOLD_CHECK(size.x > 0 && size.y > 0 && size.z > 0, "an obstacle has a volume");
  state_->Record(Edit::kAddObstacle, box.min, box.max);
  const PosedShape shape = BoxFilling(box);
  const BodyHandle obstacle = state_->scene.world.AddBody({&shape, 1});
  state_->scene.world.SetKind(obstacle, kind);
  return state_->Own(obstacle, {Owner::kObstacle, 0, box});
}

bool PhysicsWorld::RemoveObstacle(BodyHandle obstacle) {
  Scene& scene = state_->scene;
  if (!scene.world.IsValid(obstacle) || scene.owners[obstacle.slot].body != Owner::kObstacle)
    return false;
  state_->Record(Edit::kRemoveObstacle, obstacle.slot);
  return scene.world.RemoveBody(obstacle);
}

Status PhysicsWorld::Step() {
  State& state = *state_;
  ++state.tick;
  std::erase_if(state.scripted,
                [&](uint32_t index) { return !state.RunScript(state.scene.bodies[index]); });
  if (!state.dynamics) return {};
  FOOTHOLD_RETURN_IF_ERROR(state.dynamics->Step(state.scripted));
  state.RemoveFallenBodies();
  return {};
}

const CollisionWorld& PhysicsWorld::collision() const { return state_->scene.world; }

void PhysicsWorld::ClearChanges() { state_->scene.world.ClearChanges(); }

void PhysicsWorld::Hash(Hasher& hasher) const { HashState(hasher, *this); }

void PhysicsWorld::Persist(Archive& archive) {
  State& state = *state_;
  archive.Field("tick", state.tick)
      .Unbounded("history", state.history)
      .Field("scripted", state.scripted);
  state.PersistScene(archive);
  if (state.dynamics) state.dynamics->Persist(archive);
}

std::string MujocoVersion() { return mj_versionString(); }

}  // namespace foothold::sim
