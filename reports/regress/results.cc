#include "reports/regress/results.h"

#include <array>
#include <utility>
#include <vector>

#include "reports/comparison_files.h"
#include "reports/regress/night_folder.h"
#include "reports/regress/output/outputs.h"
#include "reports/regress/slowdown.h"
#include "reports/store/result_folder.h"
#include "reports/study/report.h"

namespace foothold::reports::regress {
namespace {

constexpr size_t kMostNightsKept = 365;

Evidence EvidenceOfResults(const Results& results) {
  return std::visit([](const auto& either) { return EvidenceOf(either); }, results);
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

PastNight Remembered(const Night& night, const Judgement& judgement) {
  PastNight past = {night.build.commit, night.machine};
  for (const Verdict& verdict : judgement.verdicts) past.answers[verdict.id] = verdict.answer;
  AddLibraryTotals(night, past);
  for (const Case& item : night.cases) {
    const bool soaked = item.part == Part::kFixedSeeds || item.part == Part::kFreshSeeds;
    if (soaked && item.run.status != RunStatus::kMissing)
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
Status WriteNight(const Night& night, const Judgement& judgement, std::vector<OutputFile> files,
                  const std::filesystem::path& folder) {
  for (OutputFile& file : JudgementFiles(judgement, &night)) files.push_back(std::move(file));
  for (OutputFile& file : NightFiles(night)) files.push_back(std::move(file));
  return WriteFiles(folder, files);
}

std::vector<OutputFile> FilesOfComparisons(const Night& night) {
  std::vector<OutputFile> all;
  for (const auto& [name, study] : night.comparisons) {
    for (const std::vector<OutputFile>& files : {MakeReport(study).files, ResultFiles(study)}) {
      for (const OutputFile& file : files)
        all.push_back({FolderOfComparison(name) / file.name, file.content});
    }
  }
  return all;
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
  return Judge(baseline.ok() ? Result(EvidenceOfResults(*baseline)) : baseline.error(),
               EvidenceOfResults(current), tolerances);
}

Result<Judgement> PublishNight(const Result<Results>& baseline, Night night,
                               const Tolerances& tolerances, const std::filesystem::path& folder) {
  Results results = std::move(night);
  Judgement judgement = JudgeResults(baseline, results, tolerances);
  Night& judged = std::get<Night>(results);
  judged.history[judged.started] = Remembered(judged, judgement);
  while (judged.history.size() > kMostNightsKept) judged.history.erase(judged.history.begin());
  FOOTHOLD_RETURN_IF_ERROR(WriteNight(judged, judgement, {}, folder));
  return judgement;
}

Result<Judgement> Accept(const Results& results, const std::filesystem::path& folder) {
  const Night* const night = std::get_if<Night>(&results);
  std::error_code ignored;
  if (night != nullptr ? std::filesystem::exists(folder / "manifest.json", ignored)
                       : HoldsNight(folder))
    return Error{"usage", folder.string(), "holds another kind of result; choose another folder"};
  const Evidence evidence = EvidenceOfResults(results);
  Judgement judgement = Judge(evidence, evidence);
  if (judgement.answer() != Answer::kPassed) return judgement;
  if (night != nullptr) {
    FOOTHOLD_RETURN_IF_ERROR(WriteNight(*night, judgement, FilesOfComparisons(*night), folder));
  } else {
    const auto& study = std::get<StudyRuns>(results);
    FOOTHOLD_RETURN_IF_ERROR(WriteResultFolder(study, MakeReport(study).files, folder));
  }
  return judgement;
}

}  // namespace foothold::reports::regress
