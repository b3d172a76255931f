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
  kLink,  // Over the whole of one of the map's links.
};

struct Leg {
  Vec3 from;
  Vec3 to;
  Travel travel = Travel::kWalk;
  LinkRef link;

  // The length in the XY plane.
  double length() const { return Distance(from.xy(), to.xy()); }
};

struct Sweep {
  // How far along the leg the footprint first meets a blocked cell. 0 for a broken drop or link.
  std::optional<double> blocked_at;
  bool starts_overlapping = false;  // The leg begins on a blocked cell.
  bool level = true;                // All the floor under the leg is flat, and at one height.
  int32_t lowest_mm = 0;            // The range of heights of that floor.
  int32_t highest_mm = 0;
  int64_t cells = 0;  // The cells under the footprint, which measure the check's work.

  bool clear() const { return !blocked_at.has_value(); }
};

// A walk is clear when the floor under its whole footprint is one continuous surface, called a
// sheet. The sheet spreads from the floor where the leg starts to each neighbouring cell that is
// within a step, with headroom and a walkable slope. Any other cell is blocked. An obstacle may
// fill only part of its cell, so a leg may begin on a blocked cell if it only moves out of it.
//
// A drop is clear when nothing is in the way above the ledge's height, and the footprint fits at
// the landing. A link is clear when the map has it with the same generation, profile and ends.
//
// A Sweeper holds only scratch memory, and stops allocating once that has grown.
class Sweeper {
 public:
  Sweeper() = default;
  // Charges its work to `account`, which must outlive it.
  explicit Sweeper(OperationCounts& account) : account_(&account) {}
  // With null, the work is not charged. An active NavMap::ChargeScope overrides this account.
  void set_account(OperationCounts* account) { account_ = account; }

  // Finds the first hazard.
  Sweep Check(const NavMap& map, ProfileId profile, const Leg& leg) {
    return Run(map, profile, leg, false);
  }
  // Faster than Check(): stops at any hazard, so for a blocked leg only clear() is meaningful.
  Sweep Probe(const NavMap& map, ProfileId profile, const Leg& leg) {
    return Run(map, profile, leg, true);
  }

  // Whether the footprint fits at `point` without touching a blocked cell. Stops early as Probe().
  Sweep Stand(const NavMap& map, ProfileId profile, const Vec3& point);

  // The cost of a leg, by length, terrain and slope, or a link's own; nullopt if it is not clear.
  std::optional<double> Price(const NavMap& map, ProfileId profile, const Leg& leg);

  // The floor height that the last sweep found in one of its cells. That sweep must have been
  // clear.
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
  // A fast test that rejects most blocked legs. Call it after ListRows(). Looks for plain ground
  // beside a cell that cannot be stepped onto from it, where `count` accepts both cells. One of
  // those two must be blocked, wherever the sheet starts.
  template <typename Counts>
  bool HasWallBesidePlain(const NavMap& map, ProfileId profile, Counts count) const;
  void SpreadSheet(const NavMap& map, ProfileId profile, const Footprint& footprint, bool give_up,
                   Sweep& sweep);
  void Block(const Footprint& footprint, Cell cell, Sweep& sweep);
  // A cell's index in marks_, or -1 if it is not under the footprint.
  int MarkIndex(Cell cell) const;

  OperationCounts* account_ = nullptr;
  int first_row_ = 0;
  std::vector<Row> rows_;
  std::vector<Mark> marks_;  // Empty when the last leg had no sheet to spread.
  std::vector<Cell> sheet_;  // In the order reached.
  Surface stand_in_;         // The floor that is assumed for feet in a blocked cell.
};

// The cost of the cells along a centre line.
double TerrainCost(const NavMap& map, Vec2 from, Vec2 to);

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SWEEPER_H_
