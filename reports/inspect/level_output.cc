#include "reports/inspect/level_output.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>
#include <tuple>
#include <utility>

#include "reports/format/text.h"
#include "reports/format/text_table.h"

namespace foothold::reports {
namespace {

// The most rows of a table in the terminal.
constexpr size_t kMostLevelRows = 10;

// Adding 0 turns -0 into 0.
double Rounded(double value, double scale) { return std::round(value * scale) / scale + 0.0; }

std::string RegionsText(int from, int to) {
  if (from == kNoRegion) return "";
  if (to == kNoRegion) return std::format(", from region {}", from);
  return from == to ? std::format(", within region {}", from)
                    : std::format(", from region {} to {}", from, to);
}

// A place on one line, and its reasons below.
std::string RefusedParagraph(const RefusedRecord& refused, const RefusedRecord::Place& place) {
  TextTable reasons({{""}, {""}});
  reasons.AddRow({"  ", refused.text});
  return "  " + Printable(RefusedTitle(refused)) + ", at " + PlaceText(place.from) + '\n' +
         reasons.ToString();
}

std::string RegionsTable(const ProfileReport& profile) {
  TextTable table({{"region", Align::kRight},
                   {"m²", Align::kRight},
                   {"around"},
                   {"leads to (kind and number of ways)"}});
  const size_t shown = std::min(profile.regions.size(), kMostLevelRows);
  for (size_t i = 0; i < shown; ++i) {
    const RegionRecord& region = profile.regions[i];
    table.AddRow({std::to_string(i + 1), std::format("{:.1f}", region.area),
                  PlaceText(region.point), WaysOutText(profile, static_cast<int>(i + 1))});
  }
  const size_t left = profile.regions.size() - shown;
  return table.ToString() + (left > 0 ? "And " + Counted(left, "smaller region") + ".\n" : "");
}

std::string RefusedList(const ProfileReport& profile) {
  std::string text;
  std::set<std::tuple<int, int, std::string, std::string>> told;
  for (const RefusedRecord& refused : profile.refused) {
    if (told.size() == kMostLevelRows) break;
    auto [from, to] = std::pair(refused.from_region, refused.to_region);
    if (refused.kind == "passage" && from > to) std::swap(from, to);
    const std::string& cause = refused.graph.empty() ? refused.reasons[0].code : refused.text;
    if (told.emplace(from, to, refused.graph, cause).second)
      text += RefusedParagraph(refused, refused.middle());
  }
  if (const size_t left = profile.refused.size() - told.size(); left > 0)
    text += std::format("And {} more, which --at, --html and --json show.\n", left);
  return text;
}

std::string ProfileHeading(const ProfileReport& profile) {
  return Paragraph(std::format("Profile {}: {}.", profile.name, profile.limits));
}

Json PlaceJson(const Vec3& point) {
  return {{"x", Rounded(point.x, 1e3)}, {"y", Rounded(point.y, 1e3)}, {"z", Rounded(point.z, 1e3)}};
}

Json PlacesJson(const std::vector<Vec3>& points) {
  Json list = Json::array();
  for (const Vec3& point : points) list.push_back(PlaceJson(point));
  return list;
}

Json RegionIdJson(int region) { return region == kNoRegion ? Json() : Json(region); }
Json NameJson(const std::string& name) { return name.empty() ? Json() : Json(name); }
Json MeasureJson(std::optional<double> value) {
  return value ? Json(Rounded(*value, 1e3)) : Json();
}

Json ReasonJson(const ReasonRecord& reason) {
  return {{"code", reason.code},
          {"action", NameJson(reason.action)},
          {"measured", MeasureJson(reason.measured)},
          {"limit", MeasureJson(reason.limit)},
          {"blocker", NameJson(reason.blocker)},
          {"reason", reason.text}};
}

Json RefusedJson(const RefusedRecord& refused) {
  Json json = ReasonJson(refused.reasons.front());
  json.update({{"kind", refused.kind},
               {"reason", refused.text},
               {"from", PlaceJson(refused.middle().from)},
               {"to", PlaceJson(refused.middle().to)},
               {"from_region", RegionIdJson(refused.from_region)},
               {"to_region", RegionIdJson(refused.to_region)},
               {"separates", refused.separates},
               {"body", NameJson(refused.body)},
               {"graph", NameJson(refused.graph)},
               {"nodes", refused.nodes}});
  for (const ReasonRecord& reason : refused.reasons) json["tried"].push_back(ReasonJson(reason));
  for (const auto& [from, to] : refused.places)
    json["places"].push_back({{"from", PlaceJson(from)}, {"to", PlaceJson(to)}});
  return json;
}

void AddProfileJson(const ProfileReport& profile, Json& json) {
  const auto add = [&](const char* list, Json entry) {
    entry["profile"] = profile.name;
    json[list].push_back(std::move(entry));
  };
  json["profiles"].push_back(profile.name);
  for (int id = 0; const RegionRecord& region : profile.regions) {
    add("regions", {{"id", ++id},
                    {"area", Rounded(region.area, 1e4)},
                    {"point", PlaceJson(region.point)},
                    {"min", PlaceJson(region.bounds.min)},
                    {"max", PlaceJson(region.bounds.max)}});
  }
  for (const JoinRecord& join : profile.joins)
    add("joins", {{"from_region", join.from}, {"to_region", join.to}, {"ways", join.ways}});
  for (const LinkRecord& link : profile.links) {
    add("links", {{"kind", link.kind},
                  {"actions", link.actions},
                  {"graph", NameJson(link.graph)},
                  {"from", PlaceJson(link.course.front())},
                  {"to", PlaceJson(link.course.back())},
                  {"from_region", link.from_region},
                  {"to_region", link.to_region},
                  {"cost", Rounded(link.cost, 1e3)},
                  {"course", PlacesJson(link.course)}});
  }
  for (const RefusedRecord& refused : profile.refused) add("refused", RefusedJson(refused));
}

// The links and refusals within a few steps of `point`, the nearest first.
std::string NearbyText(const ProfileReport& profile, const Vec3& point) {
  constexpr double kNearby = 2;
  constexpr size_t kMostNearby = 5;
  std::vector<std::pair<double, std::string>> found;
  std::map<std::string, std::pair<double, std::string>> links;  // The nearest of each title.
  for (const LinkRecord& link : profile.links) {
    const std::pair entry(
        std::min(Distance(link.course.front(), point), Distance(link.course.back(), point)),
        std::format("  Link: {}, at {}\n", Printable(LinkTitle(link)),
                    PlaceText(link.course.front())));
    auto& nearest = links.try_emplace(LinkTitle(link), entry).first->second;
    nearest = std::min(nearest, entry);
  }
  found.reserve(links.size());
  for (auto& [title, entry] : links) found.push_back(std::move(entry));
  const auto distance = [&](const RefusedRecord::Place& place) {
    return std::min(Distance(place.from, point), Distance(place.to, point));
  };
  for (const RefusedRecord& refused : profile.refused) {
    const RefusedRecord::Place place = std::ranges::min(refused.places, {}, distance);
    if (distance(place) <= kNearby)
      found.emplace_back(distance(place), RefusedParagraph(refused, place));
  }
  std::erase_if(found, [](const auto& entry) { return entry.first > kNearby; });
  std::ranges::sort(found);
  found.resize(std::min(found.size(), kMostNearby));
  std::string text;
  for (const auto& [gap, paragraph] : found) text += paragraph;
  return found.empty() ? std::format("  No link and no refusal lies within {} m.\n", kNearby)
                       : text;
}

}  // namespace

std::string PlaceText(const Vec3& point) {
  return std::format("({:.2f}, {:.2f}, {:.2f})", Rounded(point.x, 100), Rounded(point.y, 100),
                     Rounded(point.z, 100));
}

std::string RefusedTitle(const RefusedRecord& refused) {
  std::string title = refused.kind == "up" ? "Up" : refused.kind == "down" ? "Down" : "Passage";
  if (!refused.body.empty()) title += std::format(" at '{}'", refused.body);
  if (!refused.graph.empty()) {
    title = std::format("Graph '{}', node '{}'", refused.graph, refused.nodes.front());
    if (refused.nodes.size() > 1) title += std::format(" and {} more", refused.nodes.size() - 1);
  }
  return title + RegionsText(refused.from_region, refused.to_region);
}

std::string LinkTitle(const LinkRecord& link) {
  return (link.graph.empty() ? link.kind : std::format("graph '{}'", link.graph)) +
         RegionsText(link.from_region, link.to_region);
}

std::string WaysOutText(const ProfileReport& profile, int region) {
  constexpr size_t kMostNamed = 6;
  std::vector<std::string> targets;
  for (const JoinRecord& join : profile.joins) {
    if (join.from != region) continue;
    std::vector<std::string> ways;
    ways.reserve(join.ways.size());
    for (const auto& [kind, count] : join.ways) ways.push_back(std::format("{} {}", kind, count));
    targets.push_back(std::format("{} ({})", join.to, Join(ways, ", ")));
  }
  if (const size_t all = targets.size(); all > kMostNamed) {
    targets.resize(kMostNamed);
    targets.push_back(std::format("and {} more", all - kMostNamed));
  }
  return targets.empty() ? "nowhere" : Join(targets, ", ");
}

std::string AgentText(const AgentReport& agent) {
  if (!agent.goal) return "has no goal.";
  if (agent.path.empty()) return std::format("has no path to {}.", PlaceText(*agent.goal));
  return std::format("has a path of {:.2f} m to {}.", agent.path_length, PlaceText(*agent.goal));
}

std::vector<std::string> ObstructionLines(const Obstruction& obstruction) {
  std::vector<std::string> lines = {obstruction.summary};
  for (const RefusedRecord& refused : obstruction.between) {
    lines.push_back(std::format("{}, at {}: {}.", RefusedTitle(refused),
                                PlaceText(refused.middle().from), refused.text));
  }
  return lines;
}

Json ObstructionJson(const Obstruction& obstruction) {
  Json json = {{"summary", obstruction.summary}, {"between", Json::array()}};
  for (const RefusedRecord& refused : obstruction.between)
    json["between"].push_back(RefusedJson(refused));
  return json;
}

std::string LevelText(const LevelReport& report) {
  std::string text;
  for (const ProfileReport& profile : report.profiles) {
    text += ProfileHeading(profile);
    text += std::format("{}, {} and {}.\n\n", Counted(profile.regions.size(), "region"),
                        Counted(profile.links.size(), "link"),
                        Counted(profile.refused.size(), "refusal"));
    if (!profile.regions.empty()) text += RegionsTable(profile) + '\n';
    if (!profile.refused.empty()) text += "Refused:\n" + RefusedList(profile) + '\n';
  }
  size_t goals = 0;
  size_t paths = 0;
  std::string stranded;
  for (const AgentReport& agent : report.agents) {
    goals += agent.goal ? 1 : 0;
    paths += agent.path.empty() ? 0 : 1;
    if (!agent.obstruction) continue;
    TextTable lines({{""}, {""}});
    for (const std::string& line : ObstructionLines(*agent.obstruction)) lines.AddRow({"", line});
    stranded += Paragraph("Agent " + agent.name + " " + AgentText(agent)) + lines.ToString();
  }
  if (goals > 0)
    text += std::format("Agents with a path to their goal: {} of {}.\n{}", paths, goals, stranded);
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

std::string LevelTextAt(const LevelReport& report, const Vec3& point) {
  std::string text;
  for (const ProfileReport& profile : report.profiles)
    text += (text.empty() ? "" : "\n") + ProfileHeading(profile) + NearbyText(profile, point);
  return text;
}

std::string LevelJson(const LevelReport& report) {
  Json json = {{"scenario", report.scenario},
               {"ticks", report.ticks},
               {"cell_size", report.cell_size},
               {"notes", report.notes}};
  for (const char* list : {"profiles", "regions", "joins", "links", "refused", "agents"})
    json[list] = Json::array();
  for (const ProfileReport& profile : report.profiles) AddProfileJson(profile, json);
  for (const AgentReport& agent : report.agents) {
    json["agents"].push_back(
        {{"name", agent.name},
         {"profile", agent.profile},
         {"position", PlaceJson(agent.feet)},
         {"region", RegionIdJson(agent.region)},
         {"goal", agent.goal ? PlaceJson(*agent.goal) : Json()},
         {"path", agent.path.empty() ? Json() : PlacesJson(agent.path)},
         {"obstruction", agent.obstruction ? ObstructionJson(*agent.obstruction) : Json()}});
  }
  return JsonText(json);
}

}  // namespace foothold::reports
