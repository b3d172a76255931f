#include "reports/text.h"
#include "scenarios/check_file.h"
#include "sim/cli/commands.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

Result<ExitStatus> CheckCommand(const CheckArguments& arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const scenarios::CheckedFile checked,
                            scenarios::CheckFile(arguments.file));
  if (checked.scenario)
    FOOTHOLD_RETURN_IF_ERROR(
        Simulation::Create(*checked.scenario, RunOptions::Of(checked.scenario->spec)));
  console.out << (arguments.canonical
                      ? checked.canonical
                      : reports::Printable(arguments.file + ": " + checked.summary) + '\n');
  return ExitStatus::kFine;
}

}  // namespace foothold::sim
