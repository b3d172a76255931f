#include "foothold/nav/nav_map.h"

#include <algorithm>
#include <utility>

#include "foothold/core/check.h"
#include "foothold/core/math.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/surface.h"
#include "runtime/motion/walker.h"
#include "runtime/nav/map/node_builder.h"
#include "runtime/nav/map/search_tables.h"

namespace foothold::nav {
namespace {

// The bits of the cells `first` to `last`, in a row of the chunk that holds `first`.
uint32_t BitsOfRow(int first, int last) {
  const int offset = first & (NavMap::kChunkSide - 1);
  const int count = std::min(last - first + 1, NavMap::kChunkSide - offset);
  return ~uint32_t{0} >> (NavMap::kChunkSide - count) << offset;
}

}  // namespace

WalkLimits::WalkLimits(const Profile& profile, double cell_size)
    // A body may reach 1 mm into the agent's space without blocking it.
    : height_mm(Millimetres(profile.body.height + std::max(profile.body.skin, kHeadroomRounding)) -
                1),
      step_mm(Millimetres(profile.body.step_height)),
      slope_permille(Millimetres(Tan(profile.body.max_slope_radians))),
      drop_mm(Millimetres(profile.max_drop)),
      // No feet may count as on two floors.
      lift_mm(std::min(Millimetres(profile.footprint()), std::max(0, height_mm / 2 - step_mm))),
      radius(profile.footprint()),
      least_patch(LeastPatch(cell_size) * cell_size / kSubcells),
      // A patch at the edge of a tread may show the next one.
      tread(LeastTread(profile.body) + 1.5 * least_patch) {}

NavMap::NavMap(const Grid& grid, std::vector<Profile> profiles)
    : grid_(grid),
      profiles_(std::move(profiles)),
      profile_count_(profiles_.size()),
      chunk_columns_((grid.columns + kChunkSide - 1) / kChunkSide),
      link_tallies_(profile_count_) {
  FOOTHOLD_CHECK(grid.columns > 0 && grid.rows > 0 && !profiles_.empty(),
                 "a map has cells and a profile");
  for (const Profile& profile : profiles_) walk_limits_.emplace_back(profile, grid.cell_size);
  auto open_ground = std::make_shared<Chunk>();
  open_ground->plain.fill(~uint32_t{0});
  open_ground->costs.fill(1);
  open_ground->surfaces.resize(kChunkCells);
  open_ground->nodes.assign(
      profile_count_ * kChunkCells,
      {.moves = 0xff, .standable = true, .level = true, .simple = true, .even = true});
  Runs& runs = open_ground->runs.emplace_back();
  for (auto& lines : runs.straight) lines.fill({.through = ~uint32_t{0}});
  for (auto& lines : runs.diagonal) lines.fill(~uint32_t{0});
  open_ground->runs.resize(profile_count_, open_ground->runs.front());
  chunks_.assign(chunk_columns_ * ((grid.rows + kChunkSide - 1) / kChunkSide), open_ground);
  MapEditor(*this).CloseBorder();
}

int NavMap::NodeReach(ProfileId id) const { return NodeBuilder::Reach(*this, id); }

Column NavMap::column(Cell cell) const {
  Column column;
  for (int layer = 0; const Surface* found = surface({cell, layer}); ++layer) column.Add(*found);
  if (grid_.Contains(cell) && !ChunkOf(cell).patches.empty())
    column.patches_ = ChunkOf(cell).patches[Slot(cell)];
  return column;
}

bool NavMap::IsPlain(int row, int first, int last) const {
  if (!grid_.Contains({first, row}) || last >= grid_.columns) return false;
  for (int x = first; x <= last; x = (x | (kChunkSide - 1)) + 1) {
    const uint32_t wanted = BitsOfRow(x, last);
    if ((ChunkOf({x, row}).plain[row & (kChunkSide - 1)] & wanted) != wanted) return false;
  }
  return true;
}

bool NavMap::HasPatches(const CellRect& cells) const {
  if (!has_patches_) return false;
  const CellRect inside = grid_.Clip(cells);
  for (int y = inside.min.y; y <= inside.max.y; ++y) {
    for (int x = inside.min.x; x <= inside.max.x; x = (x | (kChunkSide - 1)) + 1) {
      if ((ChunkOf({x, y}).divided[y & (kChunkSide - 1)] & BitsOfRow(x, inside.max.x)) != 0)
        return true;
    }
  }
  return false;
}

PatchView NavMap::PatchAt(Vec2 point) const {
  const Vec2 place = grid_.ToCells(point);
  PatchView found;
  ForEachPatch(grid_.CellAt(point), [&](const PatchView& patch) {
    if (Holds(patch.area(), place)) found = patch;
  });
  return found;
}

const Surface* NavMap::FloorUnder(ProfileId profile, const Vec3& point) const {
  return PatchAt(point.xy()).Find([&](const Surface& floor) {
    return walk_limits_[profile].Bears(floor, Millimetres(point.z));
  });
}

std::optional<Location> NavMap::Locate(ProfileId profile, const Vec3& point) const {
  const Surface* floor = FloorUnder(profile, point);
  if (floor == nullptr) return std::nullopt;
  const WalkLimits& limits = walk_limits_[profile];
  const Cell cell = grid_.CellAt(point.xy());
  for (int layer = 0; const Surface* found = surface({cell, layer}); ++layer) {
    if (2 * std::abs(found->floor_mm - floor->floor_mm) < limits.height_mm &&
        limits.CanStand(*found))
      return Location{cell, layer};
  }
  return std::nullopt;
}

Location NavMap::Neighbour(ProfileId profile, Location from, int direction) const {
  const Node here = node(profile, from);
  FOOTHOLD_CHECK(here.CanMove(direction), "a node has the move that is followed");
  const Cell cell = from.cell + kSteps[direction];
  if (here.simple) return {cell, from.layer};
  return {cell, static_cast<int>(stance(profile, from).layers >> 4 * direction & 15)};
}

NavMap::Stance NavMap::stance(ProfileId profile, Location at) const {
  const Chunk* chunk = ChunkWith(at);
  const size_t slot = NodeSlot(profile, at);
  return chunk != nullptr && slot < chunk->stances.size() ? chunk->stances[slot] : Stance{};
}

Vec3 NavMap::PointOf(Cell cell, const Stance& stance) const {
  const Vec2 shift = Vec2{stance.x * 1.0, stance.y * 1.0} / Stance::kUnitsInACell;
  return WithZ(grid_.Centre(cell) + shift * grid_.cell_size, Metres(stance.floor_mm));
}

int NavMap::SharedChunks(const NavMap& other) const {
  int shared = 0;
  for (size_t i = 0; i < chunks_.size(); ++i) shared += chunks_[i] == other.chunks_.at(i) ? 1 : 0;
  return shared;
}

void NavMap::ListCellsThatDiffer(const NavMap& other, std::vector<Cell>& cells) const {
  cells.clear();
  for (size_t i = 0; i < chunks_.size(); ++i) {
    if (chunks_[i] == other.chunks_.at(i)) continue;
    const Chunk& ours = *chunks_[i];
    const Chunk& theirs = *other.chunks_[i];
    const bool same_links = AreSameLinks(ours.departures, theirs.departures);
    ChunkCells(i).ForEach([&](Cell cell) {
      const auto surface_in = [cell](const Chunk& chunk, int layer) -> const Surface& {
        return layer < chunk.layers ? chunk.surfaces[layer * kChunkCells + Slot(cell)] : kNoSurface;
      };
      const auto patches_in = [cell](const Chunk& chunk) {
        return chunk.patches.empty() ? nullptr : chunk.patches[Slot(cell)];
      };
      bool same = ours.costs[Slot(cell)] == theirs.costs[Slot(cell)] &&
                  AreSamePatches(patches_in(ours), patches_in(theirs)) &&
                  (same_links || AreSameLinks(LinksFrom(cell), other.LinksFrom(cell)));
      for (int layer = 0; same && layer < std::max(ours.layers, theirs.layers); ++layer)
        same = surface_in(ours, layer) == surface_in(theirs, layer);
      if (!same) cells.push_back(cell);
    });
  }
}

CellRect NavMap::ChunkCells(size_t index) const {
  const Cell corner = {static_cast<int>(index % chunk_columns_) * kChunkSide,
                       static_cast<int>(index / chunk_columns_) * kChunkSide};
  return grid_.Clip({corner, corner + Cell{kChunkSide - 1, kChunkSide - 1}});
}

NavMap::Chunk& NavMap::Unshare(Cell cell) {
  std::shared_ptr<Chunk>& chunk = chunks_[ChunkIndex(cell)];
  if (chunk.use_count() > 1) chunk = std::make_shared<Chunk>(*chunk);
  return *chunk;
}

void NavMap::SetColumn(Cell cell, const Column& column) {
  Chunk& chunk = Unshare(cell);
  const std::span<const Surface> surfaces = column.surfaces();
  const int used = static_cast<int>(surfaces.size());
  chunk.layers = std::max(chunk.layers, used);
  layers_ = std::max(layers_, used);
  chunk.surfaces.resize(chunk.layers * kChunkCells, kNoSurface);
  chunk.nodes.resize(chunk.layers * profile_count_ * kChunkCells);
  chunk.runs.resize(chunk.layers * profile_count_);
  column.ForEachPatch(cell, [&](const PatchView& patch) {
    if (patch.size() > 0) lowest_mm_ = std::min(lowest_mm_, patch[0].floor_mm);
  });
  for (int layer = 0; layer < chunk.layers; ++layer) {
    chunk.surfaces[layer * kChunkCells + Slot(cell)] = layer < used ? surfaces[layer] : kNoSurface;
  }
  const bool divided = column.patches() != nullptr;
  has_patches_ = has_patches_ || divided;
  if (divided) chunk.patches.resize(kChunkCells);
  if (!chunk.patches.empty()) chunk.patches[Slot(cell)] = column.patches();

  const uint32_t bit = BitsOfRow(cell.x, cell.x);
  const auto set = [bit](uint32_t& word, bool on) { word = on ? word | bit : word & ~bit; };
  set(chunk.divided[cell.y & (kChunkSide - 1)], divided);
  set(chunk.plain[cell.y & (kChunkSide - 1)], !divided && used == 1 && surfaces[0] == Surface{});
}

void NavMap::SetCost(Cell cell, double cost) {
  Chunk& chunk = Unshare(cell);
  chunk.costs[Slot(cell)] = cost;
  for (int layer = 0; layer < chunk.layers; ++layer) {
    for (ProfileId profile = 0; profile < profile_count_; ++profile)
      UpdateRuns(chunk, profile, {cell, layer});
  }
  least_cost_ = std::min(least_cost_, cost);
  greatest_cost_ = std::max(greatest_cost_, cost);
}

void NavMap::SetNode(ProfileId profile, Location at, Node node, const Stance& stance) {
  if (this->node(profile, at) == node && this->stance(profile, at) == stance) return;
  Chunk& chunk = Unshare(at.cell);
  if (stance != Stance{}) chunk.stances.resize(chunk.nodes.size());
  if (NodeSlot(profile, at) < chunk.stances.size()) chunk.stances[NodeSlot(profile, at)] = stance;
  chunk.nodes[NodeSlot(profile, at)] = node;
  UpdateRuns(chunk, profile, at);
}

void NavMap::UpdateRuns(Chunk& chunk, ProfileId profile, Location at) const {
  const Node node = chunk.nodes[NodeSlot(profile, at)];
  const bool uniform = node.even && chunk.costs[Slot(at.cell)] == 1;
  Runs& runs = chunk.runs[at.layer * profile_count_ + profile];
  for (int direction = 0; direction < kDirections; direction += 2) {
    const uint32_t bit = uint32_t{1} << Runs::Position(at.cell, direction);
    const auto set = [bit](uint32_t& word, bool on) { word = on ? word | bit : word & ~bit; };
    const bool unforced = uniform && !node.OpensBeside(direction);
    Runs::Line& line = runs.straight[direction / 2][Runs::LineOf(at.cell, direction)];
    set(line.through, unforced && node.CanMove(direction));
    set(line.dead_ends, unforced && !node.CanMove(direction));
    set(runs.diagonal[direction / 2][Runs::LineOf(at.cell, direction + 1)],
        uniform && node.CanMove(direction + 1));
  }
}

}  // namespace foothold::nav
