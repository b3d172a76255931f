// How a ShapeWorld is edited, saved and restored. Its queries are in shape_world_queries.cc.
#include "foothold/geometry/shape_world.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/check.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "runtime/geometry/box_tree.h"
#include "runtime/geometry/solid.h"

namespace foothold {
namespace {

template <typename Slot>
uint32_t TakeSlot(std::vector<Slot>& slots, std::vector<uint32_t>& free_slots) {
  if (free_slots.empty()) {
    slots.emplace_back();
    return static_cast<uint32_t>(slots.size() - 1);
  }
  const uint32_t slot = free_slots.back();
  free_slots.pop_back();
  return slot;
}

// True if `slots` lists each of 0 to count - 1 once.
bool AccountsForAll(std::vector<uint32_t> slots, size_t count) {
  std::ranges::sort(slots);
  return slots.size() == count && std::ranges::adjacent_find(slots) == slots.end() &&
         (slots.empty() || slots.back() < count);
}

bool HasNegativeId(const ShapeTraits& traits) {
  return std::min(traits.body_id, traits.shape_id) < kNoId;
}

}  // namespace

BodyHandle ShapeWorld::AddBody(std::span<const PosedShape> shapes, const Pose& pose) {
  const uint32_t slot = TakeSlot(bodies_, free_bodies_);
  BodySlot& body = bodies_[slot];
  FOOTHOLD_CHECK(!body.alive && body.shapes.empty(), "a free body slot is empty");
  body.alive = true;
  body.state = {pose};
  const BodyHandle handle = {id_, slot, ++body.generation};

  // Doubling would waste much memory on the walls of a large map.
  if (shapes.size() > shapes_.capacity()) shapes_.reserve(shapes_.size() + shapes.size() * 9 / 8);
  for (size_t i = 0; i < shapes.size(); ++i) {
    const uint32_t shape = TakeSlot(shapes_, free_shapes_);
    FOOTHOLD_CHECK(!shapes_[shape].body, "a free shape slot belongs to no body");
    shapes_[shape].handle = {id_, shape, shapes_[shape].handle.generation + 1};
    body.shapes.push_back(shape);
  }
  Install(handle, shapes);
  for (const uint32_t shape : body.shapes) changes_.push_back(shapes_[shape].solid.Bounds());
  ReportChanged(handle);
  CheckShapeCount();
  return handle;
}

BodyHandle ShapeWorld::AddBody(const Shape& shape, const Pose& pose) {
  const PosedShape centred = {shape};
  return AddBody({&centred, 1}, pose);
}

BodyHandle ShapeWorld::AddBox(const Aabb& box) {
  const PosedShape filling = BoxFilling(box);
  return AddBody(filling.shape, filling.pose);
}

void ShapeWorld::Install(BodyHandle body, std::span<const PosedShape> shapes) {
  const BodySlot& owner = bodies_[body.slot];
  local_shapes_.reserve(shapes_.capacity());
  local_shapes_.resize(shapes_.size());
  batch_.clear();
  for (uint32_t i = 0; i < shapes.size(); ++i) {
    ShapeSlot& shape = shapes_[owner.shapes[i]];
    shape = {shape.handle, shape.traits, body, Solid(owner.state.pose * shapes[i]), i};
    local_shapes_[shape.handle.slot] = shapes[i];
    has_negative_ids_ |= HasNegativeId(shape.traits);
    if (shape.solid.kind == Solid::Kind::kGround) {
      grounds_.push_back(shape.handle.slot);
    } else {
      batch_.push_back({shape.handle.slot, shape.solid.Bounds()});
    }
  }
  tree_.Insert(batch_);
}

void ShapeWorld::CheckShapeCount() const {
  FOOTHOLD_CHECK(tree_.size() + grounds_.size() + free_shapes_.size() == shapes_.size(),
                 "each shape slot is in the tree, or a ground, or free");
}

bool ShapeWorld::RemoveBody(BodyHandle body) {
  if (!Holds(body)) return false;
  BodySlot& removed = bodies_[body.slot];
  for (const uint32_t slot : removed.shapes) {
    ShapeSlot& shape = shapes_[slot];
    FOOTHOLD_CHECK(shape.body == body, "a body lists only its own shapes");
    changes_.push_back(shape.solid.Bounds());
    if (std::erase(grounds_, slot) == 0) tree_.Remove(slot);
    shape = {shape.handle};
    local_shapes_[slot] = {};
  }
  free_shapes_.insert(free_shapes_.end(), removed.shapes.rbegin(), removed.shapes.rend());
  removed.shapes.clear();
  removed.alive = false;
  removed.kind.clear();
  free_bodies_.push_back(body.slot);
  ReportChanged(body);
  CheckShapeCount();
  return true;
}

bool ShapeWorld::SetPose(BodyHandle body, const Pose& pose) {
  if (!Holds(body)) return false;
  BodySlot& moved = bodies_[body.slot];
  if (moved.state.pose == pose) return true;
  moved.state.pose = pose;
  for (const uint32_t slot : moved.shapes) {
    ShapeSlot& shape = shapes_[slot];
    const Aabb before = shape.solid.Bounds();
    shape.solid = Solid(pose * local_shapes_[slot]);
    const Aabb after = shape.solid.Bounds();
    if (shape.solid.kind != Solid::Kind::kGround) tree_.Move({slot, after});
    if (BoxesMeet(before, after)) {
      changes_.push_back(Union(before, after));
    } else {
      changes_.insert(changes_.end(), {before, after});
    }
  }
  ReportChanged(body);
  return true;
}

bool ShapeWorld::SetVelocity(BodyHandle body, const Vec3& linear, const Vec3& angular) {
  if (!Holds(body)) return false;
  BodyState& state = bodies_[body.slot].state;
  const bool was_moving = state.IsMoving();
  const bool differs = state.linear_velocity != linear || state.angular_velocity != angular;
  state.linear_velocity = linear;
  state.angular_velocity = angular;
  if (differs) ReportChanged(body);
  if (state.IsMoving() == was_moving) return true;
  for (const uint32_t slot : bodies_[body.slot].shapes)
    changes_.push_back(shapes_[slot].solid.Bounds());
  return true;
}

void ShapeWorld::ReportChanged(BodyHandle body) {
  if (changed_bodies_.empty() || changed_bodies_.back() != body) changed_bodies_.push_back(body);
  UpdateMoving(body);
}

void ShapeWorld::UpdateMoving(BodyHandle body) {
  auto place = std::ranges::lower_bound(moving_, body, {}, &MovingBody::body);
  const bool listed = place != moving_.end() && place->body == body;
  const BodyState& state = bodies_[body.slot].state;
  const std::optional<Aabb> extent = state.IsMoving() ? ExtentOf(body) : std::nullopt;
  if (extent) {
    if (!listed) place = moving_.emplace(place);
    *place = {body, state, *extent};
  } else if (listed) {
    moving_.erase(place);
  }
}

std::optional<Aabb> ShapeWorld::ExtentOf(BodyHandle body) const {
  std::optional<Aabb> extent;
  if (!Holds(body)) return extent;
  for (const uint32_t slot : bodies_[body.slot].shapes) {
    const Aabb box = shapes_[slot].solid.Bounds();
    extent = Union(extent.value_or(box), box);
  }
  return extent;
}

bool ShapeWorld::SetKind(BodyHandle body, std::string_view kind) {
  if (!Holds(body)) return false;
  bodies_[body.slot].kind = kind;
  return true;
}

std::string_view ShapeWorld::KindOf(BodyHandle body) const {
  return Holds(body) ? bodies_[body.slot].kind : std::string_view();
}

bool ShapeWorld::SetTraits(BodyHandle body, const ShapeTraits& traits) {
  if (!Holds(body)) return false;
  has_negative_ids_ |= HasNegativeId(traits);
  for (const uint32_t slot : bodies_[body.slot].shapes) {
    ShapeSlot& shape = shapes_[slot];
    shape.traits = traits;
    if (traits.shape_id != kNoId) {
      shape.traits.shape_id = static_cast<int32_t>((traits.shape_id + shape.index) & INT32_MAX);
    }
  }
  return true;
}

bool ShapeWorld::IsConvex(ShapeHandle shape) const {
  return !IsValid(shape) || !std::holds_alternative<MeshShape>(local_shapes_[shape.slot].shape);
}

ShapeTraits ShapeWorld::TraitsOf(ShapeHandle shape) const {
  return BodyOf(shape) ? shapes_[shape.slot].traits : ShapeTraits{};
}

int32_t ShapeWorld::IdOf(BodyHandle body) const {
  if (!Holds(body) || bodies_[body.slot].shapes.empty()) return kNoId;
  return shapes_[bodies_[body.slot].shapes[0]].traits.body_id;
}

BodyHandle ShapeWorld::FindBody(int32_t id) const {
  for (uint32_t slot = 0; id != kNoId && slot < bodies_.size(); ++slot) {
    const BodyHandle body = {id_, slot, bodies_[slot].generation};
    if (IdOf(body) == id) return body;
  }
  return {};
}

ShapeHandle ShapeWorld::FindShape(BodyHandle body, int32_t id) const {
  if (id == kNoId || !Holds(body)) return {};
  for (const uint32_t slot : bodies_[body.slot].shapes) {
    if (shapes_[slot].traits.shape_id == id) return shapes_[slot].handle;
  }
  return {};
}

bool ShapeWorld::Holds(BodyHandle body) const {
  return body.owner == id_ && body.slot < bodies_.size() && bodies_[body.slot].alive &&
         bodies_[body.slot].generation == body.generation;
}

std::optional<BodyState> ShapeWorld::StateOf(BodyHandle body) const {
  if (!Holds(body)) return std::nullopt;
  return bodies_[body.slot].state;
}

BodyHandle ShapeWorld::BodyOf(ShapeHandle shape) const {
  const bool current = shape.slot < shapes_.size() && shapes_[shape.slot].handle == shape;
  return current ? shapes_[shape.slot].body : BodyHandle{};
}

std::optional<ShapeWorld::ShapeInfo> ShapeWorld::Describe(ShapeHandle shape) const {
  const BodyHandle body = BodyOf(shape);
  if (!body) return std::nullopt;
  const ShapeSlot& slot = shapes_[shape.slot];
  return ShapeInfo{body, slot.index, bodies_[body.slot].state.pose * local_shapes_[shape.slot]};
}

void ShapeWorld::BodySlot::Persist(Archive& archive) {
  archive.Field("generation", generation).Field("alive", alive).Field("pose", state.pose);
  archive.Field("linear_velocity", state.linear_velocity);
  archive.Field("angular_velocity", state.angular_velocity).Field("shapes", shapes);
  archive.Unhashed("kind", kind);
}

void ShapeWorld::Persist(Archive& archive, const ShapeSource& shapes_of) {
  if (archive.restoring()) *this = ShapeWorld(id_);
  archive.Field("bodies", bodies_).Field("shapes", shapes_);
  archive.Field("free_bodies", free_bodies_).Field("free_shapes", free_shapes_);

  std::vector<Vec3> corners;
  for (const Aabb& change : changes_) corners.insert(corners.end(), {change.min, change.max});
  archive.Field("changes", corners).Unhashed("changed_bodies", changed_bodies_);
  if (!archive.restoring() || !archive.ok()) return;
  for (size_t i = 0; i + 1 < corners.size(); i += 2)
    changes_.push_back({corners[i], corners[i + 1]});
  Reinstall(archive, shapes_of);
}

void ShapeWorld::Reinstall(Archive& archive, const ShapeSource& shapes_of) {
  std::vector<uint32_t> body_slots = free_bodies_;
  std::vector<uint32_t> shape_slots = free_shapes_;
  bool sound = true;
  for (uint32_t slot = 0; slot < bodies_.size(); ++slot) {
    const BodySlot& body = bodies_[slot];
    if (body.alive) body_slots.push_back(slot);
    shape_slots.insert(shape_slots.end(), body.shapes.begin(), body.shapes.end());
    sound &= body.alive ? IsRigid(body.state.pose) : body.shapes.empty();
    sound &=
        std::isfinite(Length(body.state.linear_velocity) + Length(body.state.angular_velocity));
  }
  for (uint32_t slot = 0; slot < shapes_.size(); ++slot) sound &= shapes_[slot].handle.slot == slot;
  sound &=
      AccountsForAll(body_slots, bodies_.size()) && AccountsForAll(shape_slots, shapes_.size());
  if (!archive.Require(sound, "the saved bodies and shapes are inconsistent")) return;

  for (uint32_t slot = 0; slot < bodies_.size(); ++slot) {
    if (!bodies_[slot].alive) continue;
    const BodyHandle body = {id_, slot, bodies_[slot].generation};
    const std::span<const PosedShape> shapes = shapes_of(body);
    if (!archive.Require(shapes.size() == bodies_[slot].shapes.size(),
                         "a body's shape count differs"))
      return;
    Install(body, shapes);
    UpdateMoving(body);
  }
  CheckShapeCount();
}

}  // namespace foothold
