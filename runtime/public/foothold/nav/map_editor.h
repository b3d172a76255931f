// Changes a map, and says what changed.
#ifndef FOOTHOLD_NAV_MAP_EDITOR_H_
#define FOOTHOLD_NAV_MAP_EDITOR_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/nav/nav_map.h"
#include "foothold/nav/sweeper.h"

namespace foothold::nav {

// A cell that differs from the map's previous version, as it was then. A link belongs to the cell
// that it leaves.
struct CellChange {
  Cell cell;
  Column before;
  double cost_before = 1;
  std::vector<SharedLink> links_before;
};

// Edits gather until Commit() makes them one new version. Read the map only between commits. Edits
// to a new map, up to Begin(), make its version 0.
class MapEditor {
 public:
  // `map` must outlive the editor.
  explicit MapEditor(NavMap& map);

  const NavMap& map() const { return map_; }

  // Both require a cell of the grid, and SetCost a positive cost.
  void SetColumn(Cell cell, const Column& column);
  void SetCost(Cell cell, double cost);

  // Brings the moves up to date with the edits so far, so that the map can be read, and takes away
  // the links whose ends no longer fit.
  void Settle();
  // Adds a link, in place of any with its id that leaves its cell. Requires that it Fits() the
  // settled map.
  void SetLink(Link link);
  void RemoveLink(Cell from, uint64_t id);

  // Ends the building of version 0. No change is recorded until then.
  void Begin();
  // Returns the cells that now differ, in order, until the next call. If there are none, as when an
  // edit was undone, the version stays.
  std::span<const CellChange> Commit();

  // Adds a digest of every change since version 0.
  void Hash(Hasher& hasher) const { HashState(hasher, *this); }
  // Saves what differs from version 0, or restores it into a map at version 0.
  void Persist(Archive& archive);
  // Saves how `map` differs from a version of itself, or restores that into a copy of `other`.
  static void PersistDifference(Archive& archive, NavMap& map, const NavMap& other);

 private:
  friend class NavMap;

  // Takes away the moves of a new map that would leave the grid.
  void CloseBorder();
  void Remember(Cell cell);
  void RemoveLinksThatDoNotFit(const CellRect& changed);
  void UpdateNodes(std::span<const CellRect> changed);
  Node Footing(ProfileId profile, Location at);
  Node WithMoves(ProfileId profile, Location at);
  void PersistChunks(Archive& archive, const NavMap* other);
  void PersistLinks(Archive& archive, size_t chunk);

  NavMap& map_;
  bool begun_ = false;
  uint64_t history_ = 0;
  Sweeper sweeper_;
  std::vector<CellChange> edits_;
  std::vector<CellChange> changes_;
  std::vector<bool> edited_;          // By cell: it is in edits_.
  std::vector<CellRect> dirty_;       // Around the edited columns, one for each chunk that has any.
  std::vector<uint32_t> dirty_slot_;  // By chunk: 1 + its place in dirty_, or 0.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_MAP_EDITOR_H_
