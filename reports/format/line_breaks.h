// Breaks text into lines, for figures and tables that have no layout engine to do it.
#ifndef FOOTHOLD_REPORTS_FORMAT_LINE_BREAKS_H_
#define FOOTHOLD_REPORTS_FORMAT_LINE_BREAKS_H_

#include <string>
#include <string_view>
#include <vector>

namespace foothold::reports {

using TextMeasure = double (*)(std::string_view text);

// `text` made Printable, in lines that `measure` at most `width`. A line ends at a space, after a
// separator such as ':' or '=', or failing that anywhere. Empty text has no lines.
std::vector<std::string> BreakLines(std::string_view text, double width, TextMeasure measure);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FORMAT_LINE_BREAKS_H_
