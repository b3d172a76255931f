// The map that agents plan on, when they do not learn of every change at once.
#ifndef FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEVED_MAP_H_
#define FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEVED_MAP_H_

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/nav/map_editor.h"
#include "runtime/nav/knowledge/cell_content.h"
#include "runtime/nav/knowledge/sensor.h"

namespace foothold::nav {

// A cell is the unit of knowledge. Noticing one makes a *notice* of what the true map then has
// there, and the notice waits until Commit() puts it on the believed map.
class BelievedMap {
 public:
  // Starts as a copy of `truth`, which must outlive it. With `forget_ticks` above 0, Look() reverts
  // a cell that has not been seen for that long.
  BelievedMap(const NavMap& truth, Tick forget_ticks);
  BelievedMap(const BelievedMap&) = delete;
  BelievedMap& operator=(const BelievedMap&) = delete;

  const NavMap& map() const { return map_; }

  // Must be told of every commit of the true map.
  void OnTrueChanges(std::span<const CellChange> changes);
  void NoticeAll(Tick now);
  // Notices what the sensor sees.
  void Look(const Sensor& sensor, Tick now);
  // Notices, wrongly, that the floor at `at` cannot be walked on.
  void AddPhantom(Location at, Tick now);
  // What lies within `radius` of a body at `feet` reaches the map in the next Commit(). The links
  // that start there do so only `with_links`, since they depend on more than can be felt.
  void Feel(const Vec3& feet, const MoverSettings& body, double radius, bool with_links);

  // Applies the notices that were made up to `released`, in at most `most_chunks` chunks, oldest
  // first. The changes are valid until the next call.
  std::span<const CellChange> Commit(Tick now, Tick released, size_t most_chunks);

  // The true map must be restored first.
  void Persist(Archive& archive);

 private:
  struct Notice {
    Tick made_at = 0;
    CellContent content;

    void Persist(Archive& archive) { archive.Field("made_at", made_at).Field("content", content); }
  };
  // How a cell on the true map differs from what was last noticed there.
  struct Difference {
    std::vector<int32_t> floors_mm;
    bool only_links = false;
  };
  // A cell that is believed to have changed.
  struct Memory {
    CellContent first;
    Tick seen_at = 0;
    std::vector<int32_t> floors_mm;  // Where it differs from `first`.

    void Persist(Archive& archive) {
      archive.Field("first", first).Field("seen_at", seen_at).Field("floors_mm", floors_mm);
    }
  };

  CellContent LastNoticed(Cell cell) const;
  void AddNotice(Cell cell, CellContent content, Tick now);
  // Brings `unnoticed_` and `unsettled_` up to date for one cell.
  void Compare(Cell cell);
  // Lists in `seen_` the cells of `entries` in which an eye sees one of the entry's floors.
  template <typename Entry>
  void ListSeen(const Sensor& sensor, const std::map<Cell, Entry>& entries);
  void NoticeFloors(Cell cell, Tick now);
  // For a cell that is seen, and whose floors have been noticed.
  void NoticeLinks(Cell cell, Tick now);
  // The cells on which a link depends whose floors have changed unnoticed.
  std::vector<Cell> UnnoticedFloorsAlong(const Link& link) const;
  void Forget(const Sensor& sensor, Tick now);
  void Remember(const CellChange& change, Tick now);
  // Lists in `due_` the chunks that have released notices and fit the budget.
  void ChooseChunks(Tick released, size_t most_chunks);
  void ApplyArriving();

  const NavMap& truth_;
  const Tick forget_ticks_;
  NavMap map_;
  MapEditor editor_;
  std::map<Cell, std::vector<Notice>> notices_;  // Oldest first. No list is empty.
  std::map<Cell, Memory> memories_;              // Only if cells are forgotten.

  // These follow from the rest.
  std::map<Cell, Difference> unnoticed_;
  std::vector<bool> unsettled_;  // By cell: it is in `unnoticed_` or `notices_`.

  // During a tick.
  std::map<Cell, CellContent> arriving_;
  std::vector<Cell> seen_;
  std::vector<size_t> due_;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_KNOWLEDGE_BELIEVED_MAP_H_
