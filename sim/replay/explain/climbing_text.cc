#include <format>
#include <map>
#include <ranges>

#include "reports/format/text.h"
#include "sim/replay/explain/explanation.h"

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

std::string Asker(const ClimbAttempt& attempt) {
  if (attempt.step.empty()) return "A buffered press";
  return attempt.step == "link" ? "The link's next step" : "The step '" + attempt.step + "'";
}

// A probe alone begins nothing.
std::string Choice(const ClimbAttempt& attempt) {
  return (attempt.step == "probe" ? "would choose " : "chose ") + attempt.probe->chosen;
}

bool AsksToClimb(const ClimbAttempt& attempt) {
  return attempt.probe || attempt.step.empty() || attempt.step == "begin" ||
         attempt.step == "anchor";
}

void AddAttemptLines(const ClimbAttempt& attempt, std::vector<std::string>& lines) {
  lines.push_back(
      std::format("{} {}.", Asker(attempt),
                  attempt.refusal.empty() ? Choice(attempt) : "was refused: " + attempt.refusal));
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
  if (last.refusal.empty())
    return std::format("Agent {} {} at tick {}.", explanation.agent, Choice(last),
                       explanation.tick);
  return std::format("Agent {} was refused {} at tick {}: {}.", explanation.agent,
                     AsksToClimb(last) ? "a climb" : "the step '" + last.step + "'",
                     explanation.tick, last.refusal);
}

std::vector<std::string> ClimbingLines(const ClimbingView& view) {
  std::vector<std::string> lines;
  for (const ClimbAttempt& attempt : view.attempts) AddAttemptLines(attempt, lines);
  lines.push_back(std::format("Its phase is now {}{}{}.", NameOf(view.phase),
                              view.action.empty() ? "" : ", in " + view.action,
                              view.terminal_code.empty() ? "" : " (" + view.terminal_code + ")"));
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
