#include "reports/study/report.h"

#include <absl/strings/ascii.h>

#include <format>
#include <utility>

#include "reports/html/page.h"
#include "reports/study/analysis/analysis.h"

namespace foothold::reports {

Report MakeReport(const StudyRuns& study) {
  const StudyAnalysis analysis = AnalyseStudy(study);
  Report report{TerminalReport(analysis), SummaryFiles(analysis)};
  Attachments attachments;
  report.files.push_back({"report.html", StudyPage(analysis, attachments)});
  report.files.insert(report.files.end(), attachments.files().begin(), attachments.files().end());
  // Even a report without a figure clears away those of an earlier one.
  report.files.push_back({"figures/"});
  return report;
}

std::string Attachments::AddFigure(const std::string& name, const Svg& svg,
                                   std::string_view caption) {
  const std::string link = Link("figures/" + name + ".svg", svg.File(), "SVG");
  return Enclose("figure", svg.Inline() + Enclose("figcaption", Escaped(caption) + link)) + '\n';
}

std::string Attachments::AddTable(const std::string& name, const Table& table) {
  std::string caption = Escaped(table.caption);
  caption += Link("tables/" + name + ".md", TableMarkdown(table), "Markdown");
  caption += Link("tables/" + name + ".tex", TableLatex(table), "LaTeX");
  return TableHtml(table) + Enclose("p", caption, "note") + '\n';
}

std::string Attachments::Link(const std::string& file, std::string content,
                              std::string_view label) {
  files_.push_back({file, std::move(content)});
  return std::format(R"( <a href="{}">{}</a>)", file, label);
}

std::string NumberedName(size_t index, std::string_view text) {
  constexpr size_t kLongest = 32;
  std::string name = std::to_string(index + 1);
  bool in_word = false;
  for (const char c : text.substr(0, kLongest)) {
    const auto byte = static_cast<unsigned char>(c);
    if (absl::ascii_isalnum(byte))
      name += std::format("{}{}", in_word ? "" : "_", absl::ascii_tolower(byte));
    in_word = absl::ascii_isalnum(byte);
  }
  return name;
}

}  // namespace foothold::reports
