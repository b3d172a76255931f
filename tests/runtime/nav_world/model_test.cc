#include <gtest/gtest.h>

#include <cstdlib>

#include "fuzz/nav_world_model.h"
#include "runtime/core/random.h"

namespace foothold::nav {
namespace {

// $FOOTHOLD_MODEL_SEEDS explores further.
TEST(NavWorldModel, AgreesOnAnyOrderOfCalls) {
  const char* const wanted = std::getenv("FOOTHOLD_MODEL_SEEDS");
  const uint64_t seeds = wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : 300;
  NavWorldModel::Tally tally;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    RandomStream random(seed, "calls");
    std::vector<uint8_t> bytes(800);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random.Next());
    EXPECT_NO_THROW(NavWorldModel(Choices(bytes), tally).Run()) << "seed " << seed;
  }
  for (const char* happened : {"", "nav.invalid_value", "nav.stale_handle", "nav.wrong_control",
                               "nav.not_empty", "nav.leg_blocked", "nav.leg_off_map",
                               "nav.leg_without_floor", "connected", "apart", "exact", "replanned"})
    EXPECT_GT(tally[happened], 0) << happened;
  for (int kind = 0; kind <= static_cast<int>(Event::Kind::kLinkCrossed); ++kind)
    EXPECT_GT(tally["event " + std::to_string(kind)], 0) << "event " << kind;
}

}  // namespace
}  // namespace foothold::nav
