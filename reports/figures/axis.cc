#include "reports/figures/axis.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "foothold/core/math.h"

namespace foothold::reports {
namespace {

constexpr double kLeastVisibleShare = 0.02;  // Of a linear axis.
constexpr double kLeastUnitShare = 1e-7;     // Of a logarithmic one's reach.

// Requires value > 0.
double PowerOfTenBelow(double value) {
  double power = 1;
  while (power > value) power /= 10;
  while (power * 10 <= value) power *= 10;
  return power;
}

// With as many digits as tell it from its neighbours, and the suffix that suits `largest`.
std::string TickText(double value, double largest) {
  if (value == 0) return "0";
  if (largest >= 1e12) return std::format("{:.10g}", value);
  if (largest >= 1e9) return std::format("{:.10g}G", value / 1e9);
  if (largest >= 1e6) return std::format("{:.10g}M", value / 1e6);
  if (largest >= 1e4) return std::format("{:.10g}k", value / 1e3);
  return std::format("{:.10g}", value);
}

}  // namespace

void Extent::Cover(const Estimate& estimate) {
  if (estimate.mean) values.push_back(*estimate.mean);
  if (estimate.interval)
    values.insert(values.end(), {estimate.interval->low, estimate.interval->high});
}

Axis::Axis(const Extent& extent, double start, double end, bool shares)
    : start_(start), end_(end), shares_(shares) {
  if (!extent.values.empty()) {
    low_ = std::ranges::min(extent.values);
    high_ = std::ranges::max(extent.values);
  }
  const double reach = std::max(-low_, high_);
  if (high_ - low_ <= 1e-9 * reach || reach < 1e-100) {
    low_ = std::min(low_, 0.0);
    high_ = reach < 1e-100 ? 1 : std::max(high_, 0.0);
    return;
  }
  double least = reach;
  for (const double size : extent.sizes) {
    if (size != 0) least = std::min(least, std::abs(size));
  }
  if (!shares && least < kLeastVisibleShare * reach)
    unit_ = PowerOfTenBelow(std::max(least, kLeastUnitShare * reach));
}

double Axis::Stretched(double value) const {
  return unit_ == 0 ? value : std::copysign(Log(1 + std::abs(value) / unit_), value);
}

double Axis::At(double value) const {
  const double share = (Stretched(value) - Stretched(low_)) / (Stretched(high_) - Stretched(low_));
  return start_ + (end_ - start_) * share;
}

std::vector<Axis::Tick> Axis::Ticks(double gap) const {
  return unit_ == 0 ? LinearTicks(gap) : DecadeTicks(gap);
}

std::vector<Axis::Tick> Axis::LinearTicks(double gap) const {
  const double least_step = (high_ - low_) * gap / std::abs(end_ - start_);
  double step = PowerOfTenBelow(least_step);
  for (const double ratio : {2.0, 2.5, 2.0}) {  // 1, 2, 5, 10.
    if (step < least_step) step *= ratio;
  }
  std::vector<Tick> ticks;
  const double first = std::ceil(low_ / step - 1e-6);
  for (int i = 0; first + i <= high_ / step + 1e-6; ++i) {
    const double value = (first + i) * step;
    ticks.push_back({At(value), shares_ ? TickText(value * 100, 0) + "%"
                                        : TickText(value, std::max(-low_, high_))});
  }
  return ticks;
}

std::vector<Axis::Tick> Axis::DecadeTicks(double gap) const {
  std::vector<Tick> ticks;
  const auto offer = [&](double value) {
    const auto crowds = [&](const Tick& tick) { return std::abs(tick.at - At(value)) < gap; };
    if (value >= low_ && value <= high_ && std::ranges::none_of(ticks, crowds))
      ticks.push_back({At(value), TickText(value, std::abs(value))});
  };
  offer(0);
  double size = PowerOfTenBelow(std::max(-low_, high_));
  while (size > unit_ / 2) {
    offer(size);
    offer(-size);
    size /= 10;
  }
  return ticks;
}

std::string Axis::Title(std::string_view quantity) const {
  return std::format("{}{}", quantity, unit_ == 0 ? "" : " (log scale)");
}

}  // namespace foothold::reports
