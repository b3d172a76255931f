// The outcome of comparing results with their baseline. docs/nightly.md gives the rules.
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

inline constexpr std::array kAnswerNames = {"not_measured", "passed", "not_comparable",
                                            "incomplete", "failed"};
constexpr std::string_view AnswerName(Answer answer) {
  return kAnswerNames.at(static_cast<size_t>(answer));
}

// One difference between the inputs of a run and those of its baseline.
struct Edit {
  std::string file;
  std::string field;   // A path, or "line 7". Empty if only the file is known.
  std::string before;  // Empty if the field was added.
  std::string now;     // Empty if it was removed.
};

// A metric, or another value of a run, that is not the baseline's.
struct ValueChange {
  std::string name;
  std::string before;
  std::string now;
  std::string change;  // "+25%", or empty.
};

struct Finding {
  Answer answer = Answer::kFailed;  // kPassed for a note.
  std::string subject;
  std::string detail;       // What was found, apart from `edits` and `values`.
  std::string command;      // Reproduces it. May be empty.
  std::string log;          // Lines, or empty.
  bool is_warning = false;  // It passed, but a reader must not miss it.
  std::string code;         // The kind of finding, for programs: "outcome.fewer_arrivals".
  std::vector<Edit> edits;
  std::string instance;  // The run that `values` and `command` are of: "seed 7". May be empty.
  std::vector<ValueChange> values;
};

// The outcome of one check, such as "behaviour" or "time".
struct Verdict {
  std::string id;  // Stable, for programs.
  std::string title;
  Answer answer = Answer::kPassed;  // No better than any finding's.
  std::string summary;
  std::vector<Finding> findings;  // The worst first.
  std::string caveat;             // Added to the headline: "time was not compared".
};

// Sorts the findings, worst first, and makes the answer no better than the worst finding's.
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
  bool of_sweep = false;  // Its commands name files from the folder of the study.
  bool edited = false;    // Some scenario was edited since the baseline.

  Answer answer() const {
    Answer worst = Answer::kPassed;
    for (const Verdict& verdict : verdicts) worst = std::max(worst, verdict.answer);
    return worst;
  }
};

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_VERDICT_H_
