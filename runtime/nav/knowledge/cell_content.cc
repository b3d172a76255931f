#include "runtime/nav/knowledge/cell_content.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "runtime/core/sorting.h"

namespace foothold::nav {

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
  std::vector<int32_t> floors;
  const bool all_differ = a.cost != b.cost || a.column == b.column;
  const auto add_missing = [&](const Column& from, const Column& in) {
    from.ForEachPatch({}, [&](const PatchView& patch) {
      const Rect& area = patch.area();
      in.ForEachPatch({}, [&](const PatchView& other) {
        if (other.area().max.x <= area.min.x || area.max.x <= other.area().min.x ||
            other.area().max.y <= area.min.y || area.max.y <= other.area().min.y)
          return;
        for (int layer = 0; layer < patch.size(); ++layer) {
          const auto is_it = [&](const Surface& floor) { return floor == patch[layer]; };
          if (all_differ || other.Find(is_it) == nullptr) floors.push_back(patch[layer].floor_mm);
        }
      });
    });
  };
  add_missing(a.column, b.column);
  add_missing(b.column, a.column);
  SortAndDeduplicate(floors);
  return floors;
}

}  // namespace foothold::nav
