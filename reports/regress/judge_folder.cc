#include "reports/regress/judge_folder.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "foothold/core/hash.h"
#include "reports/format/shell.h"
#include "reports/regress/folders.h"
#include "reports/regress/matching.h"
#include "reports/regress/night_folder.h"
#include "reports/regress/output/outputs.h"
#include "reports/regress/slowdown.h"
#include "reports/store/result_folder.h"
#include "reports/store/result_writer.h"
#include "reports/study/report.h"

namespace foothold::reports::regress {
namespace {

constexpr size_t kMostNightsKept = 365;

ResultSet ResultSetOfEither(const Results& results) {
  return std::visit([](const auto& either) { return ResultSetOf(either); }, results);
}

Result<ResultSet> ResultSetOfBaseline(const Result<Results>& baseline) {
  return baseline.ok() ? Result(ResultSetOfEither(*baseline)) : baseline.error();
}

// A total over part of the library would look like a fall, so it takes all of it.
void AddLibraryTotals(const Night& night, PastNight& past) {
  std::map<std::string, double> totals;
  for (const Case& item : night.cases) {
    if (item.part != Part::kLibrary) continue;
    if (!HasMetrics(item.run.status)) return;
    for (const Metric metric : std::to_array<Metric>({"expansions", "checks", "trips"}))
      totals[std::string(metric.info().name) + " in the library"] +=
          item.run.metrics.Get(metric).value_or(0);
  }
  past.counts.merge(totals);
}

PastNight HistoryEntryOf(const Night& night, const Judgement& judgement) {
  PastNight past = {night.build.commit, night.machine};
  for (const Verdict& verdict : judgement.verdicts) past.answers[verdict.id] = verdict.answer;
  AddLibraryTotals(night, past);
  for (const Case& item : night.cases) {
    if (IsSoak(item.part) && item.run.status != RunStatus::kMissing)
      past.counts["failed seeds of the soak"] += item.run.status == RunStatus::kOk ? 0 : 1;
  }
  for (const std::vector<Timing>* timings : {&night.timings, &night.benchmarks}) {
    for (const Timing& timing : *timings) {
      if (!timing.seconds.empty()) past.seconds[timing.name] = TypicalTime(timing.seconds);
    }
  }
  return past;
}

// night.json comes last, once all that it speaks of is in place.
std::vector<OutputFile> FilesOfNight(const Night& night, const Judgement& judgement) {
  std::vector<OutputFile> files = JudgementFiles(judgement, &night);
  for (OutputFile& file : NightFiles(night)) files.push_back(std::move(file));
  return files;
}

std::vector<OutputFile> FilesOfStudy(const StudyRuns& study) {
  std::vector<OutputFile> files = MakeReport(study).files;
  for (OutputFile& file : ResultFiles(study)) files.push_back(std::move(file));
  return files;
}

std::vector<OutputFile> FilesOfBaseline(const Results& results, const Judgement& judgement) {
  const Night* const night = std::get_if<Night>(&results);
  if (night == nullptr) return FilesOfStudy(std::get<StudyRuns>(results));
  std::vector<OutputFile> files = FilesOfNight(*night, judgement);
  for (const auto& [name, study] : night->comparisons) {
    for (const OutputFile& file : FilesOfStudy(study))
      files.push_back({FolderOfComparison(name) / file.name, file.content});
  }
  return files;
}

// Equal keys mean the same run from the same file, with the same overrides.
std::set<uint64_t> KeysOfPlannedRuns(const Results& results) {
  std::set<uint64_t> keys;
  if (const Night* const night = std::get_if<Night>(&results)) {
    for (const Case& item : night->cases) {
      if (item.part == Part::kFreshSeeds) continue;
      for (uint64_t seed = 0; seed <= item.other_seeds.size(); ++seed)
        keys.insert(Hasher().Add(item.command, seed).value());
    }
    return keys;
  }
  const auto& study = std::get<StudyRuns>(results);
  for (const RunRecord& record : ResultSetOf(study).records) keys.insert(record.key);
  for (const Condition& condition : study.conditions)
    keys.insert(Hasher().Add(ShellWords(condition.rerun.scenario)).value());
  return keys;
}

// The CSV files of the results in `folder` that have a column of the user's.
std::vector<OutputFile> FilesWithAddedColumns(const Results& results,
                                              const std::filesystem::path& folder) {
  const Night* const night = std::get_if<Night>(&results);
  if (night == nullptr) return KeepAddedColumns(std::get<StudyRuns>(results), folder, {}).files;
  std::vector<OutputFile> files;
  for (const auto& [name, study] : night->comparisons) {
    const std::filesystem::path subfolder = FolderOfComparison(name);
    for (const OutputFile& file : KeepAddedColumns(study, folder / subfolder, {}).files)
      files.push_back({subfolder / file.name, file.content});
  }
  return files;
}

// Results hold no absolute names, so only its contents tell a file from another of the same name. A
// library is edited daily, and one scenario that is unchanged shows that it is the same library.
bool HasSameScenarios(const ResultSet& later, const ResultSet& earlier) {
  const Matching matching(&earlier, later);
  const auto unchanged = [](const auto& entry) { return !entry.second.edited; };
  return later.night != nullptr ? std::ranges::any_of(matching.changes, unchanged)
                                : std::ranges::all_of(matching.changes, unchanged);
}

// Whether nothing of the baseline in `folder` is lost that `results`, as `files`, do not repeat.
bool MayDiscardBaseline(const std::filesystem::path& folder, const Results& results,
                        const std::vector<OutputFile>& files) {
  const Result<Results> old = ReadAnyResults(folder);
  if (!old.ok() || !Supersedes(results, *old) ||
      !HasSameScenarios(ResultSetOfEither(results), ResultSetOfEither(*old)))
    return false;
  return std::ranges::all_of(FilesWithAddedColumns(*old, folder), [&](const OutputFile& rows) {
    const auto file = std::ranges::find(files, rows.name, &OutputFile::name);
    return file != files.end() && file->content == rows.content;
  });
}

}  // namespace

Result<Results> ReadAnyResults(const std::filesystem::path& folder) {
  if (HoldsNight(folder)) {
    FOOTHOLD_ASSIGN_OR_RETURN(Night night, ReadNight(folder));
    return Results(std::move(night));
  }
  FOOTHOLD_ASSIGN_OR_RETURN(StudyRuns study, ReadResults(std::array{folder}));
  return Results(std::move(study));
}

Judgement JudgeResults(const Result<Results>& baseline, const Results& current,
                       const Tolerances& tolerances) {
  return Judge(ResultSetOfBaseline(baseline), ResultSetOfEither(current), tolerances);
}

Judgement JudgeAbsentResults(const Result<Results>& baseline, const Error& why) {
  Judgement judgement = Judge(ResultSetOfBaseline(baseline), {.title = "none"});
  Verdict& completeness = judgement.verdicts.front();
  completeness.answer = Answer::kIncomplete;
  completeness.summary = "there are no current results";
  completeness.findings = {{Answer::kIncomplete, "the current results", why.ToString()}};
  completeness.findings.front().code = "results.missing";
  return judgement;
}

Result<Judgement> PublishNight(const Result<Results>& baseline, Night night,
                               const Tolerances& tolerances, const std::filesystem::path& folder) {
  Results results = std::move(night);
  Judgement judgement = JudgeResults(baseline, results, tolerances);
  Night& judged = std::get<Night>(results);
  judged.history[judged.started] = HistoryEntryOf(judged, judgement);
  while (judged.history.size() > kMostNightsKept) judged.history.erase(judged.history.begin());
  FOOTHOLD_RETURN_IF_ERROR(WriteFiles(folder, FilesOfNight(judged, judgement)));
  return judgement;
}

bool Supersedes(const Results& later, const Results& earlier) {
  return std::ranges::includes(KeysOfPlannedRuns(later), KeysOfPlannedRuns(earlier));
}

Result<Judgement> Accept(const Results& results, const std::filesystem::path& source,
                         const std::filesystem::path& folder, const OnMovedAside& on_moved) {
  const ResultSet result_set = ResultSetOfEither(results);
  Judgement judgement = Judge(result_set, result_set);
  if (judgement.answer() != Answer::kPassed) return judgement;
  std::vector<OutputFile> files = FilesOfBaseline(results, judgement);
  std::vector<OutputFile> with_columns = FilesWithAddedColumns(results, source);
  SwapContents(files, with_columns);
  FOOTHOLD_RETURN_IF_ERROR(ReplaceBaseline(
      folder, files, MayDiscardBaseline(folder, results, files) ? OnMovedAside() : on_moved));
  return judgement;
}

}  // namespace foothold::reports::regress
