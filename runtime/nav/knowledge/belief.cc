#include "runtime/nav/knowledge/belief.h"

#include <algorithm>
#include <cmath>

#include "runtime/core/random.h"
#include "runtime/core/sorting.h"

namespace foothold::nav {
namespace {

// A touch shows what lies within this many metres of the body.
constexpr double kTouchReach = 0.25;

Tick WholeTicks(double seconds, double tick_seconds) {
  return std::llround(seconds / tick_seconds);
}

Tick TicksToForget(const Knowledge& knowledge, double tick_seconds) {
  const double seconds = knowledge.sensing.value_or(Sensing{}).forget_seconds;
  return seconds > 0 ? std::max<Tick>(1, WholeTicks(seconds, tick_seconds)) : 0;
}

uint64_t KeyOfPlace(Cell place) { return Hasher().Add(place.x, place.y).value(); }

}  // namespace

Belief::Belief(const Knowledge& knowledge, double tick_seconds, const CollisionWorld& world,
               const NavMap& true_map, const ObstacleList& true_obstacles)
    : knowledge_(knowledge),
      tick_seconds_(tick_seconds),
      world_(world),
      map_(true_map, TicksToForget(knowledge, tick_seconds)),
      obstacles_(true_obstacles, TicksToForget(knowledge, tick_seconds)) {
  if (knowledge.sensing) sensor_.emplace(world, *knowledge.sensing);
}

Perception Belief::Update(Tick now, std::span<const CellChange> true_changes,
                          const Roster& roster) {
  map_.OnTrueChanges(true_changes);
  if (sensor_) {
    sensor_->Place(roster);
    map_.Look(*sensor_, now);
    obstacles_.Look(*sensor_, now);
    if (sensor_->sensing().false_obstacles_per_second > 0) AddPhantoms(now);
  } else {
    map_.NoticeAll(now);
    obstacles_.NoticeAll(world_.changed_bodies(), now);
  }
  for (const auto& [feet, id] : touches_) {
    const Profile& profile = map().profile(id);
    map_.Feel(feet, profile.body, profile.footprint() + kTouchReach, /*with_links=*/true);
  }
  touches_.clear();
  // The guard sees no hole and no cost, so an agent would otherwise never learn what it stands on.
  for (const AgentId id : roster.ids()) {
    const Profile& profile = roster.profile(id);
    map_.Feel(roster[id].feet(), profile.body, profile.footprint(), /*with_links=*/false);
  }

  if (IsBatchDue(now)) released_ = now - WholeTicks(knowledge_.delay_seconds, tick_seconds_);
  obstacles_.Commit(released_);
  const size_t most_chunks = knowledge_.chunks_per_tick > 0 ? knowledge_.chunks_per_tick : SIZE_MAX;
  const std::span<const CellChange> changes = map_.Commit(now, released_, most_chunks);
  return {changes, Told(changes, now), obstacles_.obstacles(), NoticedMovingBodies()};
}

bool Belief::IsBatchDue(Tick now) const {
  const auto batches_by = [&](Tick tick) {
    constexpr double kRounding = 1e-9;
    return std::floor(static_cast<double>(tick) * tick_seconds_ * knowledge_.update_hz + kRounding);
  };
  return knowledge_.update_hz == 0 || batches_by(now) != batches_by(now - 1);
}

// Phantoms are drawn for tiles of the map, and not for agents, so that contenders meet the same
// ones wherever they look at the same place.
void Belief::AddPhantoms(Tick now) {
  const Sensing& sensing = sensor_->sensing();
  const Grid& grid = map().grid();
  const int side =
      std::clamp(Floor(2 * sensing.range / grid.cell_size), 1, std::max(grid.columns, grid.rows));
  tiles_.clear();
  for (const Sensor::Eye& eye : sensor_->eyes()) {
    const Rect reach = sensor_->Reach(eye);
    const auto [low, high] = grid.Clip({grid.CellAt(reach.min), grid.CellAt(reach.max)});
    if (CellRect{low, high}.empty()) continue;
    CellRect{{low.x / side, low.y / side}, {high.x / side, high.y / side}}.ForEach(
        [&](Cell tile) { tiles_.push_back(tile); });
  }
  SortAndDeduplicate(tiles_);

  // A cell is seen as soon as any of it is in range.
  const double reach = sensing.range / grid.cell_size + 2 / kPi;
  const double cells_in_view = std::max(1.0, sensing.field_of_view_radians / 2 * reach * reach);
  const double mean =
      sensing.false_obstacles_per_second * tick_seconds_ * side * side / cells_in_view;
  for (const Cell tile : tiles_) {
    RandomStream random(knowledge_.seed, "phantoms", KeyOfPlace(tile), now);
    for (int64_t left = random.Poisson(mean); left > 0; --left) {
      const int x = random.Between(0, side - 1);
      AddPhantomIfSeen(tile * side + Cell{x, random.Between(0, side - 1)}, now);
    }
  }
}

void Belief::AddPhantomIfSeen(Cell cell, Tick now) {
  const Rect area = map().grid().Area({cell, cell});
  for (Location at = {cell, 0}; map().surface(at) != nullptr; ++at.layer) {
    const double floor = map().Centre(at).z;
    for (const Sensor::Eye& eye : sensor_->eyes()) {
      if (std::abs(floor - eye.feet.z) > eye.body->height || !sensor_->SeesFloor(eye, area, floor))
        continue;
      map_.AddPhantom(at, now);
      return obstacles_.AddPhantom(
          map().grid().Index(cell),
          {WithZ(area.min, floor), WithZ(area.max, floor + eye.body->height)}, now);
    }
  }
}

// Cells that touch and change together make one change, so that an obstacle is lost as a whole.
std::span<const CellChange> Belief::Told(std::span<const CellChange> changes, Tick now) {
  if (knowledge_.loss == 0) return changes;
  told_.clear();
  std::vector<std::optional<bool>> lost(changes.size());
  std::vector<size_t> open;
  for (size_t first = 0; first < changes.size(); ++first) {
    if (!lost[first]) {
      lost[first] = RandomStream(knowledge_.seed, "loss", KeyOfPlace(changes[first].cell), now)
                        .Chance(knowledge_.loss);
      open.push_back(first);
    }
    while (!open.empty()) {
      const Cell cell = changes[open.back()].cell;
      open.pop_back();
      for (const Cell step : kSteps) {
        const size_t next =
            std::ranges::lower_bound(changes, cell + step, {}, &CellChange::cell) - changes.begin();
        if (next == changes.size() || changes[next].cell != cell + step || lost[next]) continue;
        lost[next] = lost[first];
        open.push_back(next);
      }
    }
    if (!*lost[first]) told_.push_back(changes[first]);
  }
  return told_;
}

// The guard does not wait for the map: it allows for a body as soon as that is noticed.
std::span<const MovingBody> Belief::NoticedMovingBodies() {
  if (!sensor_) return world_.moving_bodies();
  moving_.clear();
  for (const MovingBody& body : world_.moving_bodies()) {
    if (sensor_->SeenPart(body.body, body.extent)) moving_.push_back(body);
  }
  return moving_;
}

void Belief::Persist(Archive& archive) {
  archive.Field("map", map_).Unhashed("obstacles", obstacles_);
  archive.Field("released", released_).Field("touches", touches_);
  for (const auto& [feet, profile] : touches_) {
    archive.Require(profile < map().profiles().size() && std::isfinite(Length(feet)),
                    "a touch has no profile or place");
  }
}

}  // namespace foothold::nav
