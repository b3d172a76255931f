// Writes a judgement for people and for programs. Each format escapes the judgement's text.
#ifndef FOOTHOLD_REPORTS_REGRESS_OUTPUT_OUTPUTS_H_
#define FOOTHOLD_REPORTS_REGRESS_OUTPUT_OUTPUTS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/regress/night.h"
#include "reports/regress/verdict.h"
#include "reports/store/output_folder.h"

namespace foothold::reports::regress {

// For the terminal.
std::string JudgementText(const Judgement& judgement);
std::string JudgementJson(const Judgement& judgement);
std::string JudgementMarkdown(const Judgement& judgement);
std::string JudgementJunit(const Judgement& judgement);
// With a night, also its trends and what it ran.
std::string JudgementPage(const Judgement& judgement, const Night* night);

// report.html, report.md, verdict.json and junit.xml. `night` may be null.
std::vector<OutputFile> JudgementFiles(const Judgement& judgement, const Night* night);

// "green", "red", or "amber" for what is incomplete or not comparable.
std::string ColourOf(Answer answer);
// "not comparable".
std::string AnswerInWords(Answer answer);
// "Red: failed on behaviour and work."
std::string Headline(const Judgement& judgement);
// A finding's detail, edits and values, on one line.
std::string FindingInWords(const Finding& finding);
// The first `most` findings, and then one that counts the rest.
std::vector<Finding> FirstFindings(const Verdict& verdict, size_t most);
// The lines of the finding's log, made Printable.
std::vector<std::string> LinesOfLog(const Finding& finding);

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_OUTPUT_OUTPUTS_H_
