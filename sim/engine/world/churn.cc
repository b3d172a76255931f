#include "sim/engine/world/churn.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "scenarios/schema/limits.h"
#include "sim/engine/world/walls.h"

namespace foothold::sim {
namespace {

constexpr int kTriesForASite = 16;

}  // namespace

Status Churn::Bind(const ScenarioAgents& scenario_agents) {
  const double by_area = spec_.obstacles_per_second_per_100_m2();
  const double per_second =
      by_area > 0 ? by_area * world_.GroundArea() / 100 : spec_.obstacles_per_second();
  if (per_second == 0) return {};
  const double seconds = 1.0 * scenario_.spec.max_ticks() / scenario_.spec.tick_rate_hz();
  if (const double alive = per_second * std::min(spec_.mean_lifetime_seconds(), seconds);
      alive > scenarios::kMostBodies) {
    return BindingError(
        scenario_, "churn",
        std::format("about {:.0f} obstacles at a time are past the limit of {} bodies", alive,
                    scenarios::kMostBodies));
  }
  obstacles_per_tick_ = per_second / scenario_.spec.tick_rate_hz();
  sites_ = FindChurnSites(spec_, world_, scenario_agents);
  const char* where =
      spec_.placement() == v1::Churn::ANYWHERE ? "on the floor" : "on the agents' routes";
  if (sites_.corners.empty() && spec_.mix().block() + spec_.mix().raise_cost() > 0) {
    return BindingError(
        scenario_, "churn",
        std::format(
            "with seed {}, there is no room {} for an obstacle of {} x {} cells that spares "
            "every start and goal",
            seed_, where, sites_.side, sites_.side));
  }
  if (sites_.doors.empty() && spec_.mix().open() > 0) {
    return BindingError(
        scenario_, "churn.mix.open",
        std::format("with seed {}, no wall of the grid can be opened: it must be at most {} m "
                    "thick, with floor on both sides for {} cells",
                    seed_, kThickestDoorway, sites_.side));
  }
  if (!spec_.keep_connected()) return {};
  for (nav::ProfileId profile = 0; profile < world_.map().profiles().size(); ++profile)
    connectivity_.emplace_back(world_.first_task_map(), profile);
  return {};
}

void Churn::Run(Tick now) {
  if (obstacles_per_tick_ == 0) return;
  spawner_.Retry();
  const bool over = spec_.until_tick() > 0 && now >= spec_.until_tick();
  for (Obstacle& obstacle : obstacles_) {
    if (over) obstacle.ends_at = now;
    if (obstacle.ends_at <= now) {
      End(obstacle);
    } else if (obstacle.effect == Effect::kBlock && !obstacle.box) {
      TryPlace(obstacle);
    }
  }
  std::erase_if(obstacles_, [now](const Obstacle& obstacle) { return obstacle.ends_at <= now; });
  if (over) return;

  const int64_t arrivals = RandomStream(seed_, "churn arrivals", now).Poisson(obstacles_per_tick_);
  for (int64_t i = 0; i < arrivals; ++i) {
    RandomStream random(seed_, "churn obstacle", now, i);
    if (const std::optional<Obstacle> drawn = Draw(random, now))
      Begin(obstacles_.emplace_back(*drawn));
  }
}

std::optional<Churn::Obstacle> Churn::Draw(RandomStream& random, Tick now) {
  const v1::Churn::Mix& mix = spec_.mix();
  const double share = random.Uniform() * (mix.block() + mix.open() + mix.raise_cost());
  const double lifetime =
      random.Exponential(spec_.mean_lifetime_seconds()) * scenario_.spec.tick_rate_hz();
  Obstacle obstacle = {.ends_at = now + std::max<Tick>(1, std::llround(lifetime))};
  if (share >= mix.block())
    obstacle.effect = share < mix.block() + mix.open() ? Effect::kOpen : Effect::kRaiseCost;
  for (int attempt = 0; attempt < kTriesForASite; ++attempt) {
    obstacle.site = random.Below(obstacle.effect == Effect::kOpen ? sites_.doors.size()
                                                                  : sites_.corners.size());
    if (IsUsable(obstacle)) return obstacle;
  }
  ++left_out_;
  return std::nullopt;
}

bool Churn::IsUsable(const Obstacle& obstacle) {
  // A second obstacle in the same place would change nothing, and still be counted.
  const auto repeats = [&](const Obstacle& other) {
    if (other.effect != obstacle.effect) return false;
    return obstacle.effect == Effect::kOpen ? DoorOf(other) == DoorOf(obstacle)
                                            : CellsOf(other).min == CellsOf(obstacle).min;
  };
  if (std::ranges::any_of(obstacles_, repeats)) return false;
  return obstacle.effect != Effect::kBlock ||
         std::ranges::all_of(
             connectivity_, [&](Connectivity& floor) { return floor.Survives(CellsOf(obstacle)); });
}

void Churn::Begin(Obstacle& obstacle) {
  ++scheduled_;
  switch (obstacle.effect) {
    case Effect::kBlock:
      for (Connectivity& floor : connectivity_) floor.AddBox(CellsOf(obstacle));
      TryPlace(obstacle);
      boxes_deferred_ += obstacle.box ? 0 : 1;
      return;
    case Effect::kOpen:
      return spawner_.Remove(DoorOf(obstacle));
    case Effect::kRaiseCost:
      return CellsOf(obstacle).ForEach(
          [&](nav::Cell cell) { world_.AddSurcharge(cell, spec_.cost_factor()); });
  }
}

void Churn::End(const Obstacle& obstacle) {
  switch (obstacle.effect) {
    case Effect::kBlock:
      for (Connectivity& floor : connectivity_) floor.RemoveBox(CellsOf(obstacle));
      if (obstacle.box) world_.physics().RemoveObstacle(obstacle.box);
      return;
    case Effect::kOpen:
      return spawner_.Spawn(DoorOf(obstacle));
    case Effect::kRaiseCost:
      return CellsOf(obstacle).ForEach([&](nav::Cell cell) { world_.RemoveSurcharge(cell); });
  }
}

void Churn::TryPlace(Obstacle& obstacle) {
  const Aabb box = Block(world_.map().grid(), CellsOf(obstacle), world_.wall_height());
  if (spawner_.HasRoomFor(BoxFilling(box))) obstacle.box = world_.physics().AddObstacle(box);
}

void Churn::Persist(Archive& archive) {
  archive.Field("obstacles", obstacles_)
      .Field("scheduled", scheduled_)
      .Field("left_out", left_out_);
  archive.Field("boxes_deferred", boxes_deferred_).Field("spawner", spawner_);
  if (!archive.restoring()) return;
  for (const Obstacle& obstacle : obstacles_) {
    const size_t sites =
        obstacle.effect == Effect::kOpen ? sites_.doors.size() : sites_.corners.size();
    if (!archive.Require(obstacle.effect <= Effect::kRaiseCost && obstacle.site < sites,
                         "an obstacle has no site"))
      return;
    if (obstacle.effect != Effect::kBlock) continue;
    for (Connectivity& floor : connectivity_) floor.AddBox(CellsOf(obstacle));
  }
}

}  // namespace foothold::sim
