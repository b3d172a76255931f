// The floor under a swept footprint, and the rule that says whether it can be walked on.
#ifndef FOOTHOLD_NAV_SHEET_H_
#define FOOTHOLD_NAV_SHEET_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/nav/footprint.h"
#include "foothold/nav/nav_map.h"

namespace foothold::nav {

struct Sweep {
  // How far along the leg the footprint first meets a blocked patch. 0 for a broken drop or link.
  std::optional<double> blocked_at;
  bool starts_overlapping = false;  // The leg begins on a blocked patch.
  bool level = true;                // All the floor under the leg is flat, and at one height.
  int32_t lowest_mm = 0;            // The range of heights of that floor.
  int32_t highest_mm = 0;
  int64_t cells = 0;  // The cells under the footprint, which measure the check's work.

  bool clear() const { return !blocked_at.has_value(); }
};

// The sheet spreads from the floor where a leg starts to each neighbouring patch under the
// footprint that is within a step, with headroom and a walkable slope. These are blocked:
//
// - A patch that the sheet does not reach.
// - Of two floors that are more than a step apart, the one that lies farther above or below the
//   start, if the footprint touches each of them within a tread of the other. What a walkable slope
//   rises between them is no part of the step.
// - A ceiling that the capsule would hit while it rests on a higher floor beside it.
//
// A leg may begin on a blocked patch if it only moves out of it. A Sheet holds only scratch memory.
class Sheet {
 public:
  // When Spread() may stop early. If it does, the sweep says only that it is not clear.
  enum class Stop : uint8_t { kNever, kAtAnyHazard, kAtAnyOverlap };

  // A patch that the footprint touches.
  struct Piece {
    PatchView patch;
    const Surface* floor = nullptr;  // Null until the sheet reaches the patch.
    int32_t lowest_mm = 0;           // Bounds on that floor's height.
    int32_t highest_mm = 0;
    // The footprint must keep off it. Of two pieces that it cannot both lie on, this is the one
    // farther from the start.
    bool obstacle = false;
  };

  // Lists the cells under a footprint, and returns whether they are all plain ground. The other
  // functions work on the map and the footprint of the last call.
  bool Cover(const NavMap& map, const Footprint& footprint);
  int64_t rows() const { return std::ssize(rows_); }
  int64_t cells() const { return cells_; }

  // A fast test that finds most hazards. Looks for plain ground beside a whole cell that cannot be
  // stepped onto from it. One of those two must be blocked, wherever the sheet starts.
  bool HasWallBesidePlain(ProfileId profile, Stop stop) const;

  // Lists the pieces, without their floors.
  void ListPieces();
  // Lists the pieces, and spreads the sheet from `start`, where the footprint begins.
  Sweep Spread(ProfileId profile, const Vec3& start, Stop stop);

  // Empty unless one of the two functions above was called.
  std::span<const Piece> pieces() const { return pieces_; }
  // How many pieces the last Spread() reached.
  int64_t reached() const { return std::ssize(reached_); }
  // The piece that holds a point, or null.
  const Piece* PieceAt(Vec2 point) const;
  // Whether the piece has a floor of the map's, and not one that was assumed under the start.
  bool HasFloor(const Piece& piece) const {
    return piece.floor != nullptr && piece.floor != &assumed_floor_;
  }

 private:
  struct Row {
    RowSpan span;
    int first_cell = 0;  // In first_pieces_.
  };

  // By subcell of one cell: which of that cell's pieces holds it. Any, if none does.
  using Owners = std::array<uint8_t, size_t{kSubcells} * kSubcells>;
  // What is known of the pieces of one cell.
  struct CellSummary {
    int owners = -1;                // In owners_, once they have been needed.
    int32_t lowest_mm = INT32_MAX;  // Bounds on the floors that were reached.
    int32_t highest_mm = INT32_MIN;
  };

  // A cell's index in first_pieces_, or -1 if it is not under the footprint.
  int IndexOf(Cell cell) const;
  std::span<Piece> PiecesOf(int index);
  const Owners& OwnersOf(int index);
  // Calls visit(other) for each piece that shares a side with `piece`, and for some others.
  template <typename Visit>
  void ForEachBeside(const Piece& piece, Visit visit);
  // The same for the pieces within `reach` cells, in the cells for which matters(cell, summary).
  template <typename Matters, typename Visit>
  void ForEachNear(const Piece& piece, double reach, Matters matters, Visit visit);

  bool SpreadLevel(const Surface& floor);
  void SpreadBySteps(Piece& first);
  void BlockHighSteps(int32_t start_mm, int32_t lowest_mm);
  void BlockLowCeilings(int32_t highest_mm);
  // The footprint cannot lie on both pieces, which may be the same. Only the part of each that is
  // within `reach` cells of the other counts.
  void Block(Piece& blamed, Piece& other, double reach = kInfinity);
  Piece& FartherFromStart(Piece& a, Piece& b) const;
  bool IsDecided() const;

  const NavMap* map_ = nullptr;
  std::optional<Footprint> footprint_;
  int first_row_ = 0;
  int cells_ = 0;
  std::vector<Row> rows_;
  std::vector<int> first_pieces_;  // By cell, and then the end of the last.
  std::vector<Piece> pieces_;
  std::vector<CellSummary> summaries_;  // By cell.
  std::vector<Owners> owners_;

  const WalkLimits* limits_ = nullptr;
  Stop stop_ = Stop::kNever;
  Rect start_;  // A point, in the units of Grid::ToCells().
  Sweep sweep_;
  std::vector<Piece*> reached_;
  Surface assumed_floor_;  // Under feet for which the map has no floor.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_SHEET_H_
