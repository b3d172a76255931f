#include "runtime/nav/knowledge/cell_content.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "runtime/core/sorting.h"

namespace foothold::nav {
namespace {

// Adds the heights of the floors of `from` that `in` lacks anywhere, within a tolerance.
void AddMissingFloors(const Column& from, const Column& in, int32_t tolerance_mm,
                      std::vector<int32_t>& floors) {
  from.ForEachPatch({}, [&](const PatchView& patch) {
    in.ForEachPatch({}, [&](const PatchView& other) {
      const Vec2 low = NearestIn(other.area(), patch.area().min);
      const Vec2 high = NearestIn(other.area(), patch.area().max);
      if (low.x == high.x || low.y == high.y) return;
      const Vec2 shared = (low + high) / 2;
      for (int layer = 0; layer < patch.size(); ++layer) {
        const Surface& own = patch[layer];
        const auto is_it = [&](const Surface& floor) {
          return std::abs(floor.HeightMm(other.area(), shared) -
                          own.HeightMm(patch.area(), shared)) <= tolerance_mm &&
                 std::abs(floor.ceiling_mm - own.ceiling_mm) <= tolerance_mm;
        };
        if (other.Find(is_it) == nullptr) floors.push_back(own.floor_mm);
      }
    });
  });
}

}  // namespace

CellContent CellContent::Of(const NavMap& map, Cell cell) {
  const std::span<const SharedLink> links = map.LinksFrom(cell);
  return {map.column(cell), map.cost(cell), {links.begin(), links.end()}};
}

void CellContent::Persist(Archive& archive) {
  std::vector<Link> copies;
  copies.reserve(links.size());
  for (const SharedLink& link : links) copies.push_back(*link);
  archive.Field("column", column).Field("cost", cost).Field("links", copies);
  if (!archive.restoring()) return;
  archive.Require(cost > 0 && cost < kInfinity, "a cost is not positive");
  links.clear();
  for (Link& link : copies) links.push_back(std::make_shared<const Link>(std::move(link)));
}

std::vector<int32_t> FloorsThatDiffer(const CellContent& a, const CellContent& b) {
  // A slope has other numbers in each patch, although it is the same slope.
  constexpr int32_t kNoticeableMm = 35;
  std::vector<int32_t> floors;
  if (a.cost == b.cost) {
    AddMissingFloors(a.column, b.column, kNoticeableMm, floors);
    AddMissingFloors(b.column, a.column, kNoticeableMm, floors);
  }
  if (floors.empty()) {
    for (const Column* column : {&a.column, &b.column}) AddMissingFloors(*column, {}, 0, floors);
  }
  SortAndDeduplicate(floors);
  return floors;
}

}  // namespace foothold::nav
