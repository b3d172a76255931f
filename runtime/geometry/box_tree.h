#ifndef FOOTHOLD_RUNTIME_GEOMETRY_BOX_TREE_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_BOX_TREE_H_

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/core/vec.h"

namespace foothold {

// A spatial index of numbered boxes: an R-tree, whose wide nodes suit vector instructions.
class BoxTree {
 public:
  struct Item {
    uint32_t id = 0;  // Small, since it indexes a table.
    Aabb box;         // Finite.
  };

  // Adds items that are not in the tree. A batch that outnumbers the tree rebuilds it.
  void Insert(std::span<const Item> items);
  void Remove(uint32_t id);
  void Move(const Item& item);

  // Calls visit(id) once for each item that meets `box`, and perhaps for others close by. Callers
  // must depend neither on those nor on the order.
  template <typename Visit>
  void Query(const Aabb& box, const Visit& visit) const {
    if (root_ != kNone) QueryBelow(nodes_[root_], Rounded(box), visit);
  }

 private:
  static constexpr uint32_t kWidth = 8;
  static constexpr uint32_t kNone = UINT32_MAX;

  // The lower corner and the negated upper one, so that all six sides compare the same way.
  // Rounding keeps order, so boxes that meet still meet as floats.
  using Sides = std::array<float, 6>;

  struct Entry {
    Sides sides;
    uint32_t child;  // An item in a leaf, and otherwise a node.
  };

  struct Node {
    Entry At(uint32_t lane) const;
    void Set(uint32_t lane, const Entry& entry);
    uint32_t LaneOf(uint32_t child) const;
    Sides Cover() const;

    std::array<std::array<float, kWidth>, 6> sides = {};
    std::array<uint32_t, kWidth> children = {};
    uint32_t count = 0;
    uint32_t parent = kNone;
    bool leaf = true;
  };

  static Sides Rounded(const Aabb& box) {
    return {static_cast<float>(box.min.x),  static_cast<float>(box.min.y),
            static_cast<float>(box.min.z),  static_cast<float>(-box.max.x),
            static_cast<float>(-box.max.y), static_cast<float>(-box.max.z)};
  }

  template <typename Visit>
  void QueryBelow(const Node& node, const Sides& box, const Visit& visit) const {
    for (uint32_t lanes = LanesMeeting(node, box); lanes != 0; lanes &= lanes - 1) {
      const uint32_t child = node.children[std::countr_zero(lanes)];
      if (node.leaf) {
        visit(child);
      } else {
        QueryBelow(nodes_[child], box, visit);
      }
    }
  }

  static uint32_t LanesMeeting(const Node& node, const Sides& box);
  // Puts the `count` entries that come first along the longest axis before the others.
  static void Partition(std::span<Entry> entries, size_t count);

  void Rebuild(std::span<const Item> added);
  // Gives `node` children that hold up to `capacity` of the entries each.
  void Fill(uint32_t node, std::span<Entry> entries, size_t capacity);
  uint32_t NewNode(bool leaf);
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

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_BOX_TREE_H_
