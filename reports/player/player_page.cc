// The page holds one stream, deflated and in base 64, so no name in it can be taken for markup.
// assets/replay_data.js reads what is written here, in the same order.
#include "reports/player/player_page.h"

#include <cmath>
#include <concepts>
#include <format>
#include <optional>
#include <string_view>
#include <vector>

#include "reports/format/text.h"
#include "reports/html/page.h"
#include "reports/player/player_body.h"
#include "reports/player/player_script.h"
#include "reports/player/player_style.h"
#include "reports/player/tracks.h"

namespace foothold::reports {
namespace {

class ReplayWriter {
 public:
  // Each argument in turn.
  template <typename... Values>
  void Write(const Values&... values) {
    (Put(values), ...);
  }
  const VarintWriter& stream() const { return stream_; }

 private:
  void Put(std::integral auto number) { stream_.Number(static_cast<int64_t>(number)); }
  void Put(double length) { stream_.Number(std::llround(length * 1000)); }
  void Put(const std::string& text) { stream_.Bytes(Printable(text)); }
  void Put(const VarintWriter& stream) { stream_.Bytes(stream.bytes()); }
  void Put(Vec2 point) { Write(point.x, point.y); }
  template <typename T>
  void Put(const std::optional<T>& value) {
    Put(value.has_value());
    if (value) Put(*value);
  }
  template <typename T>
  void Put(const std::vector<T>& list) {
    Put(list.size());
    for (const T& item : list) Put(item);
  }

  void Put(const Model& it) { WriteModel(it, stream_); }
  void Put(const MapTrack::Obstacle& it) { Write(it.base_cm, it.top_cm); }
  void Put(const MapTrack::Look& it) { Write(it.wall, it.costly, it.obstacle, it.floors_cm); }
  void Put(const MapTrack::Change& it) { Write(it.tick, it.block, it.look); }
  void Put(const MapTrack::BeliefChange& it) {
    Write(it.tick, it.block, static_cast<int>(it.belief));
  }
  void Put(const MapTrack& it) {
    Write(it.columns, it.rows, ExactNumber(it.cell_size), it.origin, it.y_up, it.block_side);
    Write(it.looks, it.blocks, it.changes, it.beliefs);
  }

  void Put(const ClimbTrack::Slab& it) { Write(it.area.min, it.area.max, it.in_plane); }
  void Put(const ClimbTrack::CrossSection& it) { Write(it.tick, it.slabs); }
  void Put(const ClimbTrack::Query& it) { Write(it.from, it.to, it.radius, it.height, it.hit); }
  void Put(const ClimbTrack::Candidate& it) {
    Write(it.end, it.action, std::to_string(it.cost), it.refusal);
  }
  void Put(const ClimbTrack::Verdict& it) { Write(it.action, it.verdict); }
  void Put(const ClimbTrack::Probe& it) {
    Write(it.tick, it.chosen, it.refusal, it.queries, it.candidates, it.verdicts);
  }
  void Put(const ClimbTrack::Frame& it) {
    Write(it.actual, it.planned, it.off_plan, it.radius, it.height, it.action, it.phase);
  }
  void Put(const ClimbTrack& it) { Write(it.first_tick, it.frames, it.probes, it.cross_sections); }

  void Put(const AgentReplay& it) {
    Write(it.name, it.profile, it.height, it.frames.stream(), it.explanations.stream(), it.climbs);
  }
  void Put(const TickScore& it) { Write(it.detected, it.missed, it.false_alarms); }
  void Put(const ReplayData& it) {
    Write(it.scenario, it.strategy, it.flags_when, std::to_string(it.seed), it.tick_rate_hz);
    Write(it.warmup_ticks, static_cast<int>(it.ending), it.scores, it.patterns.stream());
    Write(it.agents, it.map, it.model, it.needs_3d, it.survey_ticks);
  }

  VarintWriter stream_;
};

std::string PlayerHeader(const ReplayPageData& page, std::string_view title) {
  std::string html;
  if (page.links_to_report) html += R"(<nav><a href="report.html">Back to the report</a></nav>)";
  html += Element("h1", title);
  if (!page.description.empty()) html += Element("p", page.description, "faint");
  for (const std::string& note : page.notes) html += Element("p", note, "note");
  return Enclose("header", html);
}

}  // namespace

std::string PlayerPage(const ReplayPageData& page) {
  ReplayWriter writer;
  writer.Write(page.first_tick, page.replays);
  const ReplayData& first = page.replays.front();
  std::string title = "Replay of " + first.scenario + ": " + first.strategy;
  if (page.replays.size() > 1) title += " beside " + page.replays.back().strategy;
  const std::string body = std::format(R"({}
{}<script id="tape" type="application/octet-stream">{}</script>
<script>
'use strict';
{}</script>
)",
                                       PlayerHeader(page, title), embedded::kPlayerBody,
                                       writer.stream().Packed(), embedded::kPlayerScript);
  return StyledPage(title, std::format("\n{}", embedded::kPlayerStyle),
                    "script-src 'unsafe-inline'", body);
}

}  // namespace foothold::reports
