#include "reports/study/analysis/pooling.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "reports/format/transformed.h"

namespace foothold::reports {
namespace {

size_t CountValues(const Sample& sample) {
  return sample.size() - static_cast<size_t>(std::ranges::count(sample, std::optional<double>()));
}

bool HasAnyValue(const Sample& sample) { return CountValues(sample) > 0; }

// Adds the pseudo-values of one setting's mean to the seeds that `sums` has.
void AddSetting(const Sample& setting, Sample& sums, std::vector<double>& sizes) {
  const auto own = static_cast<double>(CountValues(setting));
  const auto all = static_cast<double>(CountValues(sums));
  const double mean = own == all ? 0 : *MeanOf(setting);
  const double spread = own < 2 ? 0 : (all - 1) / (own - 1);
  for (size_t seed = 0; seed < sums.size(); ++seed) {
    if (!sums[seed]) continue;
    const double value =
        own == all ? *setting[seed] : mean + spread * (setting[seed].value_or(mean) - mean);
    *sums[seed] += value;
    sizes[seed] += std::abs(value);
  }
}

}  // namespace

Pooled Pool(const Grid& grid) {
  Pooled pooled{Sample(grid.empty() ? 0 : grid.front().size())};
  Coverage& coverage = pooled.coverage;
  std::vector<const Sample*> used;
  for (const Sample& setting : grid) {
    const size_t count = CountValues(setting);
    if (count == 0) continue;
    const int seeds = static_cast<int>(count);
    coverage.fewest_seeds = used.empty() ? seeds : std::min(coverage.fewest_seeds, seeds);
    coverage.values += count;
    used.push_back(&setting);
    for (size_t seed = 0; seed < setting.size(); ++seed) {
      if (setting[seed]) pooled.by_seed[seed] = 0;
    }
  }
  coverage.settings = used.size();
  if (std::cmp_less(coverage.fewest_seeds, CountValues(pooled.by_seed)))
    pooled.by_seed.measured_seeds = coverage.fewest_seeds;
  std::vector<double> sizes(pooled.by_seed.size());
  for (const Sample* setting : used) AddSetting(*setting, pooled.by_seed, sizes);
  for (size_t seed = 0; seed < sizes.size(); ++seed) {
    std::optional<double>& sum = pooled.by_seed[seed];
    if (sum) sum = WithoutResidue(*sum, sizes[seed]) / static_cast<double>(used.size());
  }
  return pooled;
}

Grid Minus(const Grid& a, const Grid& b) {
  Grid differences(a.size());
  for (size_t setting = 0; setting < a.size(); ++setting)
    differences[setting] = Minus(a[setting], b[setting]);
  return differences;
}

void KeepCommon(std::span<Grid> grids) {
  const auto copy_gaps = [](const Grid& from, Grid& to) {
    for (size_t setting = 0; setting < to.size(); ++setting) {
      for (size_t seed = 0; seed < to[setting].size(); ++seed) {
        if (!from[setting][seed]) to[setting][seed].reset();
      }
    }
  };
  for (const Grid& grid : grids) copy_gaps(grid, grids.front());
  for (Grid& grid : grids) copy_gaps(grids.front(), grid);
}

bool KeepSharedSettings(std::span<Grid> levels) {
  std::vector<bool> shared;
  for (const Grid& grid : levels) {
    if (std::ranges::none_of(grid, HasAnyValue)) continue;
    shared.resize(grid.size(), true);
    for (size_t setting = 0; setting < shared.size(); ++setting) {
      if (!HasAnyValue(grid[setting])) shared[setting] = false;
    }
  }
  if (std::ranges::count(shared, true) == 0) return shared.empty();
  for (Grid& grid : levels) {
    for (size_t setting = 0; setting < grid.size(); ++setting) {
      if (!shared[setting]) std::ranges::fill(grid[setting], std::nullopt);
    }
  }
  return true;
}

std::vector<PooledDifference> TestPooled(std::span<const Pooled> family, const Interval& range,
                                         Sampling sampling) {
  const std::vector<Sample> samples = Transformed(family, &Pooled::by_seed);
  std::vector<PooledDifference> tested;
  tested.reserve(family.size());
  for (Difference& difference : TestDifferences(samples, sampling)) {
    difference.estimate = Within(difference.estimate, range);
    tested.push_back({difference, family[tested.size()].coverage});
  }
  return tested;
}

}  // namespace foothold::reports
