// How a runtime moves on anchor graphs.
#include <optional>

#include "foothold/climbing/refusals.h"
#include "foothold/climbing/runtime.h"
#include "runtime/climbing/probing/anchor_moves.h"
#include "runtime/climbing/runtime_gate.h"

namespace foothold::climbing {
namespace {

// Whether the action can cross one of the edges between two nodes of `graph`.
Answer CheckEdges(const AnchorGraph& graph, const NodeRef& from, const NodeRef& to,
                  const Action& action) {
  Answer refusal = refusals::kNoEdge;
  for (const Arc& arc : graph.ArcsFrom(from.index())) {
    if (arc.to != to.index()) continue;
    if (!Crosses(action.kind, arc.edge->kind, from.node().kind, to.node().kind)) {
      if (refusal.category == Category::kNotFound) refusal = refusals::kWrongKind;
    } else if (ContainsAll(to.node().tags, arc.edge->required_tags)) {
      return {};
    } else {
      refusal = refusals::kEdgeTagsMissing;
    }
  }
  return refusal;
}

}  // namespace

Answer Runtime::PrepareAnchorMove(const Context& context, const Action& action, const NodeRef& node,
                                  const MoverState& body, Move& move) {
  const std::shared_ptr<AnchorGraph> graph = node.graph();
  ResolvedNode resolved;
  FOOTHOLD_RETURN_IF_ERROR(graph->Resolve(context.world, node, resolved));
  AnchorApproach approach = {.feet = body.feet,
                             .heading = body.heading_radians,
                             .body = graph->body(),
                             .kind = node.node().kind,
                             .grip = resolved.grip,
                             .compact = StartGate(*this, context).CompactSpanOf(action)};
  // A claim that is not good is being migrated.
  approach.resumes = claim_ && !claim_.good();
  if (claim_.good() && graph->Resolve(context.world, claim_.node(), resolved).ok())
    approach.held = resolved.grip;
  ProbeQueries queries(context.world, *profile_, character_, capture_.get());
  const Answer answer = PlanAnchorMove(queries, action, approach, move);
  RecordProbe(queries.Work(), answer, move);
  return answer;
}

template <typename Suits>
Answer Runtime::ChooseAnchorMove(const Context& context, std::string_view action_id,
                                 const NodeRef& node, const MoverState& body, const Suits& suits,
                                 Move& move) {
  if (!action_id.empty() && profile_->FindAction(action_id) == nullptr)
    return refusals::kUnknownAction;
  // Prefers to report why the first suitable action failed, rather than why others were unsuitable.
  std::optional<Answer> failure;
  Answer unsuited = refusals::kWrongKind;
  for (const Action& action : profile_->actions) {
    if (!action_id.empty() && action.id != action_id) continue;
    Answer answer = suits(action);
    if (!answer.ok()) {
      if (answer.code != refusals::kWrongKind.code) unsuited = answer;
      continue;
    }
    answer = PrepareAnchorMove(context, action, node, body, move);
    if (answer.ok()) answer = StartGate(*this, context).Approve(action);
    if (answer.ok()) return answer;
    failure = failure.value_or(answer);
  }
  return failure.value_or(unsuited);
}

Answer Runtime::BeginAtAnchor(const Context& context, const NodeRef& node, uint64_t agent_id,
                              std::string_view action_id) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 1));
  if (agent_id == 0) return refusals::kBadInput;
  if (activity_.execution) return refusals::kBusy;
  const std::shared_ptr<AnchorGraph> graph = node.graph();
  if (!graph) return refusals::kStaleAnchor;

  const MoverState body = PresentBody(context.world);
  const auto suits = [&](const Action& action) {
    if (!BeginsAt(action.kind, node.node().kind)) return refusals::kWrongKind;
    return Within(Length(body.velocity.xy()), action.min_speed, kInfinity) ? Answer{}
                                                                           : refusals::kOutOfReach;
  };
  Move move;
  FOOTHOLD_RETURN_IF_ERROR(ChooseAnchorMove(context, action_id, node, body, suits, move));
  FOOTHOLD_RETURN_IF_ERROR(graph->Reserve(node, {agent_id, next_execution_id_}, claim_));
  StartExecution(context, body, move);
  return {};
}

Answer Runtime::Transition(const Context& context, const NodeRef& node,
                           std::string_view action_id) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 1));
  if (IsUnderWay(phase())) return refusals::kBusy;
  if (!IsHolding(phase()) || !claim_) return refusals::kNotHolding;
  const std::shared_ptr<AnchorGraph> graph = node.graph();
  if (!claim_.good() || graph != claim_.node().graph()) return refusals::kStaleAnchor;

  const MoverState body = PresentBody(context.world);
  const auto suits = [&](const Action& action) {
    return CheckEdges(*graph, claim_.node(), node, action);
  };
  Move move;
  FOOTHOLD_RETURN_IF_ERROR(ChooseAnchorMove(context, action_id, node, body, suits, move));
  FOOTHOLD_RETURN_IF_ERROR(graph->Reserve(node, claim_.occupant(), claim_));
  StartMove(context, body, move, EventKind::kAnchorTransitionStarted);
  return {};
}

Answer Runtime::Migrate(const Context& context, const NodeRef& node) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCall(context, 1));
  // A claim that a restore has moved is stale too, but its graph was not reloaded.
  if (!claim_ || claim_.node().graph()) return refusals::kStillAnchored;
  const std::shared_ptr<AnchorGraph> graph = node.graph();
  if (!graph) return refusals::kStaleAnchor;

  // The move continues with its pinned action, whose stamina cost is already paid.
  FOOTHOLD_CHECK(activity_.execution, "a claim belongs to an execution");
  Execution& running = *activity_.execution;
  const MoverState body = PresentBody(context.world);
  Move move;
  FOOTHOLD_RETURN_IF_ERROR(PrepareAnchorMove(context, *running.action, node, body, move));
  FOOTHOLD_RETURN_IF_ERROR(graph->Reserve(node, claim_.occupant(), claim_));
  running.move = move;
  running.last_pose = move.support.pose;
  own_.body = body;
  own_.latest = context.tick;
  if (IsHolding(phase()) && move.measured.height <= profile_->skin + kRangeTolerance) return {};
  running = {.id = running.id,
             .action = running.action,
             .clip = running.clip,
             .move = move,
             .anchored = true,
             .last_pose = move.support.pose,
             .wants_compact = own_.compact};
  SetPhase(Phase::kRequested);
  // The move to the old node leads into a move to the new one.
  ++counters_.actions.completed;
  ++counters_.actions.begun;
  Emit(EventKind::kAnchorTransitionStarted, context.tick);
  return {};
}

}  // namespace foothold::climbing
