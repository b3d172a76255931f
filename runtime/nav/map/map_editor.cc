#include "foothold/nav/map_editor.h"

#include <algorithm>
#include <array>
#include <utility>

#include "foothold/core/check.h"
#include "runtime/nav/map/node_builder.h"

namespace foothold::nav {

MapEditor::MapEditor(NavMap& map)
    : map_(map),
      node_builder_(std::make_unique<NodeBuilder>(map)),
      dirty_slot_(map.chunks_.size()) {}
MapEditor::MapEditor(MapEditor&& other) noexcept = default;
MapEditor::~MapEditor() = default;

void MapEditor::SetColumn(Cell cell, const Column& column) {
  FOOTHOLD_CHECK(map_.grid().Contains(cell), "an edit lies inside the grid");
  if (map_.column(cell) == column) return;
  Remember(cell);
  map_.SetColumn(cell, column);
  uint32_t& slot = dirty_slot_[map_.ChunkIndex(cell)];
  // Edits that lie far apart are kept apart, so that the nodes between them are left alone.
  constexpr int kNear = 3;
  if (slot == 0 || !dirty_[slot - 1].Grown(kNear).Contains(cell)) {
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
    map_.grid().Clip(changed.Grown(map_.NodeReach(profile) - 1)).ForEach([&](Cell cell) {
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
    map_.column(change.cell).Hash(digest);
    for (const SharedLink& link : map_.LinksFrom(change.cell))
      digest.Add(link->ref.id, link->ref.generation, link->cost);
  }
  history_ = digest.value();
  return changes_;
}

void MapEditor::CloseBorder() {
  const int right = map_.grid().columns;
  const int top = map_.grid().rows;
  node_builder_->Update(std::to_array<CellRect>({{{-1, -1}, {right, -1}},
                                                 {{-1, top}, {right, top}},
                                                 {{-1, -1}, {-1, top}},
                                                 {{right, -1}, {right, top}}}));
}

void MapEditor::Settle() {
  if (dirty_.empty()) return;
  node_builder_->Update(dirty_);
  for (const CellRect& rect : dirty_) {
    RemoveLinksThatDoNotFit(rect);
    dirty_slot_[map_.ChunkIndex(rect.min)] = 0;
  }
  dirty_.clear();
}

void MapEditor::Persist(Archive& archive) { PersistBeside(archive, map_); }

void MapEditor::PersistBeside(Archive& archive, const NavMap& twin) {
  archive.Unbounded("history", history_);
  // The history is a digest of every change, and so stands for the chunks.
  if (archive.hashing()) return;
  PersistChunks(archive,
                [&](size_t i) { return map_.ChunkVersion(i) != 0 || twin.ChunkVersion(i) != 0; });
}

void MapEditor::PersistDifference(Archive& archive, NavMap& map, const NavMap& other) {
  MapEditor(map).PersistChunks(
      archive, [&](size_t i) { return map.ChunkVersion(i) != other.ChunkVersion(i); });
}

void MapEditor::PersistChunks(Archive& archive, const std::function<bool(size_t)>& is_saved) {
  std::vector<uint64_t> differing;
  for (size_t i = 0; i < map_.chunks_.size(); ++i) {
    if (is_saved(i)) differing.push_back(i);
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
  const bool has_patches = map_.HasPatches(map_.grid().all());
  archive.Field("had_patches", map_.has_patches_);
  archive.Require(map_.has_patches_ || !has_patches,
                  "a map has patches, and says that it has none");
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
