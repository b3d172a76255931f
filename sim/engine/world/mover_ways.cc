// The part of Movers that gives each mover its way.
#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "foothold/core/math.h"
#include "runtime/core/random.h"
#include "scenarios/loading/tracks.h"
#include "scenarios/schema/limits.h"
#include "scenarios/tracks/track_file.h"
#include "sim/engine/world/movers.h"

namespace foothold::sim {
namespace {

Timetable PatrolOf(const v1::Movers& spec) {
  Timetable round(ToVec3(spec.waypoints(0)));
  for (const v1::Vec3& waypoint : spec.waypoints()) round.Go(ToVec3(waypoint), spec.speed());
  round.Go(ToVec3(spec.waypoints(0)), spec.speed());
  round.Repeat();
  return round;
}

// A box has room to turn.
double WidestRadius(const v1::Movers& spec) {
  return spec.has_box() ? Length(ToVec3(spec.box()).xy()) / 2 : spec.radius();
}

}  // namespace

Status Movers::Bind(std::span<const Place> places) {
  groups_.resize(scenario_.spec.movers_size());
  for (int group = 0; group < std::ssize(groups_); ++group) {
    const size_t first = movers_.size();
    for (uint64_t number = 0; number < CountMovers(scenario_, group); ++number)
      movers_.push_back({group, number, world_.first_mover() + movers_.size()});
    if (movers_.size() > first)
      FOOTHOLD_RETURN_IF_ERROR(BindGroup(std::span(movers_).subspan(first), places));
  }
  for (Mover& mover : movers_) {
    const Vec3 step = mover.way->At(SecondsOf(mover, 1)) - mover.way->At(SecondsOf(mover, 0));
    if (SpecOf(mover).has_box()) mover.yaw = Atan2(step.y, step.x);
  }
  std::ranges::stable_sort(movers_, {}, &Mover::enters_at);
  return {};
}

Status Movers::BindGroup(std::span<Mover> movers, std::span<const Place> places) {
  constexpr double kMostCells = 64;  // As for an agent's footprint.
  const v1::Movers& spec = SpecOf(movers[0]);
  const int index = movers[0].group;
  if (spec.has_tracks()) {
    for (Mover& mover : movers) BindTrack(mover);
    return {};
  }
  if (spec.pattern() == v1::Movers::PATROL) {
    SpreadAlong(PatrolOf(spec), movers);
    return {};
  }
  if (const double cell_size = world_.map().grid().cell_size;
      WidestRadius(spec) > kMostCells * cell_size) {
    return Misfit(index, "",
                  std::format("a radius of {:g} m is past the limit of {} cells of {} m",
                              WidestRadius(spec), kMostCells, cell_size));
  }
  Group& group = groups_[index];
  group.floor = std::make_unique<MoverFloor>(world_, WidestRadius(spec),
                                             spec.has_box() ? spec.box().z() : spec.height());
  if (spec.waypoints().empty()) {
    group.regions = group.floor->RegionsOn(UsedFloors(world_, places));
  } else if (spec.pattern() == v1::Movers::STRAIGHT) {
    return BindGivenLine(movers);
  } else {
    FOOTHOLD_RETURN_IF_ERROR(BindWaypoints(index));
  }
  for (Mover& mover : movers) FOOTHOLD_RETURN_IF_ERROR(BindDrawnWay(mover));
  return {};
}

void Movers::BindTrack(Mover& mover) {
  constexpr double kRounding = 1e-6;
  const auto& points = (*scenario_.tracks[mover.group])[mover.number].points;
  const Vec3 offset = ToVec3(SpecOf(mover).tracks().offset());
  const double begin = points[0].time;
  Timetable way(WithZ(points[0].place, 0) + offset);
  for (const scenarios::Track::Point& point : std::span(points).subspan(1))
    way.Reach(WithZ(point.place, 0) + offset, point.time - begin);
  mover.way = std::make_shared<const Timetable>(std::move(way));
  const double tick =
      std::min<double>(std::ceil(begin / tick_seconds_ - kRounding), scenarios::kMostTicks);
  mover.enters_at = static_cast<Tick>(tick);
  mover.head_start = tick * tick_seconds_ - begin;
}

void Movers::SpreadAlong(Timetable round, std::span<Mover> movers) {
  const auto way = std::make_shared<const Timetable>(std::move(round));
  for (Mover& mover : movers) {
    mover.way = way;
    mover.head_start =
        way->duration() * static_cast<double>(mover.number) / static_cast<double>(movers.size());
  }
}

Status Movers::BindGivenLine(std::span<Mover> movers) {
  const v1::Movers& spec = SpecOf(movers[0]);
  const Vec3 start = ToVec3(spec.waypoints(0));
  std::optional<Timetable> line = groups_[movers[0].group].floor->Shuttle(
      start, Normalized(ToVec3(spec.waypoints(1)).xy() - start.xy()), spec.speed());
  if (!line) return Misfit(movers[0].group, ".waypoints[0]", "a mover has no room to walk here");
  SpreadAlong(*std::move(line), movers);
  return {};
}

Status Movers::BindWaypoints(int group) {
  const v1::Movers& spec = scenario_.spec.movers(group);
  MoverFloor& floor = *groups_[group].floor;
  MoverFloor::Region& region = groups_[group].regions.emplace_back();
  for (int i = 0; i < spec.waypoints_size(); ++i) {
    const std::string field = std::format(".waypoints[{}]", i);
    const std::optional<MoverFloor::PlaceId> place = floor.PlaceAt(ToVec3(spec.waypoints(i)));
    if (!place) return Misfit(group, field, "a mover has no room to stand here");
    if (i > 0 && !floor.Walk(region[0], *place, spec.speed()))
      return Misfit(group, field, "a mover cannot walk here from the first waypoint");
    region.push_back(*place);
  }
  return {};
}

Status Movers::BindDrawnWay(Mover& mover) {
  constexpr int kTriesForALine = 64;
  Group& group = groups_[mover.group];
  size_t places = 0;
  for (const MoverFloor::Region& region : group.regions) places += region.size();
  RandomStream random(seed_, "mover start", mover.group, mover.number);
  for (int attempt = 0; places > 0 && attempt < kTriesForALine; ++attempt) {
    uint64_t place = random.Below(places);
    auto region = group.regions.begin();
    for (; place >= region->size(); ++region) place -= region->size();
    if (SpecOf(mover).pattern() == v1::Movers::WANDER) {
      mover.region = &*region;
      mover.from = place;
      PlanTrip(mover);
      return {};
    }
    const double angle = random.Uniform(0, 2 * kPi);
    if (std::optional<Timetable> line =
            group.floor->Shuttle(group.floor->PointOf((*region)[place]), {Cos(angle), Sin(angle)},
                                 SpecOf(mover).speed())) {
      mover.way = std::make_shared<const Timetable>(*std::move(line));
      return {};
    }
  }
  return Misfit(mover.group, "",
                std::format("with seed {}, the floors that agents use have no room for a mover "
                            "with a radius of {:g} m to walk",
                            seed_, WidestRadius(SpecOf(mover))));
}

void Movers::PlanTrip(Mover& mover) {
  const MoverFloor::Region& region = *mover.region;
  MoverFloor& floor = *groups_[mover.group].floor;
  RandomStream random(seed_, "mover trip", static_cast<uint64_t>(mover.group) << 32 | mover.number,
                      mover.trip);
  mover.to = (mover.from + 1 + random.Below(region.size() - 1)) % region.size();
  std::optional<Timetable> way =
      floor.Walk(region[mover.from], region[mover.to], SpecOf(mover).speed());
  // With no way there it stays, and draws again on the next tick.
  if (!way) mover.to = mover.from;
  mover.way = std::make_shared<const Timetable>(way ? *std::move(way)
                                                    : Timetable(floor.PointOf(region[mover.from])));
}

Error Movers::Misfit(int group, std::string_view field, std::string cause) const {
  return BindingError(scenario_, std::format("movers[{}]{}", group, field), std::move(cause));
}

}  // namespace foothold::sim
