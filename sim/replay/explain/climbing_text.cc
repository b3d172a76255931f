#include "sim/replay/explain/climbing_text.h"

#include <format>
#include <map>
#include <ranges>

#include "reports/text.h"

namespace foothold::sim {
namespace {

std::string CandidateText(const climbing::Capture::Option& option) {
  std::vector<std::string> terms;
  for (const auto& [name, value] : NamedTerms(option.cost)) {
    if (value != 0) terms.push_back(std::format("{} {}", name, value));
  }
  return std::format("  Candidate {} costs {}{}{}.", option.action_id, option.cost.total,
                     terms.empty() ? "" : " (" + reports::Join(terms, ", ") + ")",
                     option.refusal.empty() ? "" : ", and was refused: " + option.refusal);
}

void AddAttemptLines(const ClimbAttempt& attempt, std::vector<std::string>& lines) {
  lines.push_back(std::format(
      "{} {}.", attempt.step.empty() ? "A buffered press" : "The step '" + attempt.step + "'",
      attempt.refusal.empty() ? "chose " + attempt.probe->chosen
                              : "was refused: " + attempt.refusal));
  if (!attempt.probe) return;
  std::map<climbing::Verdict, std::vector<std::string>> actions;
  for (const auto& [action, verdict] : attempt.probe->verdicts) actions[verdict].push_back(action);
  // Those that got farthest tell the most.
  for (const auto& [verdict, names] : std::views::reverse(actions))
    lines.push_back(std::format("  {}: {}.", NameOf(verdict), reports::Join(names, ", ")));
  for (const climbing::Capture::Option& option : attempt.probe->candidates)
    lines.push_back(CandidateText(option));
}

}  // namespace

std::string ClimbingConclusion(const Explanation& explanation) {
  const std::vector<ClimbAttempt>& attempts = explanation.climbing->attempts;
  if (attempts.empty())
    return std::format("Agent {} did not try to climb at tick {}.", explanation.agent,
                       explanation.tick);
  const ClimbAttempt& last = attempts.back();
  return last.refusal.empty() ? std::format("Agent {} chose {} at tick {}.", explanation.agent,
                                            last.probe->chosen, explanation.tick)
                              : std::format("Agent {} was refused a climb at tick {}: {}.",
                                            explanation.agent, explanation.tick, last.refusal);
}

std::vector<std::string> ClimbingLines(const ClimbingView& view) {
  std::vector<std::string> lines;
  for (const ClimbAttempt& attempt : view.attempts) AddAttemptLines(attempt, lines);
  lines.push_back(std::format("Its phase is now {}{}.", NameOf(view.phase),
                              view.action.empty() ? "" : ", in " + view.action));
  return lines;
}

std::vector<std::pair<std::string, int64_t>> NamedTerms(const climbing::Cost& cost) {
  std::vector<std::pair<std::string, int64_t>> terms;
  terms.reserve(cost.terms.size());
  for (size_t i = 0; i < cost.terms.size(); ++i)
    terms.emplace_back(climbing::Cost::kTermNames[i], cost.terms[i]);
  terms.insert(terms.end(), {{"bias", cost.bias},
                             {"repetition", cost.repetition},
                             {"combo", cost.combo},
                             {"side", cost.side}});
  return terms;
}

}  // namespace foothold::sim
