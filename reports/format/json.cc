#include "reports/format/json.h"

#include <cmath>
#include <span>

#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/model/metric_listing.h"

namespace foothold::reports {
namespace {

// The library's own printer writes counts as "3.0", and does not always find the shortest digits.
void Append(const Json& value, size_t depth, std::string& text) {
  if (value.is_string()) {
    text += JsonString(value.get_ref<const std::string&>());
  } else if (value.is_number_float() && std::isfinite(value.get<double>())) {
    text += ExactNumber(value.get<double>());
  } else if (value.is_primitive() || value.empty()) {
    text += value.dump();
  } else {
    text += value.is_object() ? '{' : '[';
    for (auto item = value.begin(); item != value.end(); ++item) {
      text += item == value.begin() ? "\n" : ",\n";
      text.append(2 * (depth + 1), ' ');
      if (value.is_object()) text += JsonString(item.key()) + ": ";
      Append(*item, depth + 1, text);
    }
    text += '\n' + std::string(2 * depth, ' ') + (value.is_object() ? '}' : ']');
  }
}

Json MetricsToJson(const MetricValues& values, std::span<const Metric> metrics) {
  Json object = Json::object();
  for (const Metric metric : metrics) object[metric.info().name] = NumberOrNull(values.Get(metric));
  return object;
}

Json AgentToJson(const AgentResult& agent) {
  const Vec3& position = agent.position;
  Json object = {{"arrived", agent.arrived},
                 {"jammed", agent.jammed},
                 {"position", {{"x", position.x}, {"y", position.y}, {"z", position.z}}},
                 {"no_path", agent.no_path},
                 {"distance", agent.distance},
                 {"cost", agent.cost},
                 {"phase", agent.phase},
                 {"terminal_code", agent.terminal_code},
                 {"actions", agent.actions},
                 {"events", agent.events},
                 {"refusals", agent.refusals}};
  for (const auto& [name, json] : agent.inspections)
    object["inspections"][name] = Json::parse(json, nullptr, false);
  // As text, so that it can be written to a file exactly as it is.
  for (const auto& [name, json] : agent.snapshots) object["snapshots"][name] = json;
  return object;
}

}  // namespace

std::string JsonString(std::string_view text) { return Json(ValidUtf8(text)).dump(); }

std::string JsonText(const Json& value) {
  std::string text;
  Append(value, 0, text);
  return text + '\n';
}

Json SeedsToJson(std::span<const uint64_t> seeds) {
  return Transformed(seeds, [](uint64_t seed) { return std::to_string(seed); });
}

Json RunToJson(const RunResult& run) {
  Json object = {{"scenario", run.scenario},
                 {"strategy", run.strategy},
                 {"seed", std::to_string(run.seed)},
                 {"status", StatusName(run.status)},
                 {"failures", run.failures},
                 {"ticks", run.ticks},
                 {"state_hash", HashText(run.state_hash)},
                 {"metrics", MetricsToJson(run.metrics, AllMetrics())},
                 {"shadow", Json::object()},
                 {"agents", Json::object()}};
  for (const auto& [name, values] : run.shadow) {
    object["shadow"][name] = MetricsToJson(values, ShadowMetrics());
  }
  for (const auto& [name, agent] : run.agents) object["agents"][name] = AgentToJson(agent);
  if (!run.breakdown.empty()) object["breakdown"] = run.breakdown;
  return object;
}

}  // namespace foothold::reports
