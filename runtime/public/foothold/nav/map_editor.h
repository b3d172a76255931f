// Edits a map, and reports which cells changed.
#ifndef FOOTHOLD_NAV_MAP_EDITOR_H_
#define FOOTHOLD_NAV_MAP_EDITOR_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/hash.h"
#include "foothold/nav/nav_map.h"
#include "foothold/nav/sweeper.h"

namespace foothold::nav {

class NodeBuilder;

// A changed cell, with the contents that it had in the map's previous version. A link belongs to
// the cell where it starts.
struct CellChange {
  Cell cell;
  Column before;
  double cost_before = 1;
  std::vector<SharedLink> links_before;
};

// Edits accumulate until Commit() turns them into one new version. Do not read the map while edits
// are pending. Edits to a new map before Begin() make up its version 0.
class MapEditor {
 public:
  // `map` must outlive the editor.
  explicit MapEditor(NavMap& map);
  MapEditor(MapEditor&& other) noexcept;
  ~MapEditor();

  const NavMap& map() const { return map_; }

  // Both require a cell inside the grid. SetCost() also requires a positive cost.
  void SetColumn(Cell cell, const Column& column);
  void SetCost(Cell cell, double cost);

  // Updates each profile's moves for the pending edits, so that the map can be read. Also removes
  // the links at whose ends the profile can no longer stand.
  void Settle();
  // Adds a link, replacing any link with the same id and start cell. Requires that NavMap::Fits()
  // accepts the link after Settle().
  void SetLink(Link link);
  void RemoveLink(Cell from, uint64_t id);

  // Finishes version 0. Changes are recorded only after this call.
  void Begin();
  // Returns the changed cells, sorted. The span is valid until the next call. If no cell changed,
  // for example because an edit was undone, the version stays the same.
  std::span<const CellChange> Commit();

  // Adds a digest of every change since version 0.
  void Hash(Hasher& hasher) const { HashState(hasher, *this); }
  // Saves what differs from version 0, or restores it into a map at version 0.
  void Persist(Archive& archive);
  // The same for a map that began as a copy of `twin`, and has been edited apart from it. It
  // restores into a map at version 0, or into a copy of `twin` as that is now.
  void PersistBeside(Archive& archive, const NavMap& twin);
  // Saves how `map` differs from `other`, which is another version of the same map. To restore,
  // `map` must be a copy of `other`.
  static void PersistDifference(Archive& archive, NavMap& map, const NavMap& other);

 private:
  friend class NavMap;

  // Removes the moves of a new map that would leave the grid.
  void CloseBorder();
  void Remember(Cell cell);
  void RemoveLinksThatDoNotFit(const CellRect& changed);
  // `is_saved` takes the index of a chunk.
  void PersistChunks(Archive& archive, const std::function<bool(size_t)>& is_saved);
  void PersistLinks(Archive& archive, size_t chunk);

  NavMap& map_;
  bool begun_ = false;
  uint64_t history_ = 0;
  std::unique_ptr<NodeBuilder> node_builder_;
  std::vector<CellChange> edits_;
  std::vector<CellChange> changes_;
  std::vector<bool> edited_;          // By cell: whether the cell is in edits_.
  std::vector<CellRect> dirty_;       // The bounds of the edited columns in each edited chunk.
  std::vector<uint32_t> dirty_slot_;  // By chunk: 1 + its index in dirty_, or 0.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_MAP_EDITOR_H_
