// A report's tables. Each holds only as many strategies, levels or families as people can read, and
// its caption says if there are more. The CSV files have all.
#ifndef FOOTHOLD_REPORTS_STUDY_STUDY_TABLES_H_
#define FOOTHOLD_REPORTS_STUDY_STUDY_TABLES_H_

#include <span>

#include "reports/study/analysis/analysis.h"
#include "reports/tables/table.h"

namespace foothold::reports {

// How many runs of each strategy ended in each way, for those that have any but good ones.
Table FailureCounts(const StudyAnalysis& analysis);

// A row for each strategy. A comparison's has the ranks.
Table OutcomeMeans(const StudyAnalysis& analysis);
Table WorkMeans(const StudyAnalysis& analysis);
Table TimeMeans(const StudyAnalysis& analysis);
Table FamilyMeans(const StudyAnalysis& analysis, const Slice& family);

// The arrival rate, and the primary metric against the baseline. It fits a terminal.
Table PrimaryResults(const StudyAnalysis& analysis);

// Each strategy minus the reference, on each tested metric.
Table AllDifferences(const StudyAnalysis& analysis);

// The primary metric, with a row for each slice and a column for each strategy.
Table PrimaryBySlice(const StudyAnalysis& analysis, const std::string& heading,
                     std::span<const Slice> slices);

// A row for each of these metrics, and a column for each strategy.
Table MetricMeans(const StudyAnalysis& analysis, std::span<const Metric> metrics);

Table TunedLevels(const StudyAnalysis& analysis);
Table EvidenceFor(const Diagnosis& diagnosis);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_STUDY_TABLES_H_
