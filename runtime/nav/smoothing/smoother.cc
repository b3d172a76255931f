#include "runtime/nav/smoothing/smoother.h"

#include <algorithm>

#include "foothold/core/hash.h"

namespace foothold::nav {
namespace {

// Of going from `a` by way of `b` to `c`.
double TurnCost(const Profile& profile, const Waypoint& a, const Waypoint& b, const Waypoint& c) {
  if (profile.turn_cost == 0) return 0;
  const Vec2 in = b.position.xy() - a.position.xy();
  const Vec2 out = c.position.xy() - b.position.xy();
  return profile.turn_cost * TurnAngle(in, out);
}

// Of the leg to a waypoint, and the turn that is made there.
std::optional<double> StepCost(const NavMap& map, ProfileId profile, const Route& route, size_t to,
                               Sweeper& sweeper) {
  const std::optional<double> price = sweeper.Price(map, profile, LegTo(route, to));
  if (!price || to + 1 == route.size()) return price;
  return *price + TurnCost(map.profile(profile), route[to - 1], route[to], route[to + 1]);
}

// The last that it finds good, from `good` up to `bad`. Doubling and then halving takes a
// logarithmic number of tries.
template <typename Index, typename IsGood>
Index FarthestGood(Index good, Index bad, IsGood is_good) {
  for (Index stride = 1; good + stride < bad; stride *= 2) {
    if (is_good(good + stride)) {
      good += stride;
    } else {
      bad = good + stride;
    }
  }
  while (good + 1 < bad) {
    const Index middle = (good + bad) / 2;
    (is_good(middle) ? good : bad) = middle;
  }
  return good;
}

}  // namespace

std::optional<double> RouteCost(const NavMap& map, ProfileId profile, const Route& route,
                                Sweeper& sweeper) {
  double total = 0;
  for (size_t i = 1; i < route.size(); ++i) {
    const std::optional<double> step = StepCost(map, profile, route, i, sweeper);
    if (!step) return std::nullopt;
    total += *step;
  }
  return total;
}

bool Smoother::Smooth(const NavMap& map, ProfileId profile, Route& route) {
  map_ = &map;
  profile_ = profile;
  costs_.assign(1, 0);
  for (size_t i = 1; i < route.size(); ++i) {
    const std::optional<double> step = StepCost(map, profile, route, i, sweeper_);
    if (!step) return false;
    costs_.push_back(costs_.back() + *step);
  }
  if (route.size() <= 2) return true;

  // The way out of a blocked cell was chosen with the real world in view, and stays.
  size_t from = sweeper_.Probe(map, profile, LegTo(route, 1)).starts_overlapping ? 1 : 0;
  smoothed_.assign(route.begin(), route.begin() + static_cast<ptrdiff_t>(from) + 1);
  while (from + 1 < route.size()) {
    size_t last = from;
    while (last + 1 < route.size() && route[last + 1].travel == Travel::kWalk) ++last;
    from = Reach(route, from, last);
    smoothed_.push_back(route[from]);
  }
  for (size_t corner = smoothed_.size() - 2; corner > 0; --corner) PullBack(corner);
  route.swap(smoothed_);
  return true;
}

void Smoother::PullBack(size_t corner) {
  const Leg in = LegTo(smoothed_, corner);
  if (in.travel != Travel::kWalk || smoothed_[corner + 1].travel != Travel::kWalk ||
      in.from.z != in.to.z)
    return;
  const double stride = map_->grid().cell_size / 2;
  const auto back_by = [&](int strides) {
    return WithZ(Lerp(in.to.xy(), in.from.xy(), strides * stride / in.length()), in.to.z);
  };
  std::optional<double> least;
  const int strides = FarthestGood(0, Floor(in.length() / stride), [&](int tried) {
    const std::optional<double> cost = CostWithCornerAt(corner, back_by(tried));
    if (cost && !least) least = CostWithCornerAt(corner, in.to);
    if (!cost || !least || *cost >= *least - kTouchMargin) return false;
    least = cost;
    return true;
  });
  if (strides == 0) return;
  // Only on level ground is the new corner at the height of the old one.
  ++sweeps_;
  const Sweep sweep = sweeper_.Probe(*map_, profile_, in);
  if (sweep.level && !sweep.starts_overlapping) smoothed_[corner].position = back_by(strides);
}

std::optional<double> Smoother::CostWithCornerAt(size_t corner, const Vec3& place) {
  const Waypoint& before = smoothed_[corner - 1];
  const Waypoint& after = smoothed_[corner + 1];
  const std::optional<double> onward = Price({place, after.position});
  if (!onward) return std::nullopt;
  const Profile& profile = map_->profile(profile_);
  double turns = TurnCost(profile, before, {place}, after);
  if (corner + 2 < smoothed_.size())
    turns += TurnCost(profile, {place}, after, smoothed_[corner + 2]);
  return TerrainCost(*map_, before.position.xy(), place.xy()) + *onward + turns;
}

size_t Smoother::Reach(const Route& route, size_t from, size_t last) {
  if (last <= from + 1 || IsGoodShortcut(route, from, last)) return std::max(from + 1, last);
  return FarthestGood(from + 1, last, [&](size_t to) { return IsGoodShortcut(route, from, to); });
}

bool Smoother::IsGoodShortcut(const Route& route, size_t from, size_t to) {
  constexpr double kRounding = 1e-12;  // A straight run must not lose to the sum of its steps.
  const std::optional<double> price = Price({route[from].position, route[to].position});
  if (!price) return false;
  const Profile& profile = map_->profile(profile_);
  double shortcut = *price;
  double original = costs_[to] - costs_[from];
  if (to + 1 < route.size()) shortcut += TurnCost(profile, route[from], route[to], route[to + 1]);
  if (smoothed_.size() > 1) {
    const Waypoint& before = smoothed_[smoothed_.size() - 2];
    shortcut += TurnCost(profile, before, route[from], route[to]);
    original += TurnCost(profile, before, route[from], route[from + 1]);
  }
  return shortcut <= original + kRounding * costs_[to];
}

std::optional<double> Smoother::Price(const Leg& leg) {
  const uint64_t digest = Hasher().Add(map_->version(), profile_, leg.from, leg.to).value();
  uint64_t& remembered = blocked_[digest % blocked_.size()];
  if (remembered == digest) return std::nullopt;
  ++sweeps_;
  const std::optional<double> price = sweeper_.Price(*map_, profile_, leg);
  if (!price) remembered = digest;
  return price;
}

}  // namespace foothold::nav
