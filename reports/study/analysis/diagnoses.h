// Names the likely cause of a symptom. A symptom is two clear differences at once, between two
// strategies or between two levels of a factor. A cause is named only if the strategy's own runs
// fit it. The chance that noise alone gives a report any diagnosis is at most kAlpha.
#ifndef FOOTHOLD_REPORTS_STUDY_ANALYSIS_DIAGNOSES_H_
#define FOOTHOLD_REPORTS_STUDY_ANALYSIS_DIAGNOSES_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/stats/statistics.h"
#include "reports/study/analysis/settings.h"

namespace foothold::reports {

struct Measurement {
  std::string_view quantity;  // "distance per trip".
  bool tested = true;         // If not, it only helps to choose among the causes.
  double subject = 0;         // The two means, over the runs that both have.
  double reference = 0;
  Estimate difference;
};

// One strategy that shows a symptom, set against the rival or level that shows it best.
struct DiagnosedCase {
  size_t strategy = 0;
  std::string subject;    // "centerline", or "world at crowd=200".
  std::string reference;  // "corridor", or "world at crowd=20".
  double holm_p = 1;
  std::vector<Measurement> evidence;
  // `subject` and `reference`, quoted for a sentence: "'world' at crowd=200".
  std::string subject_in_words;
  std::string reference_in_words;
};

struct Diagnosis {
  std::string_view code;  // "weights", "dependency_region", "late_detection" or "budget".
  std::string_view symptom;
  std::string_view cause;
  std::string_view advice;
  std::vector<DiagnosedCase> cases;  // At least one.
};

// Compares the `rivals` with one another and along each of the `axes`, and every other strategy
// with the `baseline`.
std::vector<Diagnosis> Diagnose(const StudyRuns& study, std::span<const Setting> settings,
                                std::span<const FactorAxis> axes, std::span<const size_t> rivals,
                                size_t baseline, Sampling sampling);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ANALYSIS_DIAGNOSES_H_
