// Divides a profile's standing points into the regions that walking joins.
#ifndef FOOTHOLD_SIM_INSPECT_REGIONS_H_
#define FOOTHOLD_SIM_INSPECT_REGIONS_H_

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "foothold/nav/nav_map.h"
#include "reports/inspect/level_report.h"

namespace foothold::sim {

class Regions {
 public:
  // `map` must outlive this object, and not change.
  Regions(const nav::NavMap& map, nav::ProfileId profile);

  // From 1, the largest first. kNoRegion where the profile cannot stand.
  int Of(nav::Location at) const;
  const std::vector<reports::RegionRecord>& records() const { return records_; }
  // How many drops lead from one region into another.
  const std::map<std::pair<int, int>, int>& drops() const { return drops_; }
  // By region: whether any route leads there from `from`, over drops and links too.
  std::vector<bool> ReachedFrom(int from) const;
  // By region: the regions to which a drop or a link leads.
  const std::vector<std::vector<int>>& exits() const { return exits_; }

  // Calls visit(location) for each standing point, row by row.
  template <typename Visit>
  void ForEachStandingPoint(Visit visit) const {
    map_.grid().all().ForEach([&](nav::Cell cell) {
      for (nav::Location at = {cell}; map_.surface(at) != nullptr; ++at.layer) {
        if (map_.node(profile_, at).standable) visit(at);
      }
    });
  }

 private:
  void Label();
  void Describe();
  void FindExits();
  size_t IndexOf(nav::Location at) const {
    return at.layer * map_.grid().size() + map_.grid().Index(at.cell);
  }

  const nav::NavMap& map_;
  nav::ProfileId profile_;
  std::vector<int32_t> labels_;  // By layer, then cell.
  std::vector<reports::RegionRecord> records_;
  std::map<std::pair<int, int>, int> drops_;
  std::vector<std::vector<int>> exits_;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_REGIONS_H_
