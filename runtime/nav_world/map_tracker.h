// A map, with everything that keeps its floors and links in step with the world.
#ifndef FOOTHOLD_RUNTIME_NAV_WORLD_MAP_TRACKER_H_
#define FOOTHOLD_RUNTIME_NAV_WORLD_MAP_TRACKER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/navigation.h"
#include "runtime/links/lift_links.h"
#include "runtime/links/link_finder.h"

namespace foothold::nav {

class MapTracker {
 public:
  // Builds version 0 of the map from a valid definition, whose world must outlive the tracker.
  MapTracker(const NavWorldDefinition& definition, links::Graphs graphs);
  MapTracker(const MapTracker&) = delete;
  MapTracker& operator=(const MapTracker&) = delete;

  const NavMap& map() const { return map_; }
  int64_t link_checks() const { return finder_.checks(); }

  // The map changes only in Update(), so that it can be read and saved at any other time.
  void SetCost(const CellRect& cells, double cost);
  double cost(Cell cell) const;
  // Commits the costs and the world's feed of changes as one new version.
  std::span<const CellChange> Update(links::Graphs graphs);

  struct CostEdit {
    CellRect cells;
    double cost = 1;

    void Persist(Archive& archive);
  };
  // The edits that wait for the next Update(), oldest first.
  const std::vector<CostEdit>& cost_edits() const { return cost_edits_; }

  void Persist(Archive& archive);

 private:
  NavMap map_;
  MapEditor editor_;
  Surveyor surveyor_;
  links::LinkFinder finder_;
  links::LiftLinks lifts_;
  std::vector<CostEdit> cost_edits_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_WORLD_MAP_TRACKER_H_
