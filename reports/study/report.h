// A study's report, and the parts that it is made of.
#ifndef FOOTHOLD_REPORTS_STUDY_REPORT_H_
#define FOOTHOLD_REPORTS_STUDY_REPORT_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reports/figures/svg.h"
#include "reports/model/study_runs.h"
#include "reports/store/output_folder.h"
#include "reports/study/analysis/analysis.h"
#include "reports/tables/table.h"

namespace foothold::reports {

struct Report {
  std::string text;               // For the terminal.
  std::vector<OutputFile> files;  // report.html, summary.json, and those in figures/ and tables/.
};

// Failed and missing runs are listed first. The same runs give the same bytes.
Report MakeReport(const StudyRuns& study);

// For the terminal: the finding, failures, the ranking, and what explains it. No line is over 100
// columns, unless a single name or word is. Ends with a newline.
std::string TerminalReport(const StudyAnalysis& analysis);

// For programs: summary.json, and the CSV files in tables/. docs/reports.md lists the keys and the
// columns. Nothing in them holds a measured time.
std::vector<OutputFile> SummaryFiles(const StudyAnalysis& analysis);

// Puts a figure or a table on the page, and in files of its own. Each `name` is distinct, and has
// only letters, digits and underscores.
class Attachments {
 public:
  // These return markup, which links to figures/NAME.svg, or to tables/NAME.md and NAME.tex.
  std::string AddFigure(const std::string& name, const Svg& svg, std::string_view caption);
  std::string AddTable(const std::string& name, const Table& table);

  const std::vector<OutputFile>& files() const { return files_; }

 private:
  std::string Link(const std::string& file, std::string content, std::string_view label);

  std::vector<OutputFile> files_;
};

// A user's name as part of an attachment's: "2_change_rate" for the index 1 and "Change rate". The
// number keeps it distinct, whatever is left of the text.
std::string NumberedName(size_t index, std::string_view text);

// report.html: one file that needs no network and runs no script. Its figures and tables go to
// `attachments` too.
std::string StudyPage(const StudyAnalysis& analysis, Attachments& attachments);

// The markup that ends report.html: what is needed to trust the numbers, and to get them again.
std::string MethodAndManifest(const StudyAnalysis& analysis);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_REPORT_H_
