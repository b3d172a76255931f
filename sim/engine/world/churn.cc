#include "sim/engine/world/churn.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "scenarios/schema/limits.h"

namespace foothold::sim {
namespace {

using nav::Location;

constexpr int kTriesForASite = 16;

// The churn as it would be with only obstacles of that size.
v1::Churn WithSizeOf(const v1::Churn::Kind& kind, v1::Churn churn) {
  if (kind.has_size_m()) churn.set_size_m(kind.size_m());
  if (kind.has_size_cells()) {
    churn.clear_size_m();
    churn.set_size_cells(kind.size_cells());
  }
  return churn;
}

Lifetime LifetimeOf(const v1::Churn::Kind& kind, const v1::Churn& churn) {
  return {kind.lifetime(),
          kind.has_mean_lifetime_seconds() ? kind.mean_lifetime_seconds()
                                           : churn.mean_lifetime_seconds(),
          kind.sigma(), kind.alpha()};
}

}  // namespace

Status Churn::Bind(const ScenarioAgents& scenario_agents) {
  if (scenario_.churn_replay) replay_.emplace(scenario_, world_, spawner_);
  const double by_area = spec_.obstacles_per_second_per_100_m2();
  if (by_area == 0 && spec_.obstacles_per_second() == 0) return {};
  const UsedFloors& floors = floors_.emplace(world_, scenario_agents.places());
  const double per_second =
      by_area > 0 ? by_area * floors.Area() / 100 : spec_.obstacles_per_second();
  if (per_second == 0) return {};
  obstacles_per_tick_ = per_second / scenario_.spec.tick_rate_hz();
  kinds_.push_back({"block",
                    spec_.kinds().empty() ? 1.0 : 0.0,
                    {.mean_seconds = spec_.mean_lifetime_seconds()}});
  for (const v1::Churn::Kind& kind : spec_.kinds())
    kinds_.push_back({kind.name(), kind.share(), LifetimeOf(kind, spec_)});
  for (const Kind& kind : kinds_) total_share_ += kind.share;
  FOOTHOLD_RETURN_IF_ERROR(CheckNumber(per_second));
  FOOTHOLD_RETURN_IF_ERROR(FindSites(scenario_agents));
  if (!spec_.keep_connected()) return {};
  for (nav::ProfileId profile = 0; profile < world_.map().profiles().size(); ++profile)
    connectivity_.emplace_back(world_.first_task_map(), profile);
  return {};
}

Status Churn::CheckNumber(double obstacles_per_second) const {
  const double seconds = 1.0 * scenario_.spec.max_ticks() / scenario_.spec.tick_rate_hz();
  double alive = 0;
  for (const Kind& kind : kinds_) {
    alive += obstacles_per_second * kind.share / total_share_ *
             std::min(kind.lifetime.mean_seconds, seconds);
  }
  if (alive <= scenarios::kMostBodies) return {};
  return BindingError(
      scenario_, "churn",
      std::format("about {:.0f} obstacles at a time are past the limit of {} bodies", alive,
                  scenarios::kMostBodies));
}

Status Churn::FindSites(const ScenarioAgents& scenario_agents) {
  const v1::Churn::Mix& mix = spec_.mix();
  for (int i = 0; i < std::ssize(kinds_); ++i) {
    ChurnSites& sites = kinds_[i].sites;
    sites = FindChurnSites(i == 0 ? spec_ : WithSizeOf(spec_.kinds(i - 1), spec_), world_, *floors_,
                           scenario_agents);
    const bool needs_floor =
        (mix.block() > 0 && kinds_[i].share > 0) || (i == 0 && mix.raise_cost() > 0);
    if (!sites.corners.empty() || !needs_floor) continue;
    const char* where =
        spec_.placement() == v1::Churn::ANYWHERE ? "on the floor" : "on the agents' routes";
    return BindingError(
        scenario_, i == 0 ? "churn" : std::format("churn.kinds[{}]", i - 1),
        std::format(
            "with seed {}, there is no room {} for an obstacle of {} x {} cells that spares "
            "every start and goal",
            seed_, where, sites.side, sites.side));
  }
  if (!kinds_[0].sites.doors.empty() || mix.open() == 0) return {};
  return BindingError(
      scenario_, "churn.mix.open",
      std::format("with seed {}, no wall of the grid can be opened: it must be at most {} m "
                  "thick, with floor on both sides for {} cells",
                  seed_, kThickestDoorway, kinds_[0].sites.side));
}

void Churn::Run(Tick now) {
  const bool over = spec_.until_tick() > 0 && now >= spec_.until_tick();
  if (replay_) over ? replay_->Clear() : replay_->Run(now);
  if (obstacles_per_tick_ == 0) return;
  spawner_.Retry();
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

size_t Churn::DrawKindOfBox(RandomStream& random) const {
  if (kinds_.size() == 1) return 0;
  double left = random.Uniform() * total_share_;
  size_t drawn = 0;
  for (size_t i = 0; i < kinds_.size() && left >= 0; ++i) {
    if (kinds_[i].share > 0) drawn = i;
    left -= kinds_[i].share;
  }
  return drawn;
}

std::optional<Churn::Obstacle> Churn::Draw(RandomStream& random, Tick now) {
  const v1::Churn::Mix& mix = spec_.mix();
  const double share = random.Uniform() * (mix.block() + mix.open() + mix.raise_cost());
  Obstacle obstacle;
  if (share < mix.block()) {
    obstacle.kind = DrawKindOfBox(random);
  } else {
    obstacle.effect = share < mix.block() + mix.open() ? Effect::kOpen : Effect::kRaiseCost;
  }
  // A heavy tail goes far past the end of any run.
  const double lifetime =
      std::min(kinds_[obstacle.kind].lifetime.Draw(random) * scenario_.spec.tick_rate_hz(),
               static_cast<double>(Archive::kLargestCount) / 2);
  obstacle.ends_at = now + std::max<Tick>(1, std::llround(lifetime));
  for (int attempt = 0; attempt < kTriesForASite; ++attempt) {
    obstacle.site = random.Below(CountSites(obstacle));
    if (IsUsable(obstacle)) return obstacle;
  }
  ++left_out_;
  return std::nullopt;
}

bool Churn::IsUsable(const Obstacle& obstacle) {
  // A second obstacle in the same place would change nothing, and still be counted.
  const auto repeats = [&](const Obstacle& other) {
    if (other.effect != obstacle.effect || other.kind != obstacle.kind) return false;
    return obstacle.effect == Effect::kOpen ? DoorOf(other) == DoorOf(obstacle)
                                            : CornerOf(other) == CornerOf(obstacle);
  };
  if (std::ranges::any_of(obstacles_, repeats)) return false;
  return obstacle.effect != Effect::kBlock ||
         std::ranges::all_of(connectivity_,
                             [&](Connectivity& floor) { return floor.Survives(BoxOf(obstacle)); });
}

void Churn::Begin(Obstacle& obstacle) {
  ++scheduled_;
  switch (obstacle.effect) {
    case Effect::kBlock:
      for (Connectivity& floor : connectivity_) floor.AddBox(BoxOf(obstacle));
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
      for (Connectivity& floor : connectivity_) floor.RemoveBox(BoxOf(obstacle));
      if (obstacle.box) world_.physics().RemoveObstacle(obstacle.box);
      return;
    case Effect::kOpen:
      return spawner_.Spawn(DoorOf(obstacle));
    case Effect::kRaiseCost:
      return CellsOf(obstacle).ForEach([&](nav::Cell cell) { world_.RemoveSurcharge(cell); });
  }
}

Connectivity::Box Churn::BoxOf(const Obstacle& obstacle) const {
  const nav::NavMap& map = world_.first_task_map();
  int32_t lowest_mm = INT32_MAX;
  int32_t highest_mm = INT32_MIN;
  int32_t ceiling_mm = nav::Surface::kSky;
  const int side = SitesOf(obstacle).side;
  std::optional<Location> row = CornerOf(obstacle);
  for (int y = 0; row && y < side; ++y, row = floors_->Beside(*row, {0, 1})) {
    std::optional<Location> at = row;
    for (int x = 0; at && x < side; ++x, at = floors_->Beside(*at, {1, 0})) {
      const nav::Surface& floor = *map.surface(*at);
      lowest_mm = std::min(lowest_mm, floor.floor_mm - floor.tilt_mm());
      highest_mm = std::max(highest_mm, floor.floor_mm + floor.tilt_mm());
      if (floors_->Has({at->cell, at->layer + 1}))
        ceiling_mm = std::min(ceiling_mm, floor.ceiling_mm);
    }
  }
  // A ceiling may be the very sheet that is the next floor, and both heights are rounded.
  const double under_ceiling = nav::Metres(std::max(ceiling_mm - 2, lowest_mm + 1));
  return {CellsOf(obstacle), nav::Metres(lowest_mm),
          std::min(nav::Metres(highest_mm) + world_.wall_height(), under_ceiling)};
}

void Churn::TryPlace(Obstacle& obstacle) {
  const auto [cells, bottom, top] = BoxOf(obstacle);
  const Rect area = world_.map().grid().Area(cells);
  const Aabb box = {WithZ(area.min, bottom), WithZ(area.max, top)};
  if (spawner_.HasRoomFor(BoxFilling(box)))
    obstacle.box = world_.physics().AddObstacle(box, kinds_[obstacle.kind].name);
}

void Churn::Persist(Archive& archive) {
  archive.Field("obstacles", obstacles_)
      .Field("scheduled", scheduled_)
      .Field("left_out", left_out_);
  archive.Field("boxes_deferred", boxes_deferred_).Field("spawner", spawner_);
  if (replay_) archive.Field("replay", *replay_);
  if (!archive.restoring()) return;
  for (const Obstacle& obstacle : obstacles_) {
    if (!archive.Require(obstacle.effect <= Effect::kRaiseCost && obstacle.kind < kinds_.size() &&
                             obstacle.site < CountSites(obstacle),
                         "an obstacle's effect or site does not exist"))
      return;
    if (obstacle.effect != Effect::kBlock) continue;
    for (Connectivity& floor : connectivity_) floor.AddBox(BoxOf(obstacle));
  }
}

}  // namespace foothold::sim
