#ifndef FOOTHOLD_RUNTIME_GEOMETRY_GOLDEN_SECTION_H_
#define FOOTHOLD_RUNTIME_GEOMETRY_GOLDEN_SECTION_H_

namespace foothold {

// Golden-section search for the minimum of a unimodal `function` in [low, high], to 1 part in 1e12.
template <typename Function>
double ArgMin(double low, double high, const Function& function) {
  constexpr double kShare = 0.6180339887498949;
  constexpr int kRounds = 58;  // Each keeps that share of the range.
  if (low == high) return low;
  double left = high - (high - low) * kShare;
  double right = low + (high - low) * kShare;
  double at_left = function(left);
  double at_right = function(right);
  for (int round = 0; round < kRounds; ++round) {
    if (at_left < at_right) {
      high = right;
      right = left;
      at_right = at_left;
      left = high - (high - low) * kShare;
      at_left = function(left);
    } else {
      low = left;
      left = right;
      at_left = at_right;
      right = low + (high - low) * kShare;
      at_right = function(right);
    }
  }
  return at_left < at_right ? left : right;
}

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_GEOMETRY_GOLDEN_SECTION_H_
