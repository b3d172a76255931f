#ifndef FOOTHOLD_BENCH_MAPS_PUBLIC_MAP_H_
#define FOOTHOLD_BENCH_MAPS_PUBLIC_MAP_H_

#include <benchmark/benchmark.h>

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "scenarios/maps/grid_map.h"

namespace foothold::bench {

// A Moving AI map, with cells of 1 m, and its whole file of queries.
struct PublicMap {
  std::filesystem::path file;  // Of the map.
  scenarios::GridMap grid;
  std::vector<scenarios::Query> queries;
};

// Reads NAME.map.scen from $FOOTHOLD_MAPS or ../shared/maps. The dry run gets our own tiny.map
// instead. Without the file it skips the benchmark, and with a bad one it fails it.
std::optional<PublicMap> ReadPublicMap(benchmark::State& state, std::string_view name);

}  // namespace foothold::bench

#endif  // FOOTHOLD_BENCH_MAPS_PUBLIC_MAP_H_
