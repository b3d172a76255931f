// Reads, judges and accepts a whole folder of `compare`, `sweep` or `nightly`.
#ifndef FOOTHOLD_REPORTS_REGRESS_JUDGE_FOLDER_H_
#define FOOTHOLD_REPORTS_REGRESS_JUDGE_FOLDER_H_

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

// The amber judgement for when there are no current results.
Judgement JudgeAbsentResults(const Result<Results>& baseline, const Error& why);

// Judges a night, enters it in its own history, and writes it to `folder` with its reports.
Result<Judgement> PublishNight(const Result<Results>& baseline, Night night,
                               const Tolerances& tolerances, const std::filesystem::path& folder);

// Whether `later` plans every run of `earlier` again, from the same files, so that it is the next
// of a series and may take its place. Fresh seeds differ on every night, and do not count.
bool Supersedes(const Results& later, const Results& earlier);

// Makes `results` the baseline in `folder`, replacing any earlier one. They are first judged
// against themselves, which finds only broken or missing runs, and nothing is written unless that
// is green. Columns that the user added in `source`, the folder of `results`, are copied too. The
// old baseline is moved aside, and not deleted, if `results` do not supersede it, if its scenarios
// may be different ones with the same names, or if it has added columns of its own. Requires
// CheckFolderForBaseline.
Result<Judgement> Accept(const Results& results, const std::filesystem::path& source,
                         const std::filesystem::path& folder, const OnMovedAside& on_moved);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_JUDGE_FOLDER_H_
