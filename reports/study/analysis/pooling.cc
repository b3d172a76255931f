#include "reports/study/analysis/pooling.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace foothold::reports {
namespace {

size_t CountValues(const Sample& sample) {
  return sample.size() - static_cast<size_t>(std::ranges::count(sample, std::optional<double>()));
}

size_t CountValues(const Grid& grid) {
  size_t count = 0;
  for (const Sample& setting : grid) count += CountValues(setting);
  return count;
}

void Blank(Sample& sample) { std::ranges::fill(sample, std::nullopt); }

// A setting with fewer seeds is thin. At least 1.
size_t EnoughSeeds(const Grid& grid) {
  size_t most = 0;
  for (const Sample& setting : grid) most = std::max(most, CountValues(setting));
  return most < 2 ? 1 : std::max<size_t>(2, (most + 1) / 2);
}

void KeepCommonTo(std::span<Grid* const> grids) {
  if (grids.empty()) return;
  const auto blank_gaps_of = [](const Grid& from, Grid& grid) {
    for (size_t setting = 0; setting < grid.size(); ++setting) {
      for (size_t seed = 0; seed < grid[setting].size(); ++seed) {
        if (!from[setting][seed]) grid[setting][seed].reset();
      }
    }
  };
  Grid& first = *grids.front();
  for (const Grid* grid : grids) blank_gaps_of(*grid, first);
  const size_t enough = EnoughSeeds(first);
  for (Sample& setting : first) {
    if (CountValues(setting) < enough) Blank(setting);
  }
  for (Grid* grid : grids) blank_gaps_of(first, *grid);
}

// Adds a setting to the seeds that `sums` has. A gap counts as the setting's mean, and the other
// values are spread out to make up for that, so that the standard error stays that of its own
// seeds.
void AddSetting(const Sample& setting, Sample& sums, std::vector<double>& sizes) {
  const auto own = static_cast<double>(CountValues(setting));
  const auto all = static_cast<double>(CountValues(sums));
  double mean = 0;
  for (const std::optional<double>& value : setting) mean += value.value_or(0);
  mean /= own;
  const double spread = own < 2 ? 0 : std::sqrt(all * (all - 1) / (own * (own - 1)));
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
  const size_t enough = EnoughSeeds(grid);
  std::vector<const Sample*> used;
  for (const Sample& setting : grid) {
    const size_t count = CountValues(setting);
    if (count < enough) continue;
    const int seeds = static_cast<int>(count);
    coverage.fewest_seeds = used.empty() ? seeds : std::min(coverage.fewest_seeds, seeds);
    coverage.values += count;
    used.push_back(&setting);
    for (size_t seed = 0; seed < setting.size(); ++seed) {
      if (setting[seed]) pooled.by_seed[seed] = 0;
      if (setting[seed].value_or(0) < 0) pooled.never_negative = false;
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
  std::vector<Grid*> all;
  all.reserve(grids.size());
  for (Grid& grid : grids) all.push_back(&grid);
  KeepCommonTo(all);
}

void KeepComparable(std::span<Grid> grids) {
  size_t most = 0;
  for (const Grid& grid : grids) most = std::max(most, CountValues(grid));
  std::vector<Grid*> full;
  for (Grid& grid : grids) {
    if (2 * CountValues(grid) >= most) {
      full.push_back(&grid);
    } else {
      std::ranges::for_each(grid, Blank);
    }
  }
  KeepCommonTo(full);
}

bool KeepSharedSettings(std::span<std::vector<Grid>> levels) {
  std::vector<bool> shared;
  for (const std::vector<Grid>& level : levels) {
    const auto grid = std::ranges::find_if(level, [](const Grid& g) { return CountValues(g) > 0; });
    if (grid == level.end()) continue;
    shared.resize(grid->size(), true);
    for (size_t setting = 0; setting < shared.size(); ++setting) {
      if (CountValues((*grid)[setting]) == 0) shared[setting] = false;
    }
  }
  if (std::ranges::count(shared, true) == 0) return shared.empty();
  for (std::vector<Grid>& level : levels) {
    for (Grid& grid : level) {
      for (size_t setting = 0; setting < grid.size(); ++setting) {
        if (!shared[setting]) Blank(grid[setting]);
      }
    }
  }
  return true;
}

}  // namespace foothold::reports
