// Whether any route joins two locations, without searching for it.
#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_REACHABILITY_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_REACHABILITY_H_

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/nav/map/map_editor.h"
#include "runtime/nav/search/lattice.h"

namespace foothold::nav {

// Keeps the lattice's regions in a union-find. Changes only ever join regions, which is cheap and
// keeps every "no" true; a "yes" is confirmed by labelling the map afresh, once a version. Answers
// thus depend on the map alone, and there is nothing to save.
class Reachability {
 public:
  // `map` must outlive it.
  Reachability(const NavMap& map, ProfileId profile) : map_(map), profile_(profile) {}

  // Must be told of every commit.
  void Hear(std::span<const CellChange> changes);
  bool Connects(Location from, Location to);

 private:
  void Join(const CellRect& cells);
  uint32_t Region(uint32_t id);
  bool MayConnect(uint32_t from, uint32_t to);

  const NavMap& map_;
  ProfileId profile_;
  Sweeper sweeper_;
  std::optional<uint64_t> exact_version_;  // Unset until first asked.
  std::vector<uint32_t> parents_;
  std::vector<std::pair<uint32_t, uint32_t>> one_ways_;  // Drops and links, between regions.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_REACHABILITY_H_
