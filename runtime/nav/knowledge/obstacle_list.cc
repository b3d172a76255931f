#include "runtime/nav/knowledge/obstacle_list.h"

#include <algorithm>
#include <functional>

namespace foothold::nav {

void Obstacle::Persist(Archive& archive) {
  archive.Field("id", id).Field("kind", kind);
  archive.Field("noticed_at", noticed_at).Field("updated_at", updated_at);
  archive.Field("min", extent.min).Field("max", extent.max).Field("velocity", velocity);
  archive.Require(Min(extent.min, extent.max) == extent.min && extent.max == extent.max,
                  "an obstacle's extent is inside out");
}

size_t ObstacleList::PlaceOf(uint64_t id) const {
  return std::ranges::lower_bound(obstacles_, id, {}, &Obstacle::id) - obstacles_.begin();
}

const Obstacle* ObstacleList::Find(BodyHandle body) const {
  const auto entry = std::ranges::lower_bound(ids_, body, {}, &Entry::first);
  return entry != ids_.end() && entry->first == body ? &obstacles_[PlaceOf(entry->second)]
                                                     : nullptr;
}

void ObstacleList::Set(BodyHandle body, const std::optional<Obstacle>& obstacle) {
  const auto entry = std::ranges::lower_bound(ids_, body, {}, &Entry::first);
  if (entry == ids_.end() || entry->first != body) {
    if (!obstacle) return;
    ids_.insert(entry, {body, ++last_id_});
    obstacles_.emplace_back(*obstacle).id = last_id_;
    bodies_.push_back(body);
    return;
  }
  const auto place = static_cast<ptrdiff_t>(PlaceOf(entry->second));
  if (obstacle) {
    Obstacle& known = obstacles_[place];
    known.updated_at = obstacle->updated_at;
    known.extent = obstacle->extent;
    known.velocity = obstacle->velocity;
  } else {
    obstacles_.erase(obstacles_.begin() + place);
    bodies_.erase(bodies_.begin() + place);
    ids_.erase(entry);
  }
}

void ObstacleList::Persist(Archive& archive) {
  archive.Field("obstacles", obstacles_).Field("bodies", bodies_).Field("last_id", last_id_);
  if (!archive.restoring()) return;
  const bool in_order = std::ranges::adjacent_find(obstacles_, std::greater_equal(),
                                                   &Obstacle::id) == obstacles_.end() &&
                        (obstacles_.empty() || obstacles_.back().id <= last_id_);
  if (!archive.Require(in_order && bodies_.size() == obstacles_.size(),
                       "the obstacles are out of order, or do not match their bodies"))
    return;
  ids_.clear();
  for (size_t i = 0; i < bodies_.size(); ++i) ids_.emplace_back(bodies_[i], obstacles_[i].id);
  std::ranges::sort(ids_);
}

ObstacleTracker::ObstacleTracker(const CollisionWorld& world) : world_(world) {
  for (const BodyHandle body : world.changed_bodies()) {
    if (const std::optional<BodyState> state = world.StateOf(body))
      first_poses_.emplace_back(body, state->pose);
  }
  std::ranges::sort(first_poses_, {}, [](const auto& first) { return first.first; });
}

void ObstacleTracker::Update(Tick now) {
  for (const BodyHandle body : world_.changed_bodies()) {
    const std::optional<Aabb> extent = world_.ExtentOf(body);
    if (!extent) {
      list_.Set(body, std::nullopt);
      continue;
    }
    const BodyState state = *world_.StateOf(body);
    const auto first = std::ranges::lower_bound(first_poses_, body, {},
                                                [](const auto& entry) { return entry.first; });
    if (first != first_poses_.end() && *first == std::pair(body, state.pose)) continue;
    // The ground has no middle.
    const Vec3 velocity = state.angular_velocity == Vec3{}
                              ? state.linear_velocity
                              : state.VelocityAt((extent->min + extent->max) / 2);
    list_.Set(body, Obstacle{.kind = std::string(world_.KindOf(body)),
                             .noticed_at = now,
                             .updated_at = now,
                             .extent = *extent,
                             .velocity = state.IsMoving() ? velocity : Vec3{}});
  }
  first_poses_ = {};
}

}  // namespace foothold::nav
