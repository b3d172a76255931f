// The largest inputs allowed. A larger input is refused before it is built in memory. The .proto
// files have the limits of single fields.
#ifndef FOOTHOLD_SCENARIOS_SCHEMA_LIMITS_H_
#define FOOTHOLD_SCENARIOS_SCHEMA_LIMITS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::scenarios {

inline constexpr int kMostFileMebibytes = 256;
inline constexpr int kMostNesting = 64;
inline constexpr int kMostCellsPerSide = 8192;
inline constexpr int kMostAgents = 100'000;
inline constexpr int kMostBodies = 200'000;
inline constexpr int kMostDynamicBodies = 2'000;
inline constexpr int kMostTicks = 100'000'000;
inline constexpr int kMostListItems = 1'000'000;  // For a list without a limit of its own.

// In metres. Coordinates leave room for a map in UTM.
inline constexpr double kSmallestCell = 0.001;
inline constexpr double kLargestCell = 1000;
inline constexpr double kFarthestCoordinate = 1e7;

// "exceeds the limit of 100,000 agents", with the code "limit.exceeded".
Error LimitExceeded(std::string where, int64_t limit, std::string_view unit);

Status CheckFileLimit(std::string where, uint64_t bytes);

// Refuses more than TriangleMesh::kMostTriangles.
Status CheckTriangleLimit(std::string_view where, double triangles);

// Refuses a grid or image with a side beyond kMostCellsPerSide.
Status CheckGridLimit(std::string where, double columns, double rows);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_SCHEMA_LIMITS_H_
