// The containers of the fast searches, beside plain ones.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "runtime/core/random.h"
#include "runtime/nav/search/bucket_list.h"
#include "runtime/nav/search/numbering.h"
#include "runtime/nav/search/open_list.h"

namespace foothold::nav {
namespace {

TEST(BucketList, KeepsTheOrderOfAHeapWhateverTheTotals) {
  BucketList buckets;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    RandomStream random(seed, "buckets");
    buckets.Reset(std::array{1e-310, 0.5, 8.0, 1e9}[seed % 4]);
    const double unit = std::array{1.0 / 128, 0.25, 3.0, 1e30, 0.001}[seed % 5];
    OpenList heap;
    std::vector<bool> spent(500);
    double least = 0;
    for (int step = 0; step < 400; ++step) {
      for (int pushes = random.Between(0, 3); pushes > 0; --pushes) {
        const double rise = unit * random.Between(-2, random.Chance(0.7) ? 6 : 1200);
        const double cost = std::max(least + rise, 0.0);
        const double to_go = unit * random.Between(0, 2);
        const uint64_t state = random.Below(spent.size());
        buckets.Push(cost, to_go, state);
        heap.Push(cost, to_go, state);
      }
      while (!heap.empty() && spent[heap.top().state]) heap.Pop();
      ASSERT_EQ(buckets.Seek([&](uint64_t state) -> bool { return spent[state]; }), !heap.empty());
      if (heap.empty()) continue;
      ASSERT_EQ(buckets.Pop(), heap.top().state) << seed << ", " << step;
      spent[heap.top().state] = true;
      least = heap.top().total;
      heap.Pop();
    }
  }
}

TEST(Numbering, NumbersKeysAsTheyFirstComeSinceItWasCleared) {
  Numbering numbering;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    RandomStream random(seed, "numbering");
    numbering.Clear();
    std::map<uint64_t, uint32_t> model;
    for (int steps = random.Between(0, 2000); steps > 0; --steps) {
      const uint64_t key = random.Below(1000) << seed;
      ASSERT_EQ(numbering.Find(key).has_value(), model.contains(key));
      const auto [entry, is_new] = model.try_emplace(key, model.size());
      const Numbering::Entered entered = numbering.Enter(key);
      ASSERT_EQ(entered.is_new, is_new);
      ASSERT_EQ(entered.number, entry->second);
      ASSERT_EQ(numbering.Find(key), entry->second);
      ASSERT_EQ(numbering.keys()[entered.number], key);
    }
  }
}

}  // namespace
}  // namespace foothold::nav
