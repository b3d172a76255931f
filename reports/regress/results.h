// A folder of `compare`, `sweep` or `nightly`, and what is done with one as a whole.
#ifndef FOOTHOLD_REPORTS_REGRESS_RESULTS_H_
#define FOOTHOLD_REPORTS_REGRESS_RESULTS_H_

#include <filesystem>
#include <variant>

#include "foothold/core/result.h"
#include "reports/model/study_runs.h"
#include "reports/regress/judge.h"
#include "reports/regress/night.h"
#include "reports/store/output_folder.h"

namespace foothold::reports::regress {

using Results = std::variant<StudyRuns, Night>;

// The code is kNoResults if the folder is not there, or holds none.
Result<Results> ReadAnyResults(const std::filesystem::path& folder);

// An error in place of the baseline says why there is none.
Judgement JudgeResults(const Result<Results>& baseline, const Results& current,
                       const Tolerances& tolerances = {});

// For when there are no current results. It is amber.
Judgement JudgeAbsentResults(const Result<Results>& baseline, const Error& why);

// Judges a night, enters it in its own history, and writes it to `folder` with its reports.
Result<Judgement> PublishNight(const Result<Results>& baseline, Night night,
                               const Tolerances& tolerances, const std::filesystem::path& folder);

// Whether `later` plans every run of `earlier` again, from the same files, so that it is the next
// of a series and may take its place. Fresh seeds differ on every night, and do not count.
bool Supersedes(const Results& later, const Results& earlier);

// Judges `results` against themselves, which leaves what is broken or incomplete. Only if that is
// green are they written to `folder`, where they replace an earlier baseline whole. The columns
// that the user added in `source`, from which they were read, go with them. A baseline is moved
// aside first if they do not supersede it, if its scenarios may be others of the same names, or if
// it has added columns of its own. Requires CheckFolderForBaseline.
Result<Judgement> Accept(const Results& results, const std::filesystem::path& source,
                         const std::filesystem::path& folder, const OnMovedAside& on_moved);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_RESULTS_H_
