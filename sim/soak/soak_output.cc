// A soak's report, for people and for programs.
#include <format>

#include "reports/format/json.h"
#include "reports/format/text.h"
#include "reports/format/text_table.h"
#include "sim/audit/findings.h"
#include "sim/soak/soak.h"

namespace foothold::sim {
namespace {

using reports::Json;

// As text, since not every reader of JSON keeps 64 bits.
Json SeedOrNull(std::optional<uint64_t> seed) {
  return seed ? Json(std::to_string(*seed)) : Json();
}

Json TalliesToJson(const SoakReport::Tallies& tallies) {
  Json object = Json::object();
  for (const auto& [name, tally] : tallies)
    object[name] = {{"seeds", tally.seeds}, {"first_seed", SeedOrNull(tally.first_seed)}};
  return object;
}

std::string RarestSituations(const SoakReport& report) {
  constexpr size_t kShown = 8;
  std::multimap<uint64_t, const Situation*> by_count;
  for (const Situation& situation : Catalogue()) {
    if (const uint64_t seeds = report.situations.at(situation.name).seeds; seeds > 0)
      by_count.emplace(seeds, &situation);
  }
  if (by_count.empty()) return "";
  reports::TextTable table({{"rarest situations"},
                            {"seeds", reports::Align::kRight},
                            {"first", reports::Align::kRight},
                            {""}});
  for (size_t shown = 0; const auto& [seeds, situation] : by_count) {
    if (++shown > kShown) break;
    table.AddRow({situation->name, std::to_string(seeds),
                  std::to_string(*report.situations.at(situation->name).first_seed),
                  situation->meaning});
  }
  return table.ToString() + "\n";
}

}  // namespace

std::string SoakText(const SoakReport& report) {
  std::string text;
  for (const auto& [seed, failure, file] : report.failures) {
    text += std::format("seed {}: {}\n  {}\n", seed, reports::Printable(failure.message),
                        reports::Printable(CommandFor("run", file)));
  }
  if (!text.empty()) text += "\n";
  text += RarestSituations(report);
  const std::vector<std::string> never = report.NeverReached();
  text += reports::Paragraph(
      std::format("Reached {} of {} rare situations.{}", report.situations.size() - never.size(),
                  report.situations.size(),
                  never.empty() ? "" : " Never reached: " + reports::Join(never, ", ") + "."));
  const uint64_t judged = report.failures.size() + report.situations.at("calm.reached").seeds;
  if (report.seeds > judged) {
    text +=
        reports::Counted(report.seeds - judged, "seed") + " ran out of time before all was calm.\n";
  }
  text += reports::Counted(report.seeds, "seed");
  if (report.first_seed)
    text += std::format(" from {} to {}", *report.first_seed, *report.last_seed);
  text += ", " + reports::Counted(report.ticks, "tick");
  if (report.failures.empty()) return text + ": none failed.\n";
  return text + std::format(": {} failed. To shrink the first:\n  {}\n", report.failures.size(),
                            reports::Printable(CommandFor("shrink", report.failures.front().file)));
}

std::string SoakJson(const SoakReport& report) {
  Json failures = Json::array();
  for (const auto& [seed, failure, file] : report.failures) {
    failures.push_back({{"seed", SeedOrNull(seed)},
                        {"kind", failure.kind},
                        {"message", failure.message},
                        {"file", file.string()},
                        {"command", CommandFor("run", file)}});
  }
  Json situations = TalliesToJson(report.situations);
  for (const auto& [name, meaning] : Catalogue()) situations[name]["meaning"] = meaning;
  return reports::JsonText({{"seeds", report.seeds},
                            {"first_seed", SeedOrNull(report.first_seed)},
                            {"last_seed", SeedOrNull(report.last_seed)},
                            {"ticks", report.ticks},
                            {"digest", reports::HashText(report.digest)},
                            {"failures", failures},
                            {"features", TalliesToJson(report.features)},
                            {"situations", situations},
                            {"never_reached", report.NeverReached()}});
}

}  // namespace foothold::sim
