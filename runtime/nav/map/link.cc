#include "foothold/nav/link.h"

#include <algorithm>
#include <tuple>

#include "foothold/nav/nav_map.h"

namespace foothold::nav {
namespace {

Cell StartCell(const SharedLink& link) { return link->from.cell; }
Cell EndCell(const SharedLink& link) { return link->to.cell; }

auto DepartureOrder(const SharedLink& link) { return std::tuple(link->from.cell, link->ref.id); }
auto ArrivalOrder(const SharedLink& link) {
  return std::tuple(link->to.cell, link->from.cell, link->ref.id);
}

}  // namespace

double Link::length() const {
  double length = 0;
  for (size_t i = 1; i < course.size(); ++i) length += Distance(course[i - 1], course[i]);
  return length;
}

void Link::Persist(Archive& archive) {
  archive.Field("ref", ref).Field("profile", profile).Field("from", from).Field("to", to);
  archive.Field("cost", cost).Field("course", course).Field("recipe", recipe);
}

std::span<const SharedLink> NavMap::LinksFrom(Cell cell) const {
  if (!grid_.Contains(cell)) return {};
  return std::ranges::equal_range(ChunkOf(cell).departures, cell, {}, StartCell);
}

std::span<const SharedLink> NavMap::LinksInto(Cell cell) const {
  if (!grid_.Contains(cell)) return {};
  return std::ranges::equal_range(ChunkOf(cell).arrivals, cell, {}, EndCell);
}

const Link* NavMap::FindLink(const Vec3& start, LinkRef ref) const {
  for (const SharedLink& link : LinksFrom(grid_.CellAt(start.xy()))) {
    if (link->ref == ref) return link.get();
  }
  return nullptr;
}

bool NavMap::Fits(const Link& link) const {
  constexpr double kLongestCourse = 100'000;  // In metres.
  const auto stands = [&](Location at, const Vec3& feet) {
    return at.layer >= 0 && node(link.profile, at).standable &&
           StandingPoint(link.profile, at) == feet;
  };
  return link.profile < profile_count_ && link.cost > 0 && link.cost < kInfinity &&
         link.from != link.to && link.length() > 0 && link.length() < kLongestCourse &&
         stands(link.from, link.course.front()) && stands(link.to, link.course.back());
}

bool AreSameLinks(std::span<const SharedLink> a, std::span<const SharedLink> b) {
  return std::ranges::equal(a, b, [](const SharedLink& one, const SharedLink& other) {
    return one == other || *one == *other;
  });
}

void NavMap::AddLink(const SharedLink& link) {
  const auto insert = [&](std::vector<SharedLink>& links, auto order) {
    links.insert(std::ranges::lower_bound(links, order(link), {}, order), link);
  };
  insert(Unshare(link->from.cell).departures, DepartureOrder);
  insert(Unshare(link->to.cell).arrivals, ArrivalOrder);
  LinkTally& tally = link_tallies_[link->profile];
  ++tally.count;
  const double span = Span(link->from.cell, link->to.cell) * grid_.cell_size;
  if (span > 0) tally.least_cost = std::min(tally.least_cost, link->cost / span);
}

void NavMap::RemoveLink(const SharedLink& link) {
  std::erase(Unshare(link->from.cell).departures, link);
  std::erase(Unshare(link->to.cell).arrivals, link);
  --link_tallies_[link->profile].count;
}

}  // namespace foothold::nav
