#include "reports/regress/output/outputs.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <format>

#include "reports/format/json.h"
#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "reports/format/transformed.h"
#include "reports/html/page.h"
#include "reports/regress/changes.h"
#include "reports/regress/edits.h"
#include "reports/tables/table.h"

namespace foothold::reports::regress {
namespace {

// Of each verdict.
constexpr size_t kMostFindingsInText = 8;
constexpr size_t kMostFindingsInMarkdown = 25;
constexpr size_t kMostFindingsInJunit = 1000;

// An indented block needs no fence that its text could close.
std::string MarkdownBlock(const std::vector<std::string>& lines) {
  return lines.empty() ? "" : "    " + Join(lines, "\n    ") + "\n\n";
}

std::vector<std::string> SentencesOf(const Finding& finding) {
  std::vector<std::string> sentences;
  if (!finding.detail.empty()) sentences.push_back(finding.detail);
  if (!finding.edits.empty()) sentences.push_back("Changed in " + EditsInWords(finding.edits));
  if (!finding.values.empty()) {
    sentences.push_back((finding.instance.empty() ? "" : "On " + finding.instance + ": ") +
                        ValuesInWords(finding.values));
  }
  return sentences;
}

Json FindingToJson(const Finding& finding) {
  Json object = {{"answer", AnswerName(finding.answer)},
                 {"code", finding.code},
                 {"subject", finding.subject},
                 {"detail", FindingInWords(finding)},
                 {"command", finding.command},
                 {"log", finding.log},
                 {"edits", Json::array()},
                 {"values", Json::array()}};
  for (const auto& [file, field, before, now] : finding.edits)
    object["edits"].push_back({{"file", file}, {"field", field}, {"before", before}, {"now", now}});
  for (const auto& [name, before, now, change] : finding.values)
    object["values"].push_back({{"name", name}, {"before", before}, {"now", now}});
  return object;
}

Json VerdictToJson(const Verdict& verdict) {
  return {{"answer", AnswerName(verdict.answer)},
          {"summary", verdict.summary},
          {"findings", Transformed(verdict.findings, FindingToJson)}};
}

// Null for a test that passed.
const char* JunitElementOf(Answer answer) {
  if (answer == Answer::kPassed) return nullptr;
  return answer == Answer::kNotMeasured ? "skipped"
         : answer == Answer::kFailed    ? "failure"
                                        : "error";
}

std::string JunitCase(const std::string& suite, const Finding& finding) {
  const std::string words = Escaped(FindingInWords(finding));
  std::string body = words + '\n' + Escaped(finding.command);
  for (const std::string& line : LinesOfLog(finding)) body += '\n' + Escaped(line);
  const char* const element = JunitElementOf(finding.answer);
  return std::format("    <testcase classname=\"foothold.{}\" name=\"{}\">{}</testcase>\n", suite,
                     Escaped(finding.subject),
                     element == nullptr
                         ? Enclose("system-out", body)
                         : std::format("<{0} message=\"{1}\">{2}</{0}>", element, words, body));
}

// The verdict is a test of its own, so that a tool can follow it from night to night.
std::string JunitSuite(const Verdict& verdict) {
  std::vector<Finding> tests = FirstFindings(verdict, kMostFindingsInJunit);
  tests.insert(tests.begin(), {verdict.answer, verdict.title, verdict.summary});
  const auto count = [&](Answer answer) {
    return std::ranges::count(tests, answer, &Finding::answer);
  };
  std::string suite = std::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      verdict.id, tests.size(), count(Answer::kFailed),
      count(Answer::kIncomplete) + count(Answer::kNotComparable), count(Answer::kNotMeasured));
  for (const Finding& test : tests) suite += JunitCase(verdict.id, test);
  return suite + "  </testsuite>\n";
}

std::string OutcomeInWords(const Judgement& judgement) {
  const Answer worst = judgement.answer();
  if (worst == Answer::kPassed) {
    return judgement.edited ? "Green: nothing is broken or missing, and no edit made things worse"
                            : "Green: nothing is broken, changed or missing";
  }
  if (worst == Answer::kNotComparable) return "Amber: not comparable with the baseline";
  if (worst == Answer::kIncomplete)
    return judgement.baseline.empty() ? "Amber: there is no baseline" : "Amber: incomplete";
  std::vector<std::string> titles;
  for (const Verdict& verdict : judgement.verdicts) {
    if (verdict.answer == worst) titles.push_back(absl::AsciiStrToLower(verdict.title));
  }
  return "Red: failed on " + ListInWords(titles);
}

}  // namespace

std::string ColourOf(Answer answer) {
  return answer <= Answer::kPassed ? "green" : answer == Answer::kFailed ? "red" : "amber";
}

std::string AnswerInWords(Answer answer) {
  return absl::StrReplaceAll(AnswerName(answer), {{"_", " "}});
}

std::string Headline(const Judgement& judgement) {
  std::string headline = OutcomeInWords(judgement);
  for (const Verdict& verdict : judgement.verdicts) {
    if (!verdict.caveat.empty()) headline += "; " + verdict.caveat;
  }
  return headline + '.';
}

std::string FindingInWords(const Finding& finding) { return Join(SentencesOf(finding), ". "); }

std::vector<Finding> FirstFindings(const Verdict& verdict, size_t most) {
  if (verdict.findings.size() <= most + 1) return verdict.findings;
  const auto rest = verdict.findings.begin() + static_cast<ptrdiff_t>(most);
  std::vector<Finding> first(verdict.findings.begin(), rest);
  first.push_back({rest->answer, std::format("{} more", verdict.findings.size() - most),
                   "the JSON has them all"});
  first.back().is_warning = rest->is_warning;
  return first;
}

std::vector<std::string> LinesOfLog(const Finding& finding) {
  std::vector<std::string> lines = absl::StrSplit(finding.log, '\n', absl::SkipEmpty());
  for (std::string& line : lines) line = Printable(absl::StrReplaceAll(line, {{"\t", "  "}}));
  return lines;
}

std::string JudgementText(const Judgement& judgement) {
  TextTable table({{}, {}, {}});
  std::string findings;
  for (Verdict verdict : judgement.verdicts) {
    table.AddRow({verdict.title, AnswerInWords(verdict.answer), verdict.summary});
    std::erase_if(verdict.findings,
                  [](const Finding& f) { return f.answer == Answer::kPassed && !f.is_warning; });
    if (!verdict.findings.empty()) findings += '\n' + verdict.title + '\n';
    for (const Finding& finding : FirstFindings(verdict, kMostFindingsInText)) {
      std::vector<std::string> lines = SentencesOf(finding);
      for (std::string& line : lines) line = Printable(line);
      findings += "  " + Printable(finding.subject) + ": " + Join(lines, "\n    ") + '\n';
      if (!finding.command.empty()) findings += "    " + Printable(finding.command) + '\n';
    }
  }
  return Paragraph(Headline(judgement)) + '\n' + table.ToString() + findings;
}

std::string JudgementJson(const Judgement& judgement) {
  Json object = {{"answer", AnswerName(judgement.answer())},
                 {"colour", ColourOf(judgement.answer())},
                 {"current", judgement.current},
                 {"baseline", judgement.baseline.empty() ? Json() : Json(judgement.baseline)}};
  for (const Verdict& verdict : judgement.verdicts)
    object["verdicts"][verdict.id] = VerdictToJson(verdict);
  return JsonText(object);
}

std::string JudgementMarkdown(const Judgement& judgement) {
  std::string text = std::format(
      "# {}\n\n- Current: {}\n- Baseline: {}\n\n| Verdict | Answer | Summary |\n|---|---|---|\n",
      Headline(judgement), MarkdownText(judgement.current),
      judgement.baseline.empty() ? "none" : MarkdownText(judgement.baseline));
  for (const Verdict& verdict : judgement.verdicts) {
    text += std::format("| {0} | {1}{2}{1} | {3} |\n", verdict.title,
                        verdict.answer > Answer::kPassed ? "**" : "", AnswerInWords(verdict.answer),
                        MarkdownText(verdict.summary));
  }
  text += '\n';
  for (const Verdict& verdict : judgement.verdicts) {
    if (!verdict.findings.empty()) text += "## " + verdict.title + "\n\n";
    for (const Finding& finding : FirstFindings(verdict, kMostFindingsInMarkdown)) {
      const bool passed = finding.answer == Answer::kPassed;
      text += std::format("**{}** {}: {}\n\n", passed ? "note" : AnswerInWords(finding.answer),
                          MarkdownText(finding.subject), MarkdownText(FindingInWords(finding)));
      if (passed) continue;
      std::vector<std::string> lines = LinesOfLog(finding);
      if (!finding.command.empty()) lines.insert(lines.begin(), Printable(finding.command));
      text += MarkdownBlock(lines);
    }
  }
  return text;
}

std::string JudgementJunit(const Judgement& judgement) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"foothold\">\n";
  for (const Verdict& verdict : judgement.verdicts) text += JunitSuite(verdict);
  return text + "</testsuites>\n";
}

std::vector<OutputFile> JudgementFiles(const Judgement& judgement, const Night* night) {
  // verdict.json is put in place first, since it shows whose the others are.
  return {{"verdict.json", JudgementJson(judgement)},
          {"report.html", JudgementPage(judgement, night)},
          {"report.md", JudgementMarkdown(judgement)},
          {"junit.xml", JudgementJunit(judgement)}};
}

}  // namespace foothold::reports::regress
