// One run's result, for programs and for people. Both texts end with a newline.
#ifndef FOOTHOLD_REPORTS_FORMAT_RUN_OUTPUT_H_
#define FOOTHOLD_REPORTS_FORMAT_RUN_OUTPUT_H_

#include <string>
#include <string_view>

#include "reports/model/records.h"

namespace foothold::reports {

// One object with sorted keys. Whole numbers are written as integers, others in the shortest form
// that reads back exactly, and undefined ones as null. Bytes that are not UTF-8 become U+FFFD.
std::string RunJson(const RunResult& run);

// Failures, the main metrics, the shadows, and the agents if they are few.
std::string RunText(const RunResult& run);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FORMAT_RUN_OUTPUT_H_
