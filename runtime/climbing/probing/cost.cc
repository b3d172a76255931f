#include "runtime/climbing/probing/cost.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace foothold::climbing {
namespace {

constexpr int64_t kCostOfBias = 1'000'000;
// Keeps the sum within 64 bits at the greatest weights.
constexpr double kGreatestQuantity = 1e5;

struct Term {
  double quantity = 0;
  double flow = 1;  // Its factor in each mode.
  double precision = 1;
  int32_t weight = 0;
};

}  // namespace

void ComputeCost(const Profile& profile, const Approach& approach, bool continues_combo,
                 Proposal& proposal) {
  const Action& action = *proposal.action;
  const ScoreWeights& weights = profile.score_weights;
  const bool flow = approach.mode == Mode::kFlow;
  const double assist = profile.auto_assist_strength;
  const Vec2 wish = Normalized(flow ? approach.move_intent : approach.look_intent);
  const Vec2 intent = wish == Vec2{} ? approach.facing : wish;
  const bool has_height = action.kind != Kind::kSlide && action.kind != Kind::kWallRun;
  const double middle = (static_cast<double>(action.min_height) + action.max_height) / 2;

  const std::array<Term, Cost::kTermNames.size()> terms = {{
      {1 - Dot(approach.facing, proposal.target), 0.75 * (1 - 0.5 * assist),
       1.5 * (1 - 0.15 * assist), weights.direction},
      {std::abs(approach.speed - action.min_speed), 1.5, 0.5, weights.approach_speed},
      {has_height ? std::abs(proposal.measured.height - middle) : 0, 1, 1, weights.height},
      {proposal.measured.distance, 1, 1, weights.distance},
      {Distance(approach.feet, proposal.end), 0.75, 1.25, weights.warp_translation},
      {AngleBetween(WithZ(approach.facing, 0), WithZ(proposal.target, 0)), 0.75, 1.5,
       weights.warp_rotation},
      {1 - Dot(intent, proposal.target), 0.5, 1.5, weights.intent_mismatch},
  }};
  Cost& cost = proposal.cost;
  cost.bias = action.selection_bias * kCostOfBias;
  cost.repetition = action.id == approach.previous_action_id ? action.repetition_penalty : 0;
  cost.combo = flow && continues_combo ? -kComboBonus : 0;
  cost.total = cost.bias + cost.repetition + cost.combo + cost.side;
  for (size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    const double scaled =
        std::min(term.quantity, kGreatestQuantity) * (flow ? term.flow : term.precision);
    cost.terms[i] = std::llround(scaled * 1000) * term.weight;
    cost.total += cost.terms[i];
  }
}

bool IsBetter(const Candidate& a, const Candidate& b) {
  const auto rank = [](const Candidate& candidate) {
    return std::tie(candidate.cost.total, candidate.action->id, candidate.support.body_id,
                    candidate.support.shape_id, candidate.support.shape);
  };
  return rank(a) < rank(b);
}

}  // namespace foothold::climbing
