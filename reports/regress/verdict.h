// What is said of some results, set against their baseline. docs/nightly.md gives the rules.
#ifndef FOOTHOLD_REPORTS_REGRESS_VERDICT_H_
#define FOOTHOLD_REPORTS_REGRESS_VERDICT_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace foothold::reports::regress {

// From the best to the worst. Only the first two are green.
enum class Answer { kNotMeasured, kPassed, kNotComparable, kIncomplete, kFailed };

constexpr std::string_view AnswerName(Answer answer) {
  return std::array{"not_measured", "passed", "not_comparable", "incomplete",
                    "failed"}[static_cast<size_t>(answer)];
}

struct Finding {
  Answer answer = Answer::kFailed;  // kPassed for what is only worth knowing.
  std::string subject;
  std::string detail;       // What changed, and by how much.
  std::string command;      // Reproduces it. May be empty.
  std::string log;          // Lines, or empty.
  bool is_warning = false;  // It passed, but a reader must not miss it.
};

// The answer to one question.
struct Verdict {
  std::string id;  // Stable, for programs.
  std::string title;
  Answer answer = Answer::kPassed;  // No better than any finding's.
  std::string summary;
  std::vector<Finding> findings;  // The worst first.
  std::string caveat;             // For the headline, which would otherwise promise too much.
};

// Puts the findings in order, and lets the worst of them lower the answer.
inline Verdict Concluded(Verdict verdict) {
  std::ranges::stable_sort(verdict.findings, std::greater(), &Finding::answer);
  if (!verdict.findings.empty())
    verdict.answer = std::max(verdict.answer, verdict.findings.front().answer);
  return verdict;
}

struct Judgement {
  std::string current;   // Each in words: "commit 13a1404c2e0b on Linux x86_64, MuJoCo 3.12.0".
  std::string baseline;  // Empty if there is none.
  std::vector<Verdict> verdicts;

  Answer answer() const {
    Answer worst = Answer::kPassed;
    for (const Verdict& verdict : verdicts) worst = std::max(worst, verdict.answer);
    return worst;
  }
};

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_VERDICT_H_
