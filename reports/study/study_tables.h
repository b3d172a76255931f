// A report's tables. Each holds only as many contenders, levels or families as people can read, and
// its caption says if there are more. The CSV files have all.
#ifndef FOOTHOLD_REPORTS_STUDY_STUDY_TABLES_H_
#define FOOTHOLD_REPORTS_STUDY_STUDY_TABLES_H_

#include <span>
#include <string>

#include "reports/study/analysis/analysis.h"
#include "reports/tables/table.h"

namespace foothold::reports {

enum class Intervals { kShown, kLeftOut };

// How many runs of each contender ended in each way, for the contenders with a run that was not ok.
Table FailureCounts(const StudyAnalysis& analysis);

// These have a row for each contender, the best first. Its first cell is the name, with the remarks
// in small print.

// The second column is the rank.
Table RankingTable(const StudyAnalysis& analysis, Intervals intervals);
// Each contender minus the reference. Requires a tested metric.
Table DifferenceTable(const StudyAnalysis& analysis, Metric metric);
// Work, with the checks and searches that explain most of it.
Table WorkTable(const StudyAnalysis& analysis);
// Requires timed runs.
Table TimeTable(const StudyAnalysis& analysis);
Table DetectionTable(const StudyAnalysis& analysis, Intervals intervals);
Table FamilyMeans(const StudyAnalysis& analysis, const Slice& family);
// Each level minus the first, on the primary metric.
Table LevelDifferences(const StudyAnalysis& analysis, const Curve& curve);
Table TunedLevels(const StudyAnalysis& analysis);

// The primary metric, with a row for each slice and a column for each contender.
Table PrimaryBySlice(const StudyAnalysis& analysis, const std::string& heading,
                     std::span<const Slice> slices);

// A row for each of these metrics, and a column for each contender.
Table MetricMeans(const StudyAnalysis& analysis, std::span<const Metric> metrics);

// A row for each count that kWorkWeights turns into work, and a column for each contender.
Table WorkCounts(const StudyAnalysis& analysis);

// The combinations of factors at which the leader does not rank first.
Table OtherWinners(const StudyAnalysis& analysis);

Table EvidenceFor(const Diagnosis& diagnosis);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_STUDY_TABLES_H_
