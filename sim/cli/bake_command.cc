#include <vector>

#include "foothold/climbing/codec/documents.h"
#include "scenarios/loading/climbing_files.h"
#include "sim/cli/commands.h"
#include "sim/cli/messages.h"

namespace foothold::sim {

Result<ExitStatus> BakeCommand(const BakeArguments& arguments, const Console& console) {
  std::vector<Error> warnings;
  FOOTHOLD_ASSIGN_OR_RETURN(const climbing::BakedGraph baked,
                            scenarios::BakeFile(arguments.file, &warnings));
  PrintWarnings(warnings, console);
  console.out << (arguments.json ? climbing::Encode(baked) : climbing::Encode(baked.graph));
  return ExitStatus::kFine;
}

}  // namespace foothold::sim
