#include "sim/replay/resume.h"

#include <format>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/text.h"
#include "sim/replay/build_identity.h"
#include "sim/replay/errors.h"

namespace foothold::sim {
namespace {

// Empty if the simulation is where the recording begins.
Result<std::string> WhatIsAmiss(const Recording& recording, const Simulation& simulation) {
  if (simulation.ticks() != recording.header.first_ticks())
    return "it stops after " + reports::Counted(simulation.ticks(), "tick");
  FOOTHOLD_ASSIGN_OR_RETURN(const RecordedRows rows, RecordedRows::Open(recording));
  const std::vector<std::string> names = DifferingSubsystems(rows.row(), HashRowOf(simulation));
  if (!names.empty()) return "it differs in " + reports::ListInWords(names);
  return std::string(simulation.hash() == recording.header.first_hash() ? "" : "its hash differs");
}

Result<std::unique_ptr<Simulation>> RestoreStored(const Recording& recording) {
  const auto damaged = [&](const std::string& cause) {
    return Error{std::string(kDamaged), recording.file.string(),
                 "is damaged: its state does not fit its scenario and hashes: " + cause};
  };
  Result<std::unique_ptr<Simulation>> simulation = RestoreRun(recording.setup, *recording.state);
  if (!simulation.ok()) return damaged(simulation.error().ToString());
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string amiss, WhatIsAmiss(recording, **simulation));
  if (!amiss.empty()) return damaged(amiss);
  return simulation;
}

}  // namespace

bool HasReadableState(const Recording& recording) {
  return recording.state && HasThisSource(recording.header.build()) &&
         CheckPlatform(recording).ok();
}

Result<std::unique_ptr<Simulation>> Resume(const Recording& recording, const Progress& progress) {
  return HasReadableState(recording) ? RestoreStored(recording)
                                     : RerunToBeginning(recording, progress);
}

Result<std::unique_ptr<Simulation>> StartTrace(const Recording& trace) {
  return trace.state ? Resume(trace) : StartRun(trace.setup);
}

Result<std::unique_ptr<Simulation>> RerunToBeginning(const Recording& recording,
                                                     const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::unique_ptr<Simulation> simulation, StartRun(recording.setup));
  const Tick wanted = recording.header.first_ticks();
  while (simulation->ticks() < wanted && !simulation->finished()) {
    simulation->Step();
    if (progress) progress(simulation->ticks(), wanted);
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string amiss, WhatIsAmiss(recording, *simulation));
  if (amiss.empty()) return simulation;
  return Error{std::string(kNotComparable), recording.file.string(),
               std::format("not comparable: {} on {} saved it after {}, and when this program runs "
                           "its scenario that far, {}",
                           BuildInWords(recording.header.build()),
                           recording.header.build().platform_fingerprint(),
                           reports::Counted(wanted, "tick"), amiss)};
}

Status CheckPlatform(const Recording& recording) {
  const std::string here = ThisBuildIdentity().platform_fingerprint();
  const std::string& there = recording.header.build().platform_fingerprint();
  if (here == there) return {};
  return Error{std::string(kNotComparable), recording.file.string(),
               std::format("not comparable: it was written on {}, and this is {}", there, here)};
}

}  // namespace foothold::sim
