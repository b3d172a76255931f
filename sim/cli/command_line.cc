#include "sim/cli/command_line.h"

#include <new>

#include "sim/cli/messages.h"
#include "sim/cli/syntax/parse.h"
#include "sim/replay/errors.h"

namespace foothold::sim {
namespace {

ExitStatus StatusFor(const Error& error) {
  if (error.code == kDiverged) return ExitStatus::kCheckFailed;
  return error.code == kNotComparable ? ExitStatus::kIncomplete : ExitStatus::kBadInput;
}

Result<ExitStatus> ParseAndRun(std::span<const std::string> arguments, const Console& console) {
  FOOTHOLD_ASSIGN_OR_RETURN(const Action action, ParseCommandLine(arguments));
  return action(console);
}

}  // namespace

ExitStatus RunCommandLine(std::span<const std::string> arguments, const Console& console) {
  const auto fail = [&](ExitStatus status, const std::string& message) {
    PrintMessage(message, console);
    return status;
  };
  try {
    const Result<ExitStatus> status = ParseAndRun(arguments, console);
    if (!status.ok()) return fail(StatusFor(status.error()), status.error().ToString());
    return console.out.flush()
               ? *status
               : fail(ExitStatus::kIncomplete, "could not write to standard output");
  } catch (const std::bad_alloc&) {
    return fail(ExitStatus::kIncomplete, "out of memory");
  } catch (const std::exception& error) {
    return fail(ExitStatus::kCheckFailed, error.what());
  }
}

}  // namespace foothold::sim
