#include <array>
#include <nlohmann/json.hpp>
#include <string>

#include "foothold/climbing/codec/state_documents.h"
#include "runtime/climbing/codec/json_text.h"

namespace foothold::climbing {
namespace {

Json PointJson(const Vec3& point) { return {{"x", point.x}, {"y", point.y}, {"z", point.z}}; }

Json QueryJson(const Capture::Query& query) {
  return {{"from", PointJson(query.capsule.feet)},
          {"motion", PointJson(query.motion)},
          {"radius", query.capsule.radius},
          {"height", query.capsule.height},
          {"hit", query.hit ? PointJson(*query.hit) : Json()}};
}

Json CandidateJson(const Capture::Option& option) {
  const Cost& cost = option.cost;
  Json terms = {{"bias", cost.bias},
                {"repetition", cost.repetition},
                {"combo", cost.combo},
                {"side", cost.side},
                {"total", cost.total}};
  for (size_t i = 0; i < cost.terms.size(); ++i)
    terms[std::string(Cost::kTermNames[i])] = cost.terms[i];
  const Measurements& measured = option.measured;
  return {{"action", option.action_id},      {"body_id", option.body_id},
          {"shape_id", option.shape_id},     {"end", PointJson(option.end)},
          {"height", measured.height},       {"distance", measured.distance},
          {"depth", measured.depth},         {"slope_radians", measured.slope_radians},
          {"curvature", measured.curvature}, {"cost", terms},
          {"refusal", option.refusal}};
}

void AddCapture(const Capture& capture, Json& json) {
  json["chosen"] = capture.chosen;
  json["refusal"] = capture.refusal;
  json["verdicts"] = Json::object();
  for (const char* list : {"queries", "candidates", "motion"}) json[list] = Json::array();
  for (const Capture::Ruling& ruling : capture.verdicts)
    json["verdicts"][ruling.action_id] = NameOf(ruling.verdict);
  for (const Capture::Query& query : capture.queries) json["queries"].push_back(QueryJson(query));
  for (const Capture::Option& option : capture.candidates)
    json["candidates"].push_back(CandidateJson(option));
  for (const Capture::Motion& motion : capture.motion) {
    json["motion"].push_back({{"tick", motion.tick},
                              {"planned", PointJson(motion.planned)},
                              {"actual", PointJson(motion.actual)},
                              {"residual", PointJson(motion.residual)}});
  }
}

}  // namespace

std::string Encode(const Inspection& inspection) {
  const Counters& counters = inspection.counters;
  const ProbeWork& probe = counters.last_probe;
  const WarpUse& warp = inspection.warp_used;
  Json json = {{"phase", NameOf(inspection.phase)},
               {"terminal_code", NameOf(inspection.terminal_code)},
               {"generation", inspection.generation},
               {"execution_id", inspection.execution_id},
               {"action", inspection.action_id},
               {"normalized_time", inspection.normalized_time},
               {"position", PointJson(inspection.body.feet)},
               {"velocity", PointJson(inspection.body.velocity)},
               {"grounded", inspection.body.grounded},
               {"compact", inspection.compact},
               {"hang", std::array{"", "braced", "free"}.at(static_cast<size_t>(inspection.hang))},
               {"left_foot_supported", inspection.foot_support.left},
               {"right_foot_supported", inspection.foot_support.right},
               {"anchor", inspection.anchor_node_id},
               {"warp_used",
                {{"horizontal", warp.horizontal},
                 {"vertical", warp.vertical},
                 {"facing_radians", warp.facing_radians}}},
               {"counters",
                {{"probes", counters.probes},
                 {"probe_queries", counters.probe_queries},
                 {"mover_queries", counters.mover_queries},
                 {"last_step_queries", counters.last_step_queries}}},
               {"last_probe",
                {{"broad_phase_hits", probe.broad_phase_hits},
                 {"queries", probe.queries},
                 {"query_budget", inspection.query_budget},
                 {"over_budget", probe.over_budget},
                 {"candidates", probe.candidates}}}};
  if (inspection.capture) AddCapture(*inspection.capture, json);
  return IndentedJson(json);
}

}  // namespace foothold::climbing
