#include "foothold/nav/map_editor.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "foothold/core/check.h"

namespace foothold::nav {
namespace {

template <typename Visit>
void ForEachLocation(const NavMap& map, std::span<const CellRect> rects, int margin, Visit visit) {
  for (const CellRect& rect : rects) {
    map.grid().Clip(rect.Grown(margin)).ForEach([&](Cell cell) {
      for (int layer = 0; layer < map.layers(); ++layer) visit(Location{cell, layer});
    });
  }
}

}  // namespace

MapEditor::MapEditor(NavMap& map) : map_(map), dirty_slot_(map.chunks_.size()) {}

void MapEditor::SetColumn(Cell cell, const Column& column) {
  FOOTHOLD_CHECK(map_.grid().Contains(cell), "an edit lies inside the grid");
  if (map_.column(cell) == column) return;
  Remember(cell);
  map_.SetColumn(cell, column);
  uint32_t& slot = dirty_slot_[map_.ChunkIndex(cell)];
  if (slot == 0) {
    dirty_.emplace_back();
    slot = dirty_.size();
  }
  dirty_[slot - 1] = dirty_[slot - 1].With(cell);
}

void MapEditor::SetCost(Cell cell, double cost) {
  FOOTHOLD_CHECK(map_.grid().Contains(cell) && cost > 0, "a cost is positive, and inside the grid");
  if (map_.cost(cell) == cost) return;
  Remember(cell);
  map_.SetCost(cell, cost);
}

void MapEditor::SetLink(Link link) {
  Settle();
  FOOTHOLD_CHECK(map_.Fits(link), "a link has a cost, and joins two standing places");
  const Link* known = map_.FindLink(link.course.front(), link.ref);
  if (known != nullptr && *known == link) return;
  RemoveLink(link.from.cell, link.ref.id);
  Remember(link.from.cell);
  map_.AddLink(std::make_shared<const Link>(std::move(link)));
}

void MapEditor::RemoveLink(Cell from, uint64_t id) {
  const std::span<const SharedLink> links = map_.LinksFrom(from);
  const auto found =
      std::ranges::find(links, id, [](const SharedLink& link) { return link->ref.id; });
  if (found == links.end()) return;
  Remember(from);
  map_.RemoveLink(SharedLink(*found));
}

void MapEditor::RemoveLinksThatDoNotFit(const CellRect& changed) {
  std::vector<SharedLink> misfits;
  for (ProfileId profile = 0; profile < map_.profiles().size(); ++profile) {
    if (!map_.has_links(profile)) continue;
    map_.grid().Clip(changed.Grown(map_.CellsTouched(profile))).ForEach([&](Cell cell) {
      for (const std::span<const SharedLink> links : {map_.LinksFrom(cell), map_.LinksInto(cell)}) {
        for (const SharedLink& link : links) {
          if (link->profile == profile && !map_.Fits(*link)) misfits.push_back(link);
        }
      }
    });
  }
  for (const SharedLink& link : misfits) RemoveLink(link->from.cell, link->ref.id);
}

void MapEditor::Remember(Cell cell) {
  if (!begun_ || edited_[map_.grid().Index(cell)]) return;
  edited_[map_.grid().Index(cell)] = true;
  const std::span<const SharedLink> links = map_.LinksFrom(cell);
  edits_.push_back({cell, map_.column(cell), map_.cost(cell), {links.begin(), links.end()}});
}

void MapEditor::Begin() {
  Settle();
  edited_.resize(map_.grid().size());
  begun_ = true;
}

std::span<const CellChange> MapEditor::Commit() {
  FOOTHOLD_CHECK(begun_, "Begin() is called before Commit()");
  Settle();
  changes_.clear();
  for (const CellChange& edit : edits_) {
    edited_[map_.grid().Index(edit.cell)] = false;
    if (edit.before != map_.column(edit.cell) || edit.cost_before != map_.cost(edit.cell) ||
        !AreSameLinks(edit.links_before, map_.LinksFrom(edit.cell))) {
      changes_.push_back(edit);
    }
  }
  edits_.clear();
  if (changes_.empty()) return {};

  std::ranges::sort(changes_, {}, &CellChange::cell);
  ++map_.version_;
  Hasher digest;
  digest.Add(history_);
  for (const CellChange& change : changes_) {
    map_.Unshare(change.cell).version = map_.version_;
    digest.Add(change.cell.x, change.cell.y, map_.cost(change.cell));
    for (int layer = 0; const Surface* surface = map_.surface({change.cell, layer}); ++layer) {
      digest.Add(surface->floor_mm, surface->ceiling_mm, surface->rise_x_mm, surface->rise_y_mm);
    }
    for (const SharedLink& link : map_.LinksFrom(change.cell))
      digest.Add(link->ref.id, link->ref.generation, link->cost);
  }
  history_ = digest.value();
  return changes_;
}

void MapEditor::CloseBorder() {
  const int right = map_.grid().columns;
  const int top = map_.grid().rows;
  UpdateNodes(std::to_array<CellRect>({{{-1, -1}, {right, -1}},
                                       {{-1, top}, {right, top}},
                                       {{-1, -1}, {-1, top}},
                                       {{right, -1}, {right, top}}}));
}

void MapEditor::Settle() {
  UpdateNodes(dirty_);
  for (const CellRect& rect : dirty_) {
    RemoveLinksThatDoNotFit(rect);
    dirty_slot_[map_.ChunkIndex(rect.min)] = 0;
  }
  dirty_.clear();
}

void MapEditor::UpdateNodes(std::span<const CellRect> changed) {
  for (ProfileId profile = 0; profile < map_.profiles().size(); ++profile) {
    const int reach = map_.CellsTouched(profile);
    ForEachLocation(map_, changed, reach,
                    [&](Location at) { map_.SetNode(profile, at, Footing(profile, at)); });
    // A move depends on the footing at both its ends.
    ForEachLocation(map_, changed, reach + 1,
                    [&](Location at) { map_.SetNode(profile, at, WithMoves(profile, at)); });
  }
}

Node MapEditor::Footing(ProfileId profile, Location at) {
  const Surface* surface = map_.surface(at);
  if (surface == nullptr || !map_.walk_limits(profile).CanStand(*surface)) return {};
  const Sweep sweep = sweeper_.Stand(map_, profile, map_.Centre(at));
  if (!sweep.clear()) return {};
  // Keeping the old moves for now spares a shared chunk from being copied for nothing.
  Node node = map_.node(profile, at);
  node.standable = true;
  node.level = sweep.level;
  return node;
}

Node MapEditor::WithMoves(ProfileId profile, Location at) {
  Node node = map_.node(profile, at);
  if (!node.standable) return node;
  node.moves = 0;
  node.simple = true;
  node.even = node.level;
  const Surface& here = *map_.surface(at);
  std::array<std::optional<Location>, kDirections> ends;
  std::array<bool, kDirections> flat{};
  const auto add = [&](int direction, std::optional<Location> end, bool flat_sides) {
    const Node there = end ? map_.node(profile, *end) : Node{};
    if (!there.standable) return;
    const bool same_height = map_.surface(*end)->floor_mm == here.floor_mm;
    // On one flat floor, a move is clear exactly when the footprint fits at the corners of its box.
    flat[direction] =
        flat_sides && node.level && there.level && same_height &&
        map_.walk_limits(profile).CanStep(here, kSteps[direction], *map_.surface(*end));
    if (!flat[direction] &&
        !sweeper_.Probe(map_, profile, {map_.Centre(at), map_.Centre(*end)}).clear())
      return;
    ends[direction] = end;
    node.moves |= 1 << direction;
    node.simple = node.simple && same_height && end->layer == at.layer;
    node.even = node.even && node.simple && flat[direction];
  };
  for (int direction = 0; direction < kDirections; direction += 2) {
    add(direction, map_.StepFrom(profile, here, at.cell, kSteps[direction]), true);
  }
  for (int direction = 1; direction < kDirections; direction += 2) {
    const int along_x = kSteps[direction].x > 0 ? 0 : 4;
    const int along_y = kSteps[direction].y > 0 ? 2 : 6;
    if (!ends[along_x] || !ends[along_y]) continue;  // No cutting of corners.
    const Location side = *ends[along_x];
    add(direction, map_.StepFrom(profile, *map_.surface(side), side.cell, kSteps[along_y]),
        flat[along_x] && flat[along_y]);
  }
  return node;
}

void MapEditor::Persist(Archive& archive) {
  archive.Unbounded("history", history_);
  // The history is a digest of every change, and so stands for the chunks.
  if (!archive.hashing()) PersistChunks(archive, nullptr);
}

void MapEditor::PersistDifference(Archive& archive, NavMap& map, const NavMap& other) {
  MapEditor(map).PersistChunks(archive, &other);
}

void MapEditor::PersistChunks(Archive& archive, const NavMap* other) {
  std::vector<uint64_t> differing;
  for (size_t i = 0; i < map_.chunks_.size(); ++i) {
    if (map_.chunks_[i]->version != (other != nullptr ? other->chunks_[i]->version : 0))
      differing.push_back(i);
  }
  archive.Field("chunks", differing);
  const bool was_begun = std::exchange(begun_, false);  // Restoring is no change.
  for (const uint64_t index : differing) {
    if (!archive.Require(index < map_.chunks_.size(), "a chunk lies outside the map")) break;
    const CellRect cells = map_.ChunkCells(index);
    cells.ForEach([&](Cell cell) {
      Column column = map_.column(cell);
      double cost = map_.cost(cell);
      archive.Field("column", column).Field("cost", cost);
      if (!archive.Require(cost > 0 && cost < kInfinity, "a cost is not positive")) return;
      SetColumn(cell, column);
      SetCost(cell, cost);
    });
    uint64_t version = map_.chunks_[index]->version;
    archive.Field("version", version);
    if (archive.restoring()) map_.Unshare(cells.min).version = version;
  }
  Settle();
  for (const uint64_t index : differing) {
    if (archive.ok()) PersistLinks(archive, index);
  }
  begun_ = was_begun;
  for (NavMap::LinkTally& tally : map_.link_tallies_) {
    archive.Field("least_link_cost", tally.least_cost);
    archive.Require(tally.least_cost > 0, "a cost is not positive");
  }
  archive.Field("version", map_.version_).Field("lowest_mm", map_.lowest_mm_);
  archive.Field("least_cost", map_.least_cost_).Field("greatest_cost", map_.greatest_cost_);
  archive.Require(map_.least_cost_ > 0, "a cost is not positive");
}

void MapEditor::PersistLinks(Archive& archive, size_t chunk) {
  const std::vector<SharedLink> present = map_.chunks_[chunk]->departures;
  std::vector<Link> links;
  links.reserve(present.size());
  for (const SharedLink& link : present) links.push_back(*link);
  archive.Field("links", links);
  if (!archive.restoring()) return;
  for (const SharedLink& link : present) map_.RemoveLink(link);
  for (Link& link : links) {
    if (archive.Require(map_.Fits(link),
                        "a link is malformed, or its profile cannot stand at its ends"))
      SetLink(std::move(link));
  }
}

}  // namespace foothold::nav
