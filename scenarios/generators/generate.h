// Maps generated from a seed.
#ifndef FOOTHOLD_SCENARIOS_GENERATORS_GENERATE_H_
#define FOOTHOLD_SCENARIOS_GENERATORS_GENERATE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "scenarios/maps/grid_map.h"
#include "scenarios/schema/scenario.pb.h"

namespace foothold::scenarios {

// A length as whole cells: rounded, and at least one. Requires a result that fits an int.
int ToCells(double metres, double cell_size);

// Why the layout does not fit the generator's width and length, if it does not. Requires a layout
// with its defaults filled in.
std::optional<std::string> FaultInLayout(const v1::Generator& generator, double cell_size);

// Requires a layout that FaultInLayout() accepts. The floor is connected for every square body up
// to the width of an aisle, a door, a corridor or (for `random`) an obstacle.
GridMap Generate(const v1::Generator& generator, double cell_size, uint64_t seed);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_GENERATORS_GENERATE_H_
