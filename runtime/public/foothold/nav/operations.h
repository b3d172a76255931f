// The operations in which navigation's work is counted. Unlike times, the counts repeat exactly.
#ifndef FOOTHOLD_NAV_OPERATIONS_H_
#define FOOTHOLD_NAV_OPERATIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "foothold/core/archive.h"

namespace foothold::nav {

enum class Operation : uint8_t {
  // What a strategy declares.
  kCheck,        // Reading one record, or a test as quick as that.
  kIndexUpdate,  // Adding an entry to an index, or removing one.
  kFootprint,    // Making the Footprint of a leg, and testing a few cells or tiles against it.
  kFloodNode,    // Settling one node in a search of the strategy's own.

  // What a Sweeper counts.
  kSweep,       // One leg.
  kSweptRow,    // A row of cells under a leg. Plain ground is tested a row at a time.
  kSweptCell,   // A cell under a leg. The revalidation budget is counted in these.
  kUnevenCell,  // A cell that must be read by itself, because the ground is not all plain.
  kCostLookup,  // A cell on a leg's centre line whose cost or floor is read.

  // What searches count.
  kSearch,  // Beginning a search, and taking its result.
  kAStarExpansion,
  kJpsExpansion,
  kDStarExpansion,
  kMeshExpansion,
  kMeshBuild,        // Building one chunk of the navigation mesh.
  kChunkComparison,  // Comparing two versions of a chunk, to repair a kept D* Lite search.
  kRegionCell,       // Labelling one cell, to learn whether a stranded agent has a route again.
};
inline constexpr size_t kOperations = static_cast<size_t>(Operation::kRegionCell) + 1;

class OperationCounts {
 public:
  int64_t operator[](Operation operation) const { return counts_[static_cast<size_t>(operation)]; }
  void Add(Operation operation, int64_t count = 1) {
    counts_[static_cast<size_t>(operation)] += count;
  }
  OperationCounts& operator+=(const OperationCounts& other) {
    for (size_t i = 0; i < kOperations; ++i) counts_[i] += other.counts_[i];
    return *this;
  }

  void Persist(Archive& archive) { archive.Field("counts", counts_); }

 private:
  std::array<int64_t, kOperations> counts_{};
};

// Does nothing if `account` is null, which means that nobody pays for this work.
inline void Charge(OperationCounts* account, Operation operation, int64_t count = 1) {
  if (account != nullptr) account->Add(operation, count);
}

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_OPERATIONS_H_
