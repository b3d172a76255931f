#include "foothold/nav/path.h"

#include "foothold/nav/footprint.h"

namespace foothold::nav {
namespace {

// How far along `leg`, which begins at `begin` on the path, a cell first costs more than it did.
std::optional<double> FirstCostlier(const NavMap& map, const Path& path, const Leg& leg,
                                    double begin, const Sweeper& sweeper) {
  std::optional<double> first;
  if (map.uniform_cost() || leg.travel == Travel::kLink) return first;
  sweeper.ChargeLookups(map, leg);
  ForEachCrossing(map.grid(), leg.from.xy(), leg.to.xy(),
                  [&](Cell cell, double enter, double leave) {
                    if (!first && map.cost(cell) > path.GroundAt(begin + (enter + leave) / 2).cost)
                      first = enter;
                  });
  return first;
}

// A body that walks where the path's floor has gone is on the floor below. In the path's first cell
// it may stand on the very edge of the next.
Leg OnPresentFloor(const NavMap& map, const Path& path, Leg leg) {
  const Cell cell = map.grid().CellAt(leg.from.xy());
  if (!IsOnFoot(leg.travel) || map.FloorUnder(path.profile(), leg.from) != nullptr ||
      cell == map.grid().CellAt(path.PointAt(0).xy()))
    return leg;
  const int32_t feet_mm = Millimetres(leg.from.z);
  const Surface* below = map.PatchAt(leg.from.xy()).Find([&](const Surface& floor) {
    return floor.floor_mm + floor.tilt_mm() < feet_mm && feet_mm < floor.ceiling_mm;
  });
  if (below != nullptr) leg.from.z = Metres(below->floor_mm);
  return leg;
}

}  // namespace

std::optional<Path> Path::Make(const NavMap& map, ProfileId profile, const Route& route,
                               const Stamp& stamp, Tick tick, Sweeper& sweeper) {
  Path path;
  path.profile_ = profile;
  path.stamp_ = stamp;
  path.applied_at_ = tick;
  for (size_t i = 1; i < route.size(); ++i) {
    const Leg leg = LegTo(route, i);
    const Sweep sweep = sweeper.Probe(map, profile, leg);
    if (!sweep.clear()) return std::nullopt;
    if (leg.travel == Travel::kLink) {
      path.AddLink(map, leg, sweep);
    } else if (leg.length() >= kTouchMargin) {
      path.AddWalk(map, leg, sweep, sweeper);
    }
  }
  if (path.ground_.empty()) return std::nullopt;
  path.Summarise();
  return path;
}

void Path::IgnoreCosts() {
  for (Ground& ground : ground_) ground.cost = kInfinity;
  Summarise();
}

void Path::Summarise() {
  length_ = segments_.back().end;
  has_links_ = std::ranges::any_of(segments_, &Segment::is_link);
  only_floor_ = ground_.size() == 1 ? std::optional(Metres(ground_[0].floor_mm)) : std::nullopt;
  latest_ = 0;
  digest_.reset();
}

void Path::AddLink(const NavMap& map, const Leg& leg, const Sweep& sweep) {
  const double begin = segments_.empty() ? 0 : segments_.back().end;
  const double end = begin + map.FindLink(leg.from, leg.link)->length();
  segments_.push_back({leg, begin, end, sweep.lowest_mm, sweep.highest_mm});
  ground_.push_back({begin, Millimetres(leg.from.z)});
}

void Path::AddWalk(const NavMap& map, const Leg& leg, const Sweep& sweep, const Sweeper& sweeper) {
  const double begin = segments_.empty() ? 0 : segments_.back().end;
  segments_.push_back({leg, begin, begin + leg.length(), sweep.lowest_mm, sweep.highest_mm});
  sweeper.ChargeLookups(map, leg);
  sweeper.ForEachFloor(map, leg, [&](Cell cell, double enter, int32_t floor_mm) {
    const Ground ground = {begin + enter, floor_mm, map.cost(cell)};
    if (ground_.empty() || ground.floor_mm != ground_.back().floor_mm ||
        ground.cost != ground_.back().cost) {
      ground_.push_back(ground);
    }
  });
}

size_t Path::FindSegment(double along) const {
  const size_t passed =
      std::ranges::upper_bound(segments_, along, {}, &Segment::end) - segments_.begin();
  return latest_ = std::min(passed, segments_.size() - 1);
}

const Path::Ground& Path::GroundAt(double along) const {
  const auto next = std::ranges::upper_bound(ground_, along, {}, &Ground::begin);
  return next == ground_.begin() ? *next : *(next - 1);
}

Vec3 Path::PointAt(double along) const {
  const Segment& segment = segments_[SegmentAt(along)];
  if (along <= segment.begin) return segment.leg.from;
  if (along >= segment.end) return segment.leg.to;
  const double share = (along - segment.begin) / (segment.end - segment.begin);
  return WithZ(Lerp(segment.leg.from.xy(), segment.leg.to.xy(), share),
               only_floor_ ? *only_floor_ : Metres(GroundAt(along).floor_mm));
}

const Path::Segment* Path::FindLink(double along) const {
  if (along >= length()) return nullptr;
  const std::span<const Segment> ahead = segments().subspan(SegmentAt(along));
  const auto link = std::ranges::find_if(ahead, &Segment::is_link);
  return link != ahead.end() ? &*link : nullptr;
}

Leg Path::Part(size_t segment, double begin, double end) const {
  Leg leg = segments_[segment].leg;
  if (leg.travel == Travel::kLink) return leg;
  if (begin > segments_[segment].begin) leg.from = PointAt(begin);
  if (end < segments_[segment].end) leg.to = PointAt(end);
  return leg;
}

Route Path::Between(double begin, double end) const {
  Route route = {{PointAt(begin)}};
  ForEachLeg(begin, end, [&](const Leg& leg, double) {
    route.push_back({leg.to, leg.travel, leg.link});
    return true;
  });
  return route;
}

void Path::Segment::Persist(Archive& archive) {
  archive.Field("from", leg.from).Field("to", leg.to).Field("travel", leg.travel);
  archive.Field("link", leg.link).Field("begin", begin).Field("end", end);
  archive.Field("lowest_mm", lowest_mm).Field("highest_mm", highest_mm);
  archive.Require(begin < end && (is_link() || end == begin + leg.length()),
                  "a segment's length is wrong");
  archive.Require(
      -Surface::kSky <= lowest_mm && lowest_mm <= highest_mm && highest_mm <= Surface::kSky,
      "a segment's floor is out of range");
}

void Path::Ground::Persist(Archive& archive) {
  archive.Field("begin", begin).Field("floor_mm", floor_mm).Field("cost", cost);
}

void Path::PersistFields(Archive& archive) {
  archive.Field("profile", profile_).Field("stamp", stamp_).Field("applied_at", applied_at_);
  archive.Field("segments", segments_).Field("ground", ground_);
}

void Path::Persist(Archive& archive) {
  if (!archive.hashing()) {
    PersistFields(archive);
    if (archive.Require(!segments_.empty() && !ground_.empty(), "a path is empty")) Summarise();
    return;
  }
  if (!digest_) {
    Hasher hasher;
    Archive fields(hasher);
    PersistFields(fields);
    digest_ = hasher.value();
  }
  archive.Field("digest", *digest_);
}

Verdict CheckRemainder(const NavMap& map, const Path& path, double progress, Sweeper& sweeper,
                       double end) {
  // A drop is nothing without its landing.
  const Path::Segment& last = path.segments()[path.SegmentAt(end)];
  if (last.leg.travel == Travel::kDrop) end = last.end;
  Verdict verdict;
  path.ForEachLeg(progress, end, [&](const Leg& leg, double begin) {
    const Sweep sweep = sweeper.Check(map, path.profile(),
                                      begin == progress ? OnPresentFloor(map, path, leg) : leg);
    verdict.cells += sweep.cells;
    const std::optional<double> costlier = FirstCostlier(map, path, leg, begin, sweeper);
    if (costlier && *costlier < sweep.blocked_at.value_or(kInfinity)) {
      verdict.hazard = {Hazard::Kind::kCostlier, begin + *costlier};
    } else if (sweep.blocked_at) {
      const bool walking = IsOnFoot(leg.travel);
      verdict.hazard = {walking ? Hazard::Kind::kBlocked : Hazard::Kind::kBrokenLink,
                        begin + *sweep.blocked_at};
    }
    return !verdict.hazard;
  });
  return verdict;
}

void Journey::Persist(Archive& archive) {
  archive.Field("path", path).Field("progress", progress);
  if (archive.ok() && path)
    archive.Require(progress >= 0 && progress <= path->length(),
                    "an agent's progress is beyond its path's ends");
}

}  // namespace foothold::nav
