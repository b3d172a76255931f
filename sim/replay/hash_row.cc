#include "sim/replay/hash_row.h"

#include <algorithm>
#include <deque>
#include <format>

namespace foothold::sim {

HashRow HashRowOf(const Simulation& simulation) {
  HashRow row = {simulation.ticks()};
  std::deque<Hasher> hashers;
  simulation.HashParts([&](std::string_view name) -> Hasher& {
    const auto known = std::ranges::find(row.subsystems, name);
    if (known != row.subsystems.end()) return hashers[known - row.subsystems.begin()];
    row.subsystems.emplace_back(name);
    return hashers.emplace_back();
  });
  for (const Hasher& hasher : hashers) row.hashes.push_back(hasher.value());
  return row;
}

std::vector<std::string> DifferingSubsystems(const HashRow& a, const HashRow& b) {
  std::vector<std::string> names;
  for (size_t i = 0; i < a.subsystems.size(); ++i) {
    const auto twin = std::ranges::find(b.subsystems, a.subsystems[i]);
    if (twin != b.subsystems.end() && a.hashes[i] != b.hashes[twin - b.subsystems.begin()])
      names.push_back(a.subsystems[i]);
  }
  return names;
}

std::string WhenReached(Tick ticks) {
  return ticks == 0 ? "before tick 0" : std::format("at tick {}", ticks - 1);
}

}  // namespace foothold::sim
