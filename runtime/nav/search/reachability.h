// Whether any route joins two locations, without searching for it.
#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_REACHABILITY_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_REACHABILITY_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/map_editor.h"
#include "runtime/nav/search/lattice.h"

namespace foothold::nav {

// Keeps the lattice's regions in a union-find. Changes only ever join regions, which is cheap and
// keeps every "no" true; a "yes" is confirmed by labelling the map afresh, once a version. Answers
// thus depend on the map alone. The regions are saved so that a restored run has the same work.
class Reachability {
 public:
  // `map` must outlive it, and so must any account, which pays for the labelling.
  Reachability(const NavMap& map, ProfileId profile, OperationCounts* account = nullptr)
      : map_(map), profile_(profile), account_(account) {
    sweeper_.set_account(account);
  }

  // Must be told of every commit.
  void Hear(std::span<const CellChange> changes);
  bool Connects(Location from, Location to);

  // The map must be restored first.
  void Persist(Archive& archive);

 private:
  // A drop or a link, between two regions.
  struct OneWay {
    uint32_t from = 0;
    uint32_t to = 0;

    auto operator<=>(const OneWay&) const = default;
    void Persist(Archive& archive) { archive.Field("from", from).Field("to", to); }
  };

  void Join(const CellRect& cells);
  uint32_t Region(uint32_t id);
  bool MayConnect(uint32_t from, uint32_t to);

  const NavMap& map_;
  ProfileId profile_;
  OperationCounts* account_;
  Sweeper sweeper_;
  std::optional<uint64_t> exact_version_;  // Unset until first asked.
  std::vector<uint32_t> parents_;
  std::vector<OneWay> one_ways_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_REACHABILITY_H_
