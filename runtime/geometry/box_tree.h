#ifndef FOOTHOLD_RUNTIME_GEOMETRY_BOX_TREE_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_BOX_TREE_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "foothold/core/vec.h"
#include "runtime/geometry/eight_boxes.h"

namespace foothold {

// A spatial index of numbered boxes: an R-tree, whose wide nodes suit vector instructions.
class BoxTree {
 public:
  struct Item {
    uint32_t id = 0;  // Small, since it indexes a table.
    Aabb box;         // Finite.
  };

  // Requires items that are not in the tree. A batch larger than the tree causes a rebuild.
  void Insert(std::span<const Item> items);
  void Remove(uint32_t id);
  void Move(const Item& item);
  size_t size() const { return size_; }

  // Calls visit(id) once for each item that intersects `region`, a BoxRegion or a LineRegion. It
  // may also visit other items nearby. Do not depend on which, or on the order.
  template <typename Region, typename Visit>
  void ForEachIn(const Region& region, const Visit& visit) const;

 private:
  static constexpr uint32_t kWidth = 8;
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Entry {
    Sides sides;
    uint32_t child;  // An item in a leaf, and otherwise a node.
  };

  struct alignas(64) Node {
    Entry At(uint32_t lane) const;
    void Set(uint32_t lane, const Entry& entry);
    uint32_t LaneOf(uint32_t child) const;
    Sides Cover() const;
    uint32_t InUse(uint32_t lanes) const { return lanes & ((1U << count) - 1); }
    // Writes the children whose bits are set in `lanes` to `out`, and returns the end. To avoid a
    // branch it writes in pairs, so it may overwrite the element at that end.
    uint32_t* List(uint32_t lanes, uint32_t* out) const {
      lanes = InUse(lanes);
      do {
        for (int twice = 0; twice < 2; ++twice, lanes &= lanes - 1) {
          *out = children[std::countr_zero(lanes | 1U << (kWidth - 1))];
          out += static_cast<int>(lanes != 0);
        }
      } while (lanes != 0);
      return out;
    }

    EightBoxes sides = {};
    std::array<uint32_t, kWidth> children = {};
    uint32_t count = 0;
    uint32_t parent = kNone;
    bool leaf = true;
  };

  // Puts the `count` entries that come first along the longest axis before the others.
  static void Partition(std::span<Entry> entries, size_t count);

  void Rebuild(std::span<const Item> added);
  // Gives `node` children that hold up to `capacity` of the entries each.
  void Fill(uint32_t node, std::span<Entry> entries, size_t capacity);
  uint32_t NewNode(bool leaf);
  uint32_t LeafOf(uint32_t id) const;
  uint32_t BestLeaf(const Sides& box) const;
  void Append(uint32_t node, const Entry& entry);
  void AppendOrSplit(uint32_t node, const Entry& entry);
  void Erase(uint32_t node, uint32_t child);
  void RefitAbove(uint32_t node);

  std::vector<Node> nodes_;
  std::vector<uint32_t> free_nodes_;
  std::vector<uint32_t> leaf_of_;  // By item.
  uint32_t root_ = kNone;
  size_t size_ = 0;
};

// Most of the time is memory latency between dependent nodes. So nodes are searched breadth first,
// which lets the processor work on several at once, and depth first only if the queue is full.
template <typename Region, typename Visit>
void BoxTree::ForEachIn(const Region& region, const Visit& visit) const {
  constexpr size_t kRoom = 64;
  constexpr size_t kMostLevels = 32;  // Each takes four times the insertions of the one below.
  if (root_ == kNone) return;
  std::array<uint32_t, kRoom + kWidth * kMostLevels> waiting;
  uint32_t* first = waiting.data();
  uint32_t* last = first;
  // To search a few children is quicker than to wait for their root.
  if (const Node& root = nodes_[root_]; !root.leaf && root.count < kWidth / 2) {
    std::copy_n(root.children.begin(), kWidth / 2, last);
    last += root.count;
  } else {
    *last++ = root_;
  }
  do {
    const uint32_t* next = first;
    if (last > &waiting[kRoom]) [[unlikely]] {
      next = --last;
    } else {
      ++first;
    }
    const Node& node = nodes_[*next];
    if (!node.leaf) {
      last = node.List(region.bounds().Meeting(node.sides), last);
      continue;
    }
    for (uint32_t met = node.InUse(region.Meeting(node.sides)); met != 0; met &= met - 1)
      visit(node.children[std::countr_zero(met)]);
  } while (first < last);
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_BOX_TREE_H_
