#include "foothold/nav/sheet.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "foothold/core/check.h"

namespace foothold::nav {
namespace {

// The corners of what two areas have in common, or of the gap between them.
Rect Between(const Rect& a, const Rect& b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

bool ShareASide(const Rect& a, const Rect& b) {
  const auto [min, max] = Between(a, b);
  return (min.x == max.x && min.y < max.y) || (min.y == max.y && min.x < max.x);
}

Cell CellOf(const Rect& area) { return {Floor(area.min.x), Floor(area.min.y)}; }

CellRect SubcellsOf(const Rect& area) {
  const auto subcell = [cell = CellOf(area)](Vec2 corner) {
    return Cell{static_cast<int>((corner.x - cell.x) * kSubcells),
                static_cast<int>((corner.y - cell.y) * kSubcells)};
  };
  return {subcell(area.min), subcell(area.max) - Cell{1, 1}};
}

// The greatest difference in height between two floors, where they face each other.
double RiseMm(const Rect& a, const Surface& on_a, const Rect& b, const Surface& on_b) {
  const auto rise_at = [&](Vec2 end) {
    return std::abs(on_a.HeightMm(a, end) - on_b.HeightMm(b, end));
  };
  const auto [min, max] = Between(a, b);
  return std::max(rise_at(min), rise_at(max));
}

// The floor of `to` that a body steps onto from the floor `from` of the area beside it, or null.
const Surface* StepOnto(const WalkLimits& limits, const Rect& area, const Surface& from,
                        const PatchView& to) {
  return to.Find([&](const Surface& floor) {
    // Bounds on the rise decide nearly always.
    const int32_t between_mm = std::abs(floor.floor_mm - from.floor_mm);
    const int32_t play_mm = floor.tilt_mm() + from.tilt_mm() + 2;
    if (between_mm + play_mm <= limits.step_mm) return limits.CanStand(floor);
    const double most_mm = limits.MostRiseMm(from, floor, 0);
    return between_mm - play_mm <= most_mm && limits.CanStand(floor) &&
           RiseMm(area, from, to.area(), floor) <= most_mm;
  });
}

// Whether a capsule that rests on the floor of `low` can hit the ceiling of `roof`.
bool HitsCeiling(const WalkLimits& limits, double cell_size, const Sheet::Piece& low,
                 const Sheet::Piece& roof) {
  const auto hits = [&](const Rect& place, double floor_mm) {
    const double gap = Gap(place, roof.patch.area()) * cell_size;
    return gap < 2 * limits.radius && roof.floor->ceiling_mm - floor_mm < limits.HeadroomMm(gap);
  };
  const Rect& area = low.patch.area();
  if (!hits(area, low.floor->floor_mm + low.floor->tilt_mm())) return false;
  if (low.floor->level()) return true;
  // The high end of a slope may be far from the ceiling.
  constexpr int kParts = 4;
  bool hit = false;
  CellRect{{0, 0}, {kParts, kParts}}.ForEach([&](Cell part) {
    const Vec2 size = (area.max - area.min) / kParts;
    const Vec2 place = area.min + Vec2{size.x * part.x, size.y * part.y};
    hit = hit || hits({place, place}, low.floor->HeightMm(area, place));
  });
  return hit;
}

}  // namespace

bool Sheet::Cover(const NavMap& map, const Footprint& footprint) {
  map_ = &map;
  footprint_ = footprint;
  first_row_ = footprint.first_row();
  rows_.clear();
  pieces_.clear();
  bool plain = true;
  int cells = 0;
  for (int row = first_row_, last = footprint.last_row(); row <= last; ++row) {
    const RowSpan span = footprint.Row(row);
    rows_.push_back({span, cells});
    cells += span.last - span.first + 1;
    plain = plain && map.IsPlain(row, span.first, span.last);
  }
  cells_ = cells;
  return plain;
}

int Sheet::IndexOf(Cell cell) const {
  const auto row = static_cast<size_t>(cell.y - first_row_);
  if (row >= rows_.size()) return -1;
  const auto [span, first_cell] = rows_[row];
  return cell.x >= span.first && cell.x <= span.last ? first_cell + cell.x - span.first : -1;
}

bool Sheet::HasWallBesidePlain(ProfileId profile, Stop stop) const {
  const auto is_plain = [&](Cell cell) { return map_->IsPlain(cell.y, cell.x, cell.x); };
  const auto counts = [&](Cell cell) {
    return stop == Stop::kAtAnyOverlap || footprint_->RunsInto(AreaOf(cell));
  };
  // Only one row is tried, so that little is lost where there is no plain ground.
  for (int y = first_row_; const Row& row : rows_) {
    if (map_->IsPlain(y++, row.span.first, row.span.last)) continue;
    for (Cell cell = {row.span.first, y - 1}; cell.x <= row.span.last; ++cell.x) {
      if (is_plain(cell) || map_->HasPatches({cell, cell})) continue;
      for (int direction = 0; direction < kDirections; direction += 2) {
        const Cell beside = cell - kSteps[direction];
        if (IndexOf(beside) < 0 || !is_plain(beside)) continue;
        bool wall = false;
        map_->ForEachPatch(cell, [&](const PatchView& whole) {
          wall = StepOnto(map_->walk_limits(profile), AreaOf(beside), {}, whole) == nullptr;
        });
        if (wall) return counts(cell) && counts(beside);
      }
    }
    return false;
  }
  return false;
}

void Sheet::ListPieces() {
  first_pieces_.clear();
  for (int y = first_row_; const Row& row : rows_) {
    for (int x = row.span.first; x <= row.span.last; ++x) {
      first_pieces_.push_back(static_cast<int>(pieces_.size()));
      // The footprint touches every cell of its rows.
      map_->ForEachPatch({x, y}, [&](const PatchView& patch) {
        const auto& [min, max] = patch.area();
        const bool whole = (max.x - min.x) * (max.y - min.y) == 1;
        if (whole || footprint_->Touches(patch.area())) pieces_.push_back({patch});
      });
    }
    ++y;
  }
  first_pieces_.push_back(static_cast<int>(pieces_.size()));
}

const Sheet::Piece* Sheet::PieceAt(Vec2 point) const {
  const int index = pieces_.empty() ? -1 : IndexOf(map_->grid().CellAt(point));
  if (index < 0) return nullptr;
  const Vec2 place = map_->grid().ToCells(point);
  for (int i = first_pieces_[index]; i < first_pieces_[index + 1]; ++i) {
    if (Holds(pieces_[i].patch.area(), place)) return &pieces_[i];
  }
  return nullptr;
}

std::span<Sheet::Piece> Sheet::PiecesOf(int index) {
  return {pieces_.data() + first_pieces_[index], pieces_.data() + first_pieces_[index + 1]};
}

const Sheet::Owners& Sheet::OwnersOf(int index) {
  int& slot = summaries_[index].owners;
  if (slot >= 0) return owners_[slot];
  slot = static_cast<int>(owners_.size());
  Owners& owners = owners_.emplace_back();
  for (uint8_t number = 0; const Piece& piece : PiecesOf(index)) {
    const auto [min, max] = SubcellsOf(piece.patch.area());
    for (int y = min.y; y <= max.y; ++y)
      std::fill_n(&owners[y * kSubcells + min.x], max.x - min.x + 1, number);
    ++number;
  }
  return owners;
}

template <typename Visit>
void Sheet::ForEachBeside(const Piece& piece, Visit visit) {
  constexpr size_t kFewPieces = 4;
  const Cell own = CellOf(piece.patch.area());
  const auto [min, max] = SubcellsOf(piece.patch.area());
  // The subcells along each side, which may be those of the next cell.
  for (const CellRect& side : {CellRect{{min.x, min.y - 1}, {max.x, min.y - 1}},
                               CellRect{{min.x - 1, min.y}, {min.x - 1, max.y}},
                               CellRect{{max.x + 1, min.y}, {max.x + 1, max.y}},
                               CellRect{{min.x, max.y + 1}, {max.x, max.y + 1}}}) {
    const Cell step = {(side.min.x + kSubcells) / kSubcells - 1,
                       (side.min.y + kSubcells) / kSubcells - 1};
    const int index = IndexOf(own + step);
    if (index < 0) continue;
    const std::span<Piece> pieces = PiecesOf(index);
    if (pieces.size() <= kFewPieces) {
      for (Piece& other : pieces) visit(other);
      continue;
    }
    const Owners& owners = OwnersOf(index);
    CellRect{side.min - step * kSubcells, side.max - step * kSubcells}.ForEach(
        [&](Cell at) { visit(pieces[owners[at.y * kSubcells + at.x]]); });
  }
}

template <typename Matters, typename Visit>
void Sheet::ForEachNear(const Piece& piece, double reach, Matters matters, Visit visit) {
  const auto& [min, max] = piece.patch.area();
  const int last_row = std::min(Floor(max.y + reach), first_row_ + static_cast<int>(rows()) - 1);
  for (int y = std::max(-Floor(reach - min.y) - 1, first_row_); y <= last_row; ++y) {
    const auto [span, first_cell] = rows_[y - first_row_];
    const int last = std::min(Floor(max.x + reach), span.last);
    for (int x = std::max(-Floor(reach - min.x) - 1, span.first); x <= last; ++x) {
      const int index = first_cell + x - span.first;
      if (!matters(Cell{x, y}, summaries_[index])) continue;
      for (Piece& other : PiecesOf(index)) visit(other);
    }
  }
}

Sweep Sheet::Spread(ProfileId profile, const Vec3& start, Stop stop) {
  limits_ = &map_->walk_limits(profile);
  stop_ = stop;
  start_.min = start_.max = map_->grid().ToCells(start.xy());
  sweep_ = {.cells = cells_};
  ListPieces();
  const Piece* under_start = PieceAt(start.xy());
  FOOTHOLD_CHECK(under_start != nullptr, "a footprint touches the patch that it starts on");
  Piece& first = pieces_[under_start - pieces_.data()];
  assumed_floor_.floor_mm = Millimetres(start.z);
  const Surface* footing = first.patch.Find(
      [&](const Surface& floor) { return limits_->Bears(floor, assumed_floor_.floor_mm); });
  if (footing != nullptr && footing->level() && SpreadLevel(*footing)) return sweep_;

  for (Piece& piece : pieces_) piece.floor = nullptr;
  first.floor = footing != nullptr ? footing : &assumed_floor_;
  if (footing == nullptr) Block(first, first);
  summaries_.assign(cells_, {});
  owners_.clear();
  SpreadBySteps(first);
  if (IsDecided()) return sweep_;
  for (Piece& piece : pieces_) {
    if (piece.floor == nullptr) Block(piece, piece);
  }

  sweep_.lowest_mm = sweep_.highest_mm = first.floor->floor_mm;
  int32_t tilt_mm = 0;
  for (Piece* piece : reached_) {
    const Surface& floor = *piece->floor;
    const int32_t own_tilt_mm = floor.level() ? 0 : floor.tilt_mm() + 1;
    piece->lowest_mm = floor.floor_mm - own_tilt_mm;
    piece->highest_mm = floor.floor_mm + own_tilt_mm;
    CellSummary& cell = summaries_[IndexOf(CellOf(piece->patch.area()))];
    cell.lowest_mm = std::min(cell.lowest_mm, piece->lowest_mm);
    cell.highest_mm = std::max(cell.highest_mm, piece->highest_mm);
    sweep_.lowest_mm = std::min(sweep_.lowest_mm, floor.floor_mm);
    sweep_.highest_mm = std::max(sweep_.highest_mm, floor.floor_mm);
    tilt_mm = std::max(tilt_mm, own_tilt_mm);
  }
  const int32_t range_mm = sweep_.highest_mm - sweep_.lowest_mm + 2 * tilt_mm;
  sweep_.level = range_mm == 0;
  BlockHighSteps(first.floor->floor_mm, sweep_.lowest_mm - tilt_mm);
  if (range_mm > 0) BlockLowCeilings(sweep_.highest_mm + tilt_mm);
  return sweep_;
}

// Most sheets are one flat floor among walls and holes, and need no search. A part of that floor
// that walls cut off counts as reached, which is harmless: the footprint meets those walls first.
bool Sheet::SpreadLevel(const Surface& floor) {
  const auto is_same = [&](const Surface& other) {
    return limits_->IsFlatAt(other, floor.floor_mm);
  };
  const auto may_be_a_step = [&](const Surface& other) {
    return limits_->CanStand(other) &&
           std::abs(other.floor_mm - floor.floor_mm) - other.tilt_mm() - 1 <=
               limits_->MostRiseMm(Surface{.slope_permille = INT16_MAX}, other, 0);
  };
  reached_.clear();
  for (Piece& piece : pieces_) {
    piece.floor = piece.patch.Find(is_same);
    if (piece.floor != nullptr) {
      reached_.push_back(&piece);
    } else if (piece.patch.Find(may_be_a_step) != nullptr ||
               // A leg may move out of a wall that it starts on, but not to the floor behind it.
               (footprint_->moves() && footprint_->StartsOn(piece.patch.area()))) {
      return false;
    }
  }
  sweep_.lowest_mm = sweep_.highest_mm = floor.floor_mm;
  for (size_t i = 0; i < pieces_.size() && reached_.size() < pieces_.size() && !IsDecided(); ++i) {
    if (pieces_[i].floor == nullptr) Block(pieces_[i], pieces_[i]);
  }
  return true;
}

void Sheet::SpreadBySteps(Piece& first) {
  reached_.assign(1, &first);
  for (size_t next = 0; next < reached_.size() && !IsDecided(); ++next) {
    Piece& here = *reached_[next];
    ForEachBeside(here, [&](Piece& there) {
      if (there.floor != nullptr || !ShareASide(here.patch.area(), there.patch.area())) return;
      there.floor = StepOnto(*limits_, here.patch.area(), *here.floor, there.patch);
      if (there.floor != nullptr) {
        reached_.push_back(&there);
      } else if (stop_ == Stop::kAtAnyOverlap ||
                 (stop_ == Stop::kAtAnyHazard && !footprint_->StartsOn(there.patch.area()))) {
        // If the sheet came round to it, it would still be too high a step from here.
        Block(there, here, limits_->tread / map_->grid().cell_size);
      }
    });
  }
}

void Sheet::BlockHighSteps(int32_t start_mm, int32_t lowest_mm) {
  const double cell_size = map_->grid().cell_size;
  const double tread = limits_->tread / cell_size;
  const auto remoteness = [&](const Piece& piece) {
    return std::abs(piece.floor->floor_mm - start_mm);
  };
  for (Piece* high : reached_) {
    if (IsDecided()) return;
    const int32_t too_low_mm = high->highest_mm - limits_->step_mm;
    if (too_low_mm <= lowest_mm) continue;
    const auto is_low = [&](Cell /*cell*/, const CellSummary& summary) {
      return summary.lowest_mm < too_low_mm;
    };
    ForEachNear(*high, tread, is_low, [&](Piece& low) {
      if (low.lowest_mm >= too_low_mm || low.floor == nullptr) return;
      const double gap = Gap(high->patch.area(), low.patch.area()) * cell_size;
      if (gap >= limits_->tread ||
          RiseMm(high->patch.area(), *high->floor, low.patch.area(), *low.floor) <=
              limits_->MostRiseMm(*high->floor, *low.floor, gap))
        return;
      if (remoteness(*high) >= remoteness(low)) Block(*high, low, tread);
      if (remoteness(low) >= remoteness(*high)) Block(low, *high, tread);
    });
  }
}

void Sheet::BlockLowCeilings(int32_t highest_mm) {
  const double cell_size = map_->grid().cell_size;
  const double ample_mm = limits_->HeadroomMm(0);
  for (Piece* roof : reached_) {
    const Surface& under = *roof->floor;
    if (under.ceiling_mm - highest_mm >= ample_mm) continue;
    if (IsDecided()) return;
    const int32_t own_top_mm = under.floor_mm + under.tilt_mm();
    const double too_high_mm = std::max<double>(own_top_mm, under.ceiling_mm - ample_mm);
    const auto is_high = [&](Cell cell, const CellSummary& summary) {
      if (summary.highest_mm <= too_high_mm) return false;
      const double gap = Gap(AreaOf(cell), roof->patch.area()) * cell_size;
      return gap < 2 * limits_->radius &&
             under.ceiling_mm - summary.highest_mm < limits_->HeadroomMm(gap);
    };
    ForEachNear(*roof, 2 * limits_->radius / cell_size, is_high, [&](Piece& low) {
      if (low.highest_mm <= too_high_mm || low.floor == nullptr ||
          low.floor->floor_mm + low.floor->tilt_mm() <= own_top_mm)
        return;
      // To a footprint that stands still, a second reason for an obstacle is no news.
      if (!footprint_->moves() && FartherFromStart(*roof, low).obstacle) return;
      if (HitsCeiling(*limits_, cell_size, low, *roof)) Block(*roof, low);
    });
  }
}

void Sheet::Block(Piece& blamed, Piece& other, double reach) {
  const auto part_near = [reach](const Piece& piece, const Piece& near) {
    const auto& [min, max] = near.patch.area();
    return Between(piece.patch.area(), {min - Vec2{reach, reach}, max + Vec2{reach, reach}});
  };
  const Rect area = part_near(blamed, other);
  const Rect others = part_near(other, blamed);
  if (reach < kInfinity && !(footprint_->Touches(area) && footprint_->Touches(others))) return;
  FartherFromStart(blamed, other).obstacle = true;
  const bool at_start = footprint_->StartsOn(area) && footprint_->StartsOn(others);
  sweep_.starts_overlapping = sweep_.starts_overlapping || at_start;
  if (at_start && !(footprint_->moves() && footprint_->RunsInto(area))) return;
  const double contact =
      std::max(footprint_->DistanceToContact(area), footprint_->DistanceToContact(others));
  sweep_.blocked_at = std::min(sweep_.blocked_at.value_or(kInfinity), contact);
}

Sheet::Piece& Sheet::FartherFromStart(Piece& a, Piece& b) const {
  return &a == &b || Gap(start_, a.patch.area()) >= Gap(start_, b.patch.area()) ? a : b;
}

bool Sheet::IsDecided() const {
  return (stop_ != Stop::kNever && !sweep_.clear()) ||
         (stop_ == Stop::kAtAnyOverlap && sweep_.starts_overlapping);
}

}  // namespace foothold::nav
