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

// Keeps the lattice's connected regions in a union-find. A map change only ever merges regions,
// which is cheap and means that "not connected" is always right. "Connected" is confirmed by
// relabelling the map, at most once a version. Answers thus depend only on the map. The regions are
// saved so that a restored run counts the same work.
class Reachability {
 public:
  // `map` and `account` must outlive this object. `account`, if any, is charged for labelling.
  Reachability(const NavMap& map, ProfileId profile, OperationCounts* account = nullptr)
      : map_(map), profile_(profile), account_(account) {
    sweeper_.set_account(account);
  }

  // Must be called with the changes of every commit.
  void OnCommit(std::span<const CellChange> changes);
  bool Connects(Location from, Location to);
  // Whether Connects() is known to be false. Labels nothing, so it may not know.
  bool RulesOut(Location from, Location to) { return exact_version_ && !MayConnect(from, to); }
  // Of the locations that `from` connects to, the one whose standing point is nearest to `point`,
  // if that is nearer than `limit`.
  std::optional<Location> NearestTo(Location from, const Vec3& point, double limit);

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
  void Relabel();
  // These may include what the map no longer connects.
  std::vector<uint32_t> RegionsReached(Location from);
  bool MayConnect(Location from, Location to);
  std::optional<Location> MayBeNearest(Location from, const Vec3& point, double limit);

  const NavMap& map_;
  ProfileId profile_;
  OperationCounts* account_;
  Sweeper sweeper_;
  std::optional<uint64_t> exact_version_;  // Unset until the first Connects().
  std::vector<uint32_t> parents_;
  std::vector<OneWay> one_ways_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_REACHABILITY_H_
