#include "runtime/geometry/box_tree.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "foothold/core/check.h"
#include "foothold/core/vec.h"

namespace foothold {
namespace {

// Room around a box that has moved, in metres, so that most moves leave the tree alone.
constexpr Vec3 kSlack = {0.1, 0.1, 0.1};

Sides Merged(Sides a, const Sides& b) {
  for (size_t side = 0; side < a.size(); ++side) a[side] = std::min(a[side], b[side]);
  return a;
}

// Width, depth and height together. Unlike a volume, it tells flat boxes apart.
float SumOfExtents(const Sides& sides) {
  return -(sides[0] + sides[3]) - (sides[1] + sides[4]) - (sides[2] + sides[5]);
}

}  // namespace

BoxTree::Entry BoxTree::Node::At(uint32_t lane) const {
  Entry entry = {{}, children[lane]};
  for (size_t side = 0; side < sides.size(); ++side) entry.sides[side] = sides[side][lane];
  return entry;
}

void BoxTree::Node::Set(uint32_t lane, const Entry& entry) {
  children[lane] = entry.child;
  for (size_t side = 0; side < sides.size(); ++side) sides[side][lane] = entry.sides[side];
}

uint32_t BoxTree::Node::LaneOf(uint32_t child) const {
  const auto lane = static_cast<uint32_t>(std::ranges::find(children, child) - children.begin());
  FOOTHOLD_CHECK(lane < count, "a node lists each child that points to it");
  return lane;
}

Sides BoxTree::Node::Cover() const {
  Sides cover = At(0).sides;
  for (uint32_t lane = 1; lane < count; ++lane) cover = Merged(cover, At(lane).sides);
  return cover;
}

void BoxTree::Insert(std::span<const Item> items) {
  for (const Item& item : items) {
    if (item.id >= leaf_of_.size()) leaf_of_.resize(item.id + 1, kNone);
    FOOTHOLD_CHECK(leaf_of_[item.id] == kNone, "an item is inserted only once");
  }
  if (items.size() > std::max<size_t>(size_, kWidth)) {
    Rebuild(items);
  } else {
    for (const Item& item : items) {
      if (root_ == kNone) root_ = NewNode(true);
      const Sides sides = SidesOf(item.box);
      AppendOrSplit(BestLeaf(sides), {sides, item.id});
    }
  }
  size_ += items.size();
}

uint32_t BoxTree::LeafOf(uint32_t id) const {
  FOOTHOLD_CHECK(id < leaf_of_.size() && leaf_of_[id] != kNone, "the item is in the tree");
  return leaf_of_[id];
}

void BoxTree::Remove(uint32_t id) {
  Erase(LeafOf(id), id);
  leaf_of_[id] = kNone;
  --size_;
  FOOTHOLD_CHECK((root_ == kNone) == (size_ == 0), "only an empty tree has no root");
  while (root_ != kNone && !nodes_[root_].leaf && nodes_[root_].count == 1) {
    free_nodes_.push_back(root_);
    root_ = nodes_[root_].children[0];
    nodes_[root_].parent = kNone;
  }
}

void BoxTree::Move(const Item& item) {
  const Node& leaf = nodes_[LeafOf(item.id)];
  const Sides held = leaf.At(leaf.LaneOf(item.id)).sides;
  if (Merged(held, SidesOf(item.box)) == held) return;
  Remove(item.id);
  const Item roomy = {item.id, {item.box.min - kSlack, item.box.max + kSlack}};
  Insert({&roomy, 1});
}

void BoxTree::Partition(std::span<Entry> entries, size_t count) {
  const auto centre = [](const Entry& entry, size_t axis) {
    return entry.sides[axis] - entry.sides[axis + 3];
  };
  std::array<float, 3> low = {centre(entries[0], 0), centre(entries[0], 1), centre(entries[0], 2)};
  std::array<float, 3> high = low;
  for (const Entry& entry : entries) {
    for (size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], centre(entry, axis));
      high[axis] = std::max(high[axis], centre(entry, axis));
    }
  }
  const size_t longest =
      std::ranges::max({0U, 1U, 2U}, {}, [&](size_t axis) { return high[axis] - low[axis]; });
  std::ranges::nth_element(
      entries, entries.begin() + static_cast<ptrdiff_t>(count), {},
      [&](const Entry& entry) { return std::pair(centre(entry, longest), entry.child); });
}

void BoxTree::Rebuild(std::span<const Item> added) {
  std::vector<Entry> entries;
  entries.reserve(size_ + added.size());
  for (uint32_t id = 0; id < leaf_of_.size(); ++id) {
    if (leaf_of_[id] == kNone) continue;
    const Node& leaf = nodes_[leaf_of_[id]];
    entries.push_back(leaf.At(leaf.LaneOf(id)));
  }
  for (const Item& item : added) entries.push_back({SidesOf(item.box), item.id});
  FOOTHOLD_CHECK(entries.size() == size_ + added.size(), "a rebuild keeps every item");

  nodes_.clear();
  free_nodes_.clear();
  size_t capacity = 1;
  while (capacity * kWidth < entries.size()) capacity *= kWidth;
  root_ = NewNode(capacity == 1);
  Fill(root_, entries, capacity);
}

void BoxTree::Fill(uint32_t node, std::span<Entry> entries, size_t capacity) {
  if (capacity == 1) {
    for (const Entry& entry : entries) Append(node, entry);
  } else if (entries.size() <= capacity) {
    const uint32_t child = NewNode(capacity == kWidth);
    Fill(child, entries, capacity / kWidth);
    Append(node, {nodes_[child].Cover(), child});
  } else {
    const size_t children = (entries.size() + capacity - 1) / capacity;
    const size_t first = children / 2 * capacity;
    Partition(entries, first);
    Fill(node, entries.first(first), capacity);
    Fill(node, entries.subspan(first), capacity);
  }
}

uint32_t BoxTree::NewNode(bool leaf) {
  if (free_nodes_.empty()) {
    free_nodes_.push_back(static_cast<uint32_t>(nodes_.size()));
    nodes_.emplace_back();
  }
  const uint32_t node = free_nodes_.back();
  free_nodes_.pop_back();
  nodes_[node] = {.leaf = leaf};
  return node;
}

// Descends into the child that would grow least, and of those into the smallest.
uint32_t BoxTree::BestLeaf(const Sides& box) const {
  uint32_t index = root_;
  while (!nodes_[index].leaf) {
    const Node& node = nodes_[index];
    std::pair<float, float> least;
    for (uint32_t lane = 0; lane < node.count; ++lane) {
      const Entry entry = node.At(lane);
      const float extents = SumOfExtents(entry.sides);
      const std::pair cost(SumOfExtents(Merged(entry.sides, box)) - extents, extents);
      if (lane == 0 || cost < least) {
        least = cost;
        index = entry.child;
      }
    }
  }
  return index;
}

void BoxTree::Append(uint32_t node, const Entry& entry) {
  Node& holder = nodes_[node];
  FOOTHOLD_CHECK(holder.count < kWidth, "a node has room for a new child");
  holder.Set(holder.count++, entry);
  (holder.leaf ? leaf_of_[entry.child] : nodes_[entry.child].parent) = node;
}

void BoxTree::AppendOrSplit(uint32_t node, const Entry& entry) {
  if (nodes_[node].count < kWidth) {
    Append(node, entry);
    RefitAbove(node);
    return;
  }
  std::array<Entry, kWidth + 1> entries = {entry};
  for (uint32_t lane = 0; lane < kWidth; ++lane) entries[lane + 1] = nodes_[node].At(lane);
  Partition(entries, kWidth / 2);
  const uint32_t sibling = NewNode(nodes_[node].leaf);
  nodes_[node].count = 0;
  for (size_t i = 0; i < entries.size(); ++i) Append(i < kWidth / 2 ? node : sibling, entries[i]);

  if (node == root_) {
    root_ = NewNode(false);
    Append(root_, {nodes_[node].Cover(), node});
  }
  RefitAbove(node);
  AppendOrSplit(nodes_[node].parent, {nodes_[sibling].Cover(), sibling});
}

void BoxTree::Erase(uint32_t node, uint32_t child) {
  Node& holder = nodes_[node];
  holder.Set(holder.LaneOf(child), holder.At(holder.count - 1));
  if (--holder.count > 0) {
    RefitAbove(node);
    return;
  }
  free_nodes_.push_back(node);
  if (node == root_) {
    root_ = kNone;
  } else {
    Erase(holder.parent, node);
  }
}

void BoxTree::RefitAbove(uint32_t node) {
  for (; node != root_; node = nodes_[node].parent) {
    Node& parent = nodes_[nodes_[node].parent];
    parent.Set(parent.LaneOf(node), {nodes_[node].Cover(), node});
  }
}

}  // namespace foothold
