// The ranges of the values that a game gives a NavWorld. Each error has the code
// "nav.invalid_value", and names the value in `where`.
#ifndef FOOTHOLD_RUNTIME_NAV_WORLD_VALIDATION_H_
#define FOOTHOLD_RUNTIME_NAV_WORLD_VALIDATION_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "foothold/navigation.h"

namespace foothold::nav {

inline constexpr double kFarthest = 1e8;  // Leaves room for a map in UTM coordinates.

Error InvalidValue(std::string_view where, std::string message);

// NaN is in no range.
Status CheckRange(std::string_view where, double value, double low, double high);
Status CheckPoint(std::string_view where, const Vec3& point);
Status CheckCost(std::string_view where, double cost);
Status CheckHeading(double radians);
Status CheckWantedVelocity(Vec2 velocity);
Status CheckProfileId(const NavMap& map, ProfileId profile);
Status CheckCarried(const MoverState& body, const MoveResult& move, const MoverSettings& shape,
                    double tick_seconds);

// Checks all but the names of the strategy and the planner.
Status CheckDefinition(const NavWorldDefinition& definition);
// A digest of the numbers that CheckDefinition() checks, but for the costs.
uint64_t DigestOfNumbers(const NavWorldDefinition& definition);

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_WORLD_VALIDATION_H_
