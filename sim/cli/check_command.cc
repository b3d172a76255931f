#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "foothold/climbing/codec/documents.h"
#include "foothold/climbing/overlay.h"
#include "reports/format/text.h"
#include "reports/store/output_folder.h"
#include "scenarios/loading/check_file.h"
#include "scenarios/loading/text/files.h"
#include "sim/cli/commands.h"
#include "sim/cli/drawing/overlay_drawing.h"
#include "sim/cli/messages.h"
#include "sim/cli/output_file.h"
#include "sim/cli/studies/plan_text.h"
#include "sim/engine/agents/crowd_region.h"
#include "sim/engine/simulation.h"
#include "sim/experiment/parallel.h"
#include "sim/replay/resume.h"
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

}  // namespace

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

}  // namespace foothold::sim
