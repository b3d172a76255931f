// The one test of whether a profile can travel a straight leg on a map.
#ifndef FOOTHOLD_NAV_SWEEPER_H_
#define FOOTHOLD_NAV_SWEEPER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "foothold/nav/footprint.h"
#include "foothold/nav/nav_map.h"

namespace foothold::nav {

enum class Travel : uint8_t {
  kWalk,
  kDrop,  // One-way: off a ledge, and down to the floor below.
  kLink,  // Over one of the map's links, and always the whole of it.
};

struct Leg {
  Vec3 from;
  Vec3 to;
  Travel travel = Travel::kWalk;
  LinkRef link;

  // Over the ground plan.
  double length() const { return Distance(from.xy(), to.xy()); }
};

struct Sweep {
  // How far along the leg the footprint first meets a blocked cell. 0 for a broken drop or link.
  std::optional<double> blocked_at;
  bool starts_overlapping = false;  // It begins on a blocked cell.
  bool level = true;                // All the floor under it is flat, and at one height.
  int32_t lowest_mm = 0;            // Of that floor.
  int32_t highest_mm = 0;
  int64_t cells = 0;  // Under the footprint: the measure of a check's work.

  bool clear() const { return !blocked_at.has_value(); }
};

// A walk is clear when the floor under its whole footprint is one sheet: starting from the surface
// that it stands on, every two neighbouring cells are within a step of each other, with headroom
// and a walkable slope. Any other cell is blocked. Cells are coarser than bodies, so a leg may
// begin on a blocked cell as long as it only moves out of it.
//
// A drop is clear when nothing stands in the air above the ledge's height, and the landing fits. A
// link is clear when the map has it in that generation, for that profile and between those ends.
//
// Holds working memory only. Once warm, it allocates nothing.
class Sweeper {
 public:
  Sweeper() = default;
  // Charges its work to `account`, which must outlive it.
  explicit Sweeper(OperationCounts& account) : account_(&account) {}
  // Null is nobody. A NavMap::ChargeScope overrides it.
  void set_account(OperationCounts* account) { account_ = account; }

  // Finds the first hazard.
  Sweep Check(const NavMap& map, ProfileId profile, const Leg& leg) {
    return Run(map, profile, leg, false);
  }
  // Gives up at any hazard, so of a blocked leg it says only that.
  Sweep Probe(const NavMap& map, ProfileId profile, const Leg& leg) {
    return Run(map, profile, leg, true);
  }

  // Whether the footprint fits at `point`, on no blocked cell at all. Gives up like Probe().
  Sweep Stand(const NavMap& map, ProfileId profile, const Vec3& point);

  // The cost of a leg, by length, terrain and slope, or a link's own; nullopt if it is not clear.
  std::optional<double> Price(const NavMap& map, ProfileId profile, const Leg& leg);

  // The floor that the last leg, which was clear, found over one of its cells.
  int32_t FloorMm(Cell cell) const;

  // Charges for reading the cells on a leg's centre line.
  void ChargeLookups(const NavMap& map, const Leg& leg) const;

 private:
  struct Row {
    RowSpan span;
    int first_mark = 0;
  };
  struct Mark {
    const Surface* surface = nullptr;  // Null until the sheet reaches the cell.
    bool blocked = false;
  };

  OperationCounts* AccountFor(const NavMap& map) const {
    return map.account() != nullptr ? map.account() : account_;
  }
  Sweep Run(const NavMap& map, ProfileId profile, const Leg& leg, bool give_up);
  Sweep Walk(const NavMap& map, ProfileId profile, const Leg& leg, bool give_up);
  Sweep Drop(const NavMap& map, ProfileId profile, const Leg& leg);
  // Fills rows_ and counts the cells. Returns whether they are all plain ground.
  bool ListRows(const NavMap& map, const Footprint& footprint, Sweep& sweep);
  // A quick way to most refusals, after ListRows(). Finds plain ground beside a cell that cannot be
  // stepped to from it, both of which `count`. Whatever the sheet, one of the two is blocked.
  template <typename Counts>
  bool HasWallBesidePlain(const NavMap& map, ProfileId profile, Counts count) const;
  void SpreadSheet(const NavMap& map, ProfileId profile, const Footprint& footprint, bool give_up,
                   Sweep& sweep);
  void Block(const Footprint& footprint, Cell cell, Sweep& sweep);
  // A cell's place in marks_, or -1 if it is not under the footprint.
  int MarkIndex(Cell cell) const;

  OperationCounts* account_ = nullptr;
  int first_row_ = 0;
  std::vector<Row> rows_;
  std::vector<Mark> marks_;  // Empty when the last leg had no sheet to spread.
  std::vector<Cell> sheet_;  // In the order reached.
  Surface stand_in_;         // Under feet that are in a blocked cell.
};

// The cost of the cells along a centre line.
double TerrainCost(const NavMap& map, Vec2 from, Vec2 to);

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SWEEPER_H_
