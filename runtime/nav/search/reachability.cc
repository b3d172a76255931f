#include "runtime/nav/search/reachability.h"

#include <algorithm>
#include <numeric>

#include "runtime/core/sorting.h"

namespace foothold::nav {
namespace {

// The locations from `first` to `last` belong to `region`. Any location in no run is alone.
struct RegionRun {
  uint32_t first = 0;
  uint32_t last = 0;
  uint32_t region = 0;

  void Persist(Archive& archive) {
    archive.Field("first", first).Field("last", last).Field("region", region);
  }
};

}  // namespace

void Reachability::OnCommit(std::span<const CellChange> changes) {
  if (!exact_version_) return;
  const int margin = Lattice(map_, profile_, sweeper_).influence();
  // Changes come in order, so those of one obstacle gather into one rectangle.
  CellRect gathered;
  for (const CellChange& change : changes) {
    if (!gathered.empty() && !gathered.Grown(margin).Contains(change.cell)) {
      Join(gathered.Grown(margin));
      gathered = {};
    }
    gathered = gathered.With(change.cell);
  }
  if (!gathered.empty()) Join(gathered.Grown(margin));
}

bool Reachability::Connects(Location from, Location to) {
  if (RulesOut(from, to)) return false;
  if (exact_version_ == map_.version()) return true;
  Relabel();
  return MayConnect(from, to);
}

std::optional<Location> Reachability::NearestTo(Location from, const Vec3& point, double limit) {
  if (exact_version_) {
    const std::optional<Location> nearest = MayBeNearest(from, point, limit);
    if (!nearest || exact_version_ == map_.version()) return nearest;
  }
  Relabel();
  return MayBeNearest(from, point, limit);
}

void Reachability::Relabel() {
  parents_.clear();
  one_ways_.clear();
  Join(map_.grid().all());
  exact_version_ = map_.version();
}

void Reachability::Join(const CellRect& cells) {
  const Lattice lattice(map_, profile_, sweeper_);
  const auto known = static_cast<ptrdiff_t>(parents_.size());
  parents_.resize(std::max(parents_.size(), lattice.size()));
  std::iota(parents_.begin() + known, parents_.end(), known);
  map_.grid().Clip(cells).ForEach([&](Cell cell) {
    Charge(account_, Operation::kRegionCell);
    for (int layer = 0; map_.surface({cell, layer}) != nullptr; ++layer) {
      const uint32_t id = lattice.Id({cell, layer});
      lattice.ForEachWalk({cell, layer}, [&](Location to, int, double) {
        const uint32_t a = Region(id);
        const uint32_t b = Region(lattice.Id(to));
        parents_[std::max(a, b)] = std::min(a, b);
      });
      lattice.ForEachDrop({cell, layer}, [&](Location to, int, double) {
        one_ways_.push_back({id, lattice.Id(to)});
      });
      lattice.ForEachLink(
          {cell, layer}, [&](const Link& link) { one_ways_.push_back({id, lattice.Id(link.to)}); });
    }
  });
  for (auto& [from, to] : one_ways_) {
    from = Region(from);
    to = Region(to);
  }
  SortAndDeduplicate(one_ways_);
}

uint32_t Reachability::Region(uint32_t id) {
  while (parents_[id] != id) id = parents_[id] = parents_[parents_[id]];
  return id;
}

std::vector<uint32_t> Reachability::RegionsReached(Location from) {
  std::vector<uint32_t> reached = {Region(Lattice(map_, profile_, sweeper_).Id(from))};
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const auto& [start, end] : one_ways_) {
      if (start == reached[next] && std::ranges::find(reached, end) == reached.end())
        reached.push_back(end);
    }
  }
  return reached;
}

bool Reachability::MayConnect(Location from, Location to) {
  const uint32_t region = Region(Lattice(map_, profile_, sweeper_).Id(to));
  return std::ranges::count(RegionsReached(from), region) > 0;
}

std::optional<Location> Reachability::MayBeNearest(Location from, const Vec3& point, double limit) {
  const Lattice lattice(map_, profile_, sweeper_);
  const std::vector<uint32_t> reached = RegionsReached(from);
  const Grid& grid = map_.grid();
  const Vec2 corner = {limit, limit};
  std::optional<Location> nearest;
  grid.Clip({grid.CellAt(point.xy() - corner), grid.CellAt(point.xy() + corner)})
      .ForEach([&](Cell cell) {
        Charge(account_, Operation::kCheck);
        for (Location at = {cell}; map_.surface(at) != nullptr; ++at.layer) {
          if (!map_.node(profile_, at).standable) continue;
          const double distance = Distance(map_.StandingPoint(profile_, at), point);
          if (distance >= limit || std::ranges::count(reached, Region(lattice.Id(at))) == 0)
            continue;
          limit = distance;
          nearest = at;
        }
      });
  return nearest;
}

void Reachability::Persist(Archive& archive) {
  std::vector<RegionRun> runs;
  for (uint32_t id = 0; id < parents_.size(); ++id) {
    const uint32_t region = Region(id);
    if (region == id) continue;
    if (runs.empty() || runs.back().last + 1 != id || runs.back().region != region)
      runs.push_back({id, id, region});
    runs.back().last = id;
  }
  // The map may once have had more layers than it has now.
  uint64_t layers = parents_.size() / map_.grid().size();
  archive.Field("exact_version", exact_version_).Field("layers", layers);
  archive.Field("runs", runs).Field("one_ways", one_ways_);
  if (!archive.Require(layers <= Column::kMaxLayers, "the regions have too many layers") ||
      !archive.restoring())
    return;

  if (exact_version_) parents_.resize(std::max<size_t>(layers, map_.layers()) * map_.grid().size());
  std::iota(parents_.begin(), parents_.end(), 0);
  for (const auto& [first, last, region] : runs) {
    if (!archive.Require(region < first && first <= last && last < parents_.size(),
                         "a region is not on the map"))
      return;
    std::fill(parents_.begin() + first, parents_.begin() + last + 1, region);
  }
  for (const auto& [from, to] : one_ways_)
    archive.Require(std::max(from, to) < parents_.size(), "a region is not on the map");
}

}  // namespace foothold::nav
