#include "sim/inspect/regions.h"

#include <algorithm>
#include <numeric>

#include "runtime/core/sorting.h"
#include "runtime/nav/search/lattice.h"

namespace foothold::sim {

Regions::Regions(const nav::NavMap& map, nav::ProfileId profile)
    : map_(map), profile_(profile), labels_(map.grid().size() * map.layers()) {
  Label();
  Describe();
  FindExits();
}

int Regions::Of(nav::Location at) const {
  return map_.surface(at) != nullptr ? labels_[IndexOf(at)] : reports::kNoRegion;
}

void Regions::Label() {
  nav::Sweeper sweeper;
  const nav::Lattice lattice(map_, profile_, sweeper);
  std::vector<int64_t> sizes = {0};
  std::vector<nav::Location> open;
  const auto enter = [&](nav::Location at) {
    if (labels_[IndexOf(at)] != reports::kNoRegion) return;
    labels_[IndexOf(at)] = static_cast<int32_t>(sizes.size() - 1);
    ++sizes.back();
    open.push_back(at);
  };
  ForEachStandingPoint([&](nav::Location seed) {
    if (labels_[IndexOf(seed)] != reports::kNoRegion) return;
    sizes.push_back(0);
    for (enter(seed); !open.empty();) {
      const nav::Location at = open.back();
      open.pop_back();
      lattice.ForEachWalk(at, [&](nav::Location to, int, double) { enter(to); });
    }
  });

  std::vector<int32_t> order(sizes.size() - 1);
  std::iota(order.begin(), order.end(), 1);
  std::ranges::sort(order, {}, [&](int32_t label) { return std::pair(-sizes[label], label); });
  std::vector<int32_t> ranks(sizes.size());
  const double cell = map_.grid().cell_size;
  for (const int32_t label : order) {
    records_.push_back({.area = static_cast<double>(sizes[label]) * cell * cell});
    ranks[label] = static_cast<int32_t>(records_.size());
  }
  for (int32_t& label : labels_) label = ranks[label];
}

void Regions::Describe() {
  for (reports::RegionRecord& record : records_) {
    record.point = {kInfinity, kInfinity, kInfinity};
    record.bounds = {record.point, -record.point};
  }
  ForEachStandingPoint([&](nav::Location at) {
    const Vec3 point = map_.StandingPoint(profile_, at);
    Aabb& bounds = records_[Of(at) - 1].bounds;
    bounds = Union(bounds, {point, point});
  });
  ForEachStandingPoint([&](nav::Location at) {
    const Vec3 point = map_.StandingPoint(profile_, at);
    reports::RegionRecord& record = records_[Of(at) - 1];
    const Vec3 middle = (record.bounds.min + record.bounds.max) / 2;
    if (LengthSquared(point - middle) < LengthSquared(record.point - middle)) record.point = point;
  });
}

void Regions::FindExits() {
  nav::Sweeper sweeper;
  const nav::Lattice lattice(map_, profile_, sweeper);
  exits_.resize(records_.size() + 1);
  ForEachStandingPoint([&](nav::Location at) {
    lattice.ForEachDrop(at, [&](nav::Location to, int, double) {
      if (Of(to) != Of(at) && ++drops_[{Of(at), Of(to)}] == 1) exits_[Of(at)].push_back(Of(to));
    });
    lattice.ForEachLink(at, [&](const nav::Link& link) { exits_[Of(at)].push_back(Of(link.to)); });
  });
  for (std::vector<int>& exits : exits_) SortAndDeduplicate(exits);
}

std::vector<bool> Regions::ReachedFrom(int from) const {
  std::vector<bool> reached(exits_.size());
  reached[from] = true;
  for (std::vector<int> open = {from}; !open.empty();) {
    const int region = open.back();
    open.pop_back();
    for (const int next : exits_[region]) {
      if (!reached[next]) open.push_back(next);
      reached[next] = true;
    }
  }
  return reached;
}

}  // namespace foothold::sim
