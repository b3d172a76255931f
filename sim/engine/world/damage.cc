#include "sim/engine/world/damage.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "runtime/core/random.h"

namespace foothold::sim {

std::string Damaged(std::string json, uint32_t how) {
  constexpr auto kValues = std::to_array<std::string_view>(
      {"0", "1", "2", "-1", "0.5", "7", "1e30", "null", "true", "false", "\"\"", "[]"});
  // The profile is most of a snapshot, and the least of its state.
  const size_t profile = std::min(json.find("\n  \"profile\": {"), json.size());
  const size_t after_profile = json.find("\n  }", profile);
  std::vector<size_t> values;
  for (size_t at = json.find("\": "); at != std::string::npos; at = json.find("\": ", at + 1)) {
    if (at < profile || at > after_profile) values.push_back(at + 3);
  }
  RandomStream random(how, "damage");
  if (values.empty() || random.Chance(0.1)) return json.substr(0, random.Below(json.size() + 1));

  const size_t value = values[random.Below(values.size())];
  if (random.Chance(0.2)) {
    const size_t line = json.rfind('\n', value) + 1;
    return json.erase(line, json.find('\n', value) - line);
  }
  return json.replace(value, json.find_first_of(",\n", value) - value,
                      kValues[random.Below(kValues.size())]);
}

climbing::Action Damaged(climbing::Action action, uint32_t how) {
  if (how % 3 == 0) action.duration_ns = 0;
  if (how % 3 == 1) action.min_height = 2 * action.max_height + 1;
  if (how % 3 == 2) action.id.clear();
  return action;
}

climbing::GraphDefinition Damaged(climbing::GraphDefinition graph, uint32_t how) {
  if (graph.nodes.empty()) graph.nodes.emplace_back();
  if (how % 3 == 0) graph.nodes.back().slots = 0;
  if (how % 3 == 1) graph.nodes.push_back(graph.nodes.front());
  if (how % 3 == 2) graph.edges.push_back({graph.nodes.back().id, ""});
  return graph;
}

}  // namespace foothold::sim
