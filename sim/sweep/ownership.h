// Keeps the results of different studies out of each other's folders. The errors that say so have
// the code "not_comparable".
#ifndef FOOTHOLD_SIM_SWEEP_OWNERSHIP_H_
#define FOOTHOLD_SIM_SWEEP_OWNERSHIP_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"
#include "sim/sweep/sweep_plan.h"

namespace foothold::sim {

// What a journal begins with: digests of the study, of its scenarios with their files, and of the
// program.
std::string IdentityOf(const SweepPlan& plan);

// `found` is the identity that was read from a journal in `folder`.
Status CheckSameIdentity(std::string_view ours, std::string_view found,
                         const std::filesystem::path& folder);

// Whether writing `study` to `folder` would replace no results but its own, and no file of the
// user's. Another commit of the same sources counts as the same program.
Status CheckHoldsNoOtherResults(const reports::StudyRuns& study,
                                const std::filesystem::path& folder);

// The check for a `compare`, which may replace any earlier comparison, but no results of a sweep.
Status CheckHoldsAtMostAComparison(const std::filesystem::path& folder);

// Refuses a folder in which a user's file has the journal's name.
Status CheckHoldsNoOtherJournal(const std::filesystem::path& folder);

// For --force: removes the results, journal and shards that the checks above would keep. Files of
// other names stay. Refuses a baseline, and a folder in which a sweep is at work.
Status ClearForOtherResults(const std::filesystem::path& folder);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_OWNERSHIP_H_
