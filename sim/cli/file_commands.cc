// The commands that read a file or list what is built in: `plan`, `check`, `bake` and `list`.
#include <array>
#include <filesystem>
#include <format>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "foothold/climbing/built_in.h"
#include "foothold/climbing/codec/documents.h"
#include "foothold/climbing/overlay.h"
#include "foothold/nav/planner.h"
#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "reports/model/metric_listing.h"
#include "reports/store/output_folder.h"
#include "runtime/core/spelling.h"
#include "scenarios/loading/check_file.h"
#include "scenarios/loading/climbing_files.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/maps/benchmark.h"
#include "scenarios/scenario.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/drawing/overlay_drawing.h"
#include "sim/cli/output_file.h"
#include "sim/cli/studies/output.h"
#include "sim/engine/agents/crowd_region.h"
#include "sim/engine/simulation.h"
#include "sim/engine/strategies.h"
#include "sim/experiment/parallel.h"
#include "sim/experiment/shipped.h"
#include "sim/experiment/solve_benchmark.h"
#include "sim/replay/rerun.h"
#include "sim/sweep/job.h"

namespace foothold::sim {
namespace {

Result<scenarios::CheckedFile> CheckRecording(const std::string& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording, OpenRecording(file));
  FOOTHOLD_RETURN_IF_ERROR(HasReadableState(*recording) ? Resume(*recording)
                                                        : StartRun(recording->setup));
  return scenarios::CheckedFile{.summary = Summary(*recording),
                                .canonical = recording->scenario_text};
}

Result<scenarios::CheckedFile> CheckStudy(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const SweepPlan plan, PlanSweep(file));
  FOOTHOLD_ASSIGN_OR_RETURN(std::vector<Error> confined, CheckWorlds(plan, AvailableCores()));
  return scenarios::CheckedFile{.summary = PlanSummary(plan),
                                .canonical = CanonicalText(plan.study),
                                .warnings = std::move(confined)};
}

Result<scenarios::CheckedFile> CheckAnyFile(const std::string& file) {
  if (LooksLikeRecords(file)) return CheckRecording(file);
  return scenarios::IsStudyFile(file) ? CheckStudy(file) : scenarios::CheckFile(file);
}

Status WriteDrawing(const climbing::GraphDefinition& graph, const std::filesystem::path& file,
                    bool force) {
  // This also keeps a slip of the hand from replacing the input.
  if (scenarios::LowerCaseExtension(file) != ".svg")
    return Error{"usage", file.string(), "--draw needs a name that ends in .svg"};
  FOOTHOLD_RETURN_IF_ERROR(CheckMayReplace(file, OutputKind::kOverlayDrawing, force));
  return reports::WriteFile(file, DrawOverlay(climbing::OverlayOf(graph)));
}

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

Result<ExitStatus> PlanCommand(const PlanArguments& arguments, const Console& console) {
  constexpr int kMostComplaints = 20;
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::Benchmark benchmark,
                            scenarios::LoadBenchmark(arguments.file, arguments.map));
  const Result<SolvedBenchmark> solved =
      SolveBenchmark(benchmark, arguments.planner, ProgressBar(console, "commands").listener());
  if (!solved.ok()) return Error{solved.error().code, "--planner", solved.error().message};

  std::vector<std::string> costs;
  int mismatches = 0;
  int blocked = 0;
  for (const SolvedQuery& answer : solved->queries) {
    costs.push_back(reports::ExactNumber(answer.cost));
    mismatches += answer.mismatches ? 1 : 0;
    blocked += answer.blocked ? 1 : 0;
    if ((!answer.mismatches && !answer.blocked) || mismatches + blocked > kMostComplaints) continue;
    console.err << std::format("{}:{}: {}\n", reports::Printable(arguments.file), answer.query.line,
                               answer.blocked ? "the query starts or ends on a wall"
                                              : std::format("the file says {}, and the planner {}",
                                                            answer.query.length, answer.cost));
  }
  if (solved->fallbacks > 0)
    PrintFallbacks(arguments.planner, solved->fallbacks, std::ssize(costs) - blocked, console);
  if (!solved->lengths_compared) {
    console.err << std::format(
        "foothold: {} gives any-angle lengths, so it is judged only by whether a path exists\n",
        arguments.planner);
  }
  if (arguments.json) {
    console.out << std::format(
        "{{\"blocked\": {}, \"costs\": [{}], \"mean_us\": {:.1f}, \"mismatches\": {}}}\n", blocked,
        reports::Join(costs, ", "), solved->mean_us, mismatches);
  } else {
    console.out << std::format(
        "queries     {}\nmismatches  {}\non a wall   {}\nmean time   {:.1f} us\n", costs.size(),
        mismatches, blocked, solved->mean_us);
  }
  return mismatches == 0 ? ExitStatus::kFine : ExitStatus::kCheckFailed;
}

Result<ExitStatus> CheckCommand(const CheckArguments& arguments, const Console& console) {
  if (arguments.strategy) return CheckStrategyCommand(arguments, console);
  if (arguments.file.empty())
    return Error{"usage", "", "give FILE or --strategy (see 'foothold check --help')"};
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::CheckedFile checked, CheckAnyFile(arguments.file));
  if ((arguments.overlay || arguments.draw) && !checked.graph)
    return Error{"usage", arguments.file,
                 "--overlay and --draw need an anchor graph or a bake request"};
  if (checked.scenario) {
    FOOTHOLD_ASSIGN_OR_RETURN(
        const std::unique_ptr<Simulation> simulation,
        Simulation::Create(*checked.scenario, RunOptions::Of(checked.scenario->spec)));
    PrintWarnings(simulation->world().warnings(), console);
    PrintWarnings(ConfinedCrowds(*checked.scenario, simulation->world()), console);
  }
  PrintWarnings(checked.warnings, console);
  if (arguments.draw)
    FOOTHOLD_RETURN_IF_ERROR(WriteDrawing(*checked.graph, *arguments.draw, arguments.force));

  if (arguments.overlay) {
    console.out << climbing::Encode(climbing::OverlayOf(*checked.graph));
  } else if (arguments.canonical) {
    console.out << checked.canonical;
  } else {
    console.out << reports::Printable(arguments.file + ": " + checked.summary) << '\n';
  }
  return ExitStatus::kFine;
}

Result<ExitStatus> BakeCommand(const BakeArguments& arguments, const Console& console) {
  std::vector<Error> warnings;
  FOOTHOLD_ASSIGN_OR_RETURN(const auto request, scenarios::ClimbingFile::Read(arguments.file));
  FOOTHOLD_ASSIGN_OR_RETURN(const climbing::BakedGraph baked, request.Bake(&warnings));
  PrintWarnings(warnings, console);
  console.out << (arguments.json ? climbing::Encode(baked) : climbing::Encode(baked.graph));
  return ExitStatus::kFine;
}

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
