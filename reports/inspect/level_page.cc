#include "reports/inspect/level_page.h"

#include <format>

#include "reports/format/text.h"
#include "reports/html/page.h"
#include "reports/inspect/level_body.h"
#include "reports/inspect/level_script.h"
#include "reports/inspect/level_style.h"
#include "reports/player/tracks.h"

namespace foothold::reports {

std::string LevelPage(const LevelReport& report, const Model& model) {
  // assets/main.js reads this, in the same order.
  VarintWriter stream;
  WriteModel(model, stream);
  for (const ProfileReport& profile : report.profiles) stream.Bytes(Printable(profile.limits));

  std::string title = "Level of " + report.scenario;
  if (report.ticks > 0) title += ", after " + Counted(report.ticks, "tick");
  std::string header = Element("h1", title);
  for (const std::string& note : report.notes) header += Element("p", note, "note");
  const std::string body = std::format(
      "{}\n{}{}{}</script>\n<script>\n'use strict';\n{}</script>\n", Enclose("header", header),
      embedded::kLevelBody, kLevelPageMark, stream.Packed(), embedded::kLevelScript);
  return StyledPage(title, std::format("\n{}", embedded::kLevelStyle), "script-src 'unsafe-inline'",
                    body);
}

}  // namespace foothold::reports
