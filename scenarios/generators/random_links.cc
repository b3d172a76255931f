#include <array>
#include <vector>

#include "scenarios/generators/layouts.h"

namespace foothold::scenarios {
namespace {

// Each node's parent in the tree of a random depth-first walk. The root is its own parent.
std::vector<int> WalkAtRandom(int columns, int rows, RandomStream& random) {
  constexpr int kUnvisited = -1;
  std::vector<int> parents(static_cast<size_t>(columns) * rows, kUnvisited);
  const int root = random.Between(0, columns * rows - 1);
  parents[root] = root;
  for (int node = root;;) {
    std::array<int, 4> choices{};
    int count = 0;
    const auto consider = [&](bool exists, int neighbour) {
      if (exists && parents[neighbour] == kUnvisited) choices[count++] = neighbour;
    };
    consider(node % columns > 0, node - 1);
    consider(node % columns < columns - 1, node + 1);
    consider(node / columns > 0, node - columns);
    consider(node / columns < rows - 1, node + columns);

    if (count > 0) {
      const int next = choices[random.Below(count)];
      parents[next] = node;
      node = next;
    } else if (node != root) {
      node = parents[node];
    } else {
      return parents;
    }
  }
}

}  // namespace

void Fill(GridMap& grid, Span columns, Span rows, double value) {
  for (int row = rows.begin; row < rows.end; ++row) {
    for (int column = columns.begin; column < columns.end; ++column) grid.At(column, row) = value;
  }
}

std::vector<Link> LinkLattice(int columns, int rows, RandomStream& random) {
  const std::vector<int> parents = WalkAtRandom(columns, rows, random);
  const auto joined = [&](int a, int b) { return parents[a] == b || parents[b] == a; };
  std::vector<Link> links;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const int node = y * columns + x;
      if (x + 1 < columns) links.push_back({x, y, true, joined(node, node + 1)});
      if (y + 1 < rows) links.push_back({x, y, false, joined(node, node + columns)});
    }
  }
  return links;
}

}  // namespace foothold::scenarios
