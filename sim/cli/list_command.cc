#include <array>
#include <format>

#include "foothold/climbing/built_in.h"
#include "foothold/climbing/codec/documents.h"
#include "foothold/nav/planner.h"
#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "reports/model/metric_listing.h"
#include "runtime/core/spelling.h"
#include "scenarios/scenario.h"
#include "sim/cli/commands.h"
#include "sim/engine/strategies.h"
#include "sim/experiment/shipped.h"

namespace foothold::sim {
namespace {

std::string StrategiesText() {
  reports::TextTable table({{"strategy"}, {"sound"}, {"flags a path when"}});
  const nav::StrategyRegistry known = KnownStrategies();
  for (const nav::StrategyInfo& strategy : known.all()) {
    table.AddRow({strategy.name, strategy.sound ? "yes" : "no", strategy.flags_when});
    for (const nav::Parameter& parameter : strategy.parameters) {
      table.AddRow({std::format("  :{}={}", parameter.name, parameter.value), "",
                    "(" + parameter.meaning + ")"});
    }
  }
  return table.ToString();
}

std::string PlannersText() {
  reports::TextTable table({{"planner"}, {"method"}});
  for (const nav::PlannerInfo& planner : nav::Planners())
    table.AddRow({std::string(planner.name), std::string(planner.summary)});
  return table.ToString();
}

std::string ScenariosText() {
  reports::TextTable table({{"scenario"}, {"shows"}});
  for (const std::filesystem::path& file : ShippedFiles(ShippedScenarios() / "library")) {
    const Result<scenarios::Scenario> scenario = scenarios::LoadScenario(file);
    table.AddRow({file.stem().string(),
                  scenario.ok() ? scenario->spec.description() : scenario.error().ToString()});
  }
  return table.ToString();
}

std::string ClimbingText() { return climbing::Encode(climbing::BuiltInProfile()); }

struct Topic {
  std::string_view name;
  std::string (*text)();
  bool by_default = true;
};
constexpr auto kTopics = std::to_array<Topic>({{"strategies", StrategiesText},
                                               {"planners", PlannersText},
                                               {"metrics", reports::MetricsText},
                                               {"scenarios", ScenariosText, false},
                                               {"climbing", ClimbingText, false}});

}  // namespace

Result<ExitStatus> ListCommand(const ListArguments& arguments, const Console& console) {
  std::vector<std::string> names;
  std::vector<std::string> texts;
  for (const auto& [name, text, by_default] : kTopics) {
    names.emplace_back(name);
    if (arguments.topic ? *arguments.topic == name : by_default) texts.push_back(text());
  }
  if (texts.empty()) {
    return Error{"usage", "list",
                 std::format("unknown topic '{}' {}", *arguments.topic,
                             Alternatives(*arguments.topic, names))};
  }
  console.out << reports::Join(texts, "\n");
  return ExitStatus::kFine;
}

}  // namespace foothold::sim
