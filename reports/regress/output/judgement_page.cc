#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "reports/figures/plots.h"
#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "reports/html/page.h"
#include "reports/regress/fields.h"
#include "reports/regress/night_folder.h"
#include "reports/regress/output/outputs.h"

namespace foothold::reports::regress {
namespace {

constexpr size_t kNightsInTable = 14;
constexpr size_t kNightsInPlots = 60;

// Each answer also has its word and its sign, so nothing rests on colour.
constexpr std::string_view kVerdictStyle = R"css(<style>
:root { --green: #0b7540; --amber: #8a5a00; --red: #c01c28; }
@media (prefers-color-scheme: dark) { :root { --green: #57d68d; --amber: #f0c04a; --red: #ff8080; } }
.green { color: var(--green); } .amber { color: var(--amber); } .red { color: var(--red); }
.answer { font-weight: 600; white-space: nowrap; } .answer.quiet { color: var(--faint); }
.verdicts td, .nights td, .nights th { text-align: left; }
.verdicts tbody th { min-width: 0; overflow-wrap: normal; }
.verdicts td:last-child { width: 100%; white-space: normal; }
@media (max-width: 40rem) {
  .verdicts tr { display: flex; flex-wrap: wrap; padding: .3rem 0; border-bottom: 1px solid var(--rule); }
  .verdicts tr > * { border: 0; padding-block: 0; } }
.finding { margin: .9rem 0; } .finding p, .finding pre { margin: .25rem 0; }
.finding pre { white-space: pre-wrap; overflow-wrap: anywhere; }
.finding { margin-bottom: 1.6rem; } .finding table { width: auto; min-width: min(100%, 36rem); }
.finding th, .finding td { padding-block: .2rem; } .finding tbody th { font-weight: normal; }
.finding .edits th, .finding .edits td { text-align: left; } .finding tbody th { min-width: 5rem; }
.finding td { min-width: 3.5rem; white-space: normal; overflow-wrap: anywhere; }
@media (max-width: 40rem) { .finding table { font-size: .75rem; } .finding th, .finding td { padding-inline: .25rem; } }
.finding summary { font-size: .875rem; font-weight: normal; color: var(--faint); }
.finding .command { user-select: all; }
</style>
)css";

std::string AnswerBadge(Answer answer, bool with_word = true) {
  constexpr std::array kSigns = {"–", "✓", "?", "?", "✗"};
  const std::string word = AnswerInWords(answer);
  return std::format(R"(<span class="answer {}" title="{}">{}{}</span>)",
                     answer == Answer::kNotMeasured ? "quiet" : ColourOf(answer), word,
                     kSigns[static_cast<size_t>(answer)], with_word ? ' ' + word : "");
}

std::string VerdictTable(const Judgement& judgement) {
  std::string rows;
  for (const Verdict& verdict : judgement.verdicts) {
    rows +=
        Enclose("tr", Element("th", verdict.title) + Enclose("td", AnswerBadge(verdict.answer)) +
                          Element("td", verdict.summary));
  }
  return ScrollingTable("", rows, "verdicts");
}

// The first rows are shown, and the rest are folded away.
std::string TableOfRows(const std::vector<std::string>& headings,
                        const std::vector<std::vector<std::string>>& rows, const char* css_class) {
  constexpr size_t kMostUnfolded = 8;
  constexpr size_t kMostListed = 100;
  std::string heading_cells;
  for (const std::string& heading : headings) heading_cells += Element("th", heading);
  const auto table = [&](size_t first, size_t end) {
    std::string html;
    for (size_t row = first; row < std::min(end, rows.size()); ++row) {
      std::string cells;
      for (const std::string& cell : rows[row]) cells += Element(cells.empty() ? "th" : "td", cell);
      html += Enclose("tr", cells);
    }
    return html.empty() ? html : ScrollingTable(heading_cells, html, css_class);
  };
  if (rows.size() <= kMostUnfolded + 1) return table(0, rows.size());
  const char* const rest = rows.size() > kMostListed ? "; verdict.json has them all" : "";
  return table(0, kMostUnfolded) +
         Folded(std::format("{} more{}", rows.size() - kMostUnfolded, rest),
                table(kMostUnfolded, kMostListed));
}

std::string EditsTable(const Finding& finding) {
  const auto shown = [](const std::string& value) {
    return value.empty() ? "absent" : value == kGroup ? "present" : value;
  };
  const auto rows = Transformed(finding.edits, [&](const Edit& edit) {
    return edit.field.empty()
               ? std::vector<std::string>{edit.file, "its contents", "", "changed"}
               : std::vector{edit.file, edit.field, shown(edit.before), shown(edit.now)};
  });
  return TableOfRows({"Changed in", "Setting", "Baseline", "Now"}, rows, "edits");
}

std::string ValuesTable(const Finding& finding) {
  const auto rows = Transformed(finding.values, [](const ValueChange& value) {
    return std::vector{value.name, value.before, value.now, value.change};
  });
  const std::string title = finding.instance.empty() ? "Metric" : "Metric, on " + finding.instance;
  return TableOfRows({title, "Baseline", "Now", "Change"}, rows, "values");
}

std::string FindingHtml(const Finding& finding, bool with_command) {
  const std::string badge = finding.is_warning ? Element("span", "Note", "answer amber")
                                               : AnswerBadge(finding.answer, /*with_word=*/false);
  std::string html =
      Enclose("p", badge + ' ' + Element("b", finding.subject) +
                       (finding.detail.empty() ? "" : ": ") + Escaped(finding.detail));
  html += EditsTable(finding) + ValuesTable(finding);
  if (with_command && !finding.command.empty()) html += Element("pre", finding.command, "command");
  std::string log;
  for (const std::string& line : LinesOfLog(finding)) log += Escaped(line) + '\n';
  if (!log.empty()) html += Folded("The end of its log", Enclose("pre", log));
  return Enclose("div", html, "finding") + '\n';
}

std::string FindingsSection(const Verdict& verdict) {
  constexpr size_t kMostListed = 300;
  constexpr size_t kMostUnfolded = 8;
  std::string shown;
  std::string others;
  std::string notes;
  std::string last_command;
  size_t count = 0;
  for (const Finding& finding : FirstFindings(verdict, kMostListed)) {
    (finding.answer == Answer::kPassed && !finding.is_warning ? notes
     : ++count <= kMostUnfolded                               ? shown
                                                              : others) +=
        FindingHtml(finding, /*with_command=*/finding.command != last_command);
    last_command = finding.command;
  }
  if (!others.empty()) shown += Folded("More of the same kind", others);
  if (!notes.empty()) shown += Folded("What passed", notes);
  return Section(verdict.title, shown, verdict.answer > Answer::kPassed ? "alert" : "");
}

// "2026-12-25 02:00".
std::string WhenText(std::string started) {
  std::ranges::replace(started, 'T', ' ');
  return started.substr(0, 16);
}

// A phone shows little more than this cell, so it has the night's colour.
std::string NightHeading(const std::string& started, const PastNight& past) {
  Answer worst = Answer::kPassed;
  for (const auto& [id, answer] : past.answers) worst = std::max(worst, answer);
  return Enclose("th", Escaped(WhenText(started)) + "<br>" + AnswerBadge(worst) +
                           Element("small", past.commit));
}

std::string NightsTable(const Judgement& judgement, const History& history) {
  std::string headings = Element("th", "Night (UTC)");
  for (const Verdict& verdict : judgement.verdicts) headings += Element("th", verdict.title);
  std::string rows;
  for (const auto& [started, past] :
       history | std::views::reverse | std::views::take(kNightsInTable)) {
    std::string cells = NightHeading(started, past);
    for (const Verdict& verdict : judgement.verdicts) {
      const auto answer = past.answers.find(verdict.id);
      cells += Enclose("td", answer == past.answers.end() ? "" : AnswerBadge(answer->second));
    }
    rows += Enclose("tr", cells);
  }
  return ScrollingTable(headings, rows, "nights");
}

// Times from other machines are gaps.
std::string TrendFigure(const Night& night, const std::string& name, bool is_time) {
  LinePlot plot = {
      .x_title = "night", .y_title = is_time ? "CPU time (ms)" : "count", .series = {{}}};
  const size_t skipped = night.history.size() - std::min(night.history.size(), kNightsInPlots);
  for (const auto& [started, past] : night.history | std::views::drop(skipped)) {
    const std::map<std::string, double>& values = is_time ? past.seconds : past.counts;
    const bool known = values.contains(name) && (!is_time || past.machine == night.machine);
    plot.labels.push_back(started.substr(std::min<size_t>(5, started.size()), 5));
    plot.series[0].points.push_back(
        known ? Estimate{1, std::clamp(values.at(name), 0.0, 1e18) * (is_time ? 1e3 : 1)}
              : Estimate());
  }
  std::string caption = name;
  if (!caption.empty()) caption[0] = absl::ascii_toupper(caption[0]);
  return Enclose("figure", Element("h3", caption) + Draw(plot).Inline()) + '\n';
}

std::string TrendsSection(const Judgement& judgement, const Night& night) {
  const auto tonight = night.history.find(night.started);
  if (tonight == night.history.end()) return "";
  std::string html = NightsTable(judgement, night.history);
  if (night.history.size() < 2)
    return Section("Trends", html + Element("p", "Curves begin with the second night.", "note"));
  std::string counts;
  for (const auto& [name, count] : tonight->second.counts)
    counts += TrendFigure(night, name, false);
  html += Enclose("div", counts, "figures");
  std::string times;
  for (const auto& [name, time] : tonight->second.seconds) times += TrendFigure(night, name, true);
  if (!times.empty()) html += Folded("Times on this machine", Enclose("div", times, "figures"));
  return Section("Trends", html);
}

std::string UrlOfPath(const std::string& path) {
  std::string url;
  for (const char c : path) {
    url += absl::ascii_isalnum(c) || c == '/' || c == '.' || c == '_'
               ? std::string(1, c)
               : std::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return url;
}

std::string SeedsText(const Night& night, Part part) {
  const auto first = std::ranges::find(night.cases, part, &Case::part);
  if (first == night.cases.end()) return "none";
  return std::format("{} from {}", std::ranges::count(night.cases, part, &Case::part), first->name);
}

std::string PlanSection(const Night& night) {
  std::vector<std::string> links;
  links.reserve(night.comparisons.size());
  for (const auto& [name, study] : night.comparisons) {
    links.push_back(std::format(R"(<a href="{}">{}</a>)",
                                UrlOfPath(FolderOfComparison(name) / "report.html"),
                                Escaped(name)));
  }
  const std::vector<std::pair<std::string, std::string>> facts = {
      {"Library",
       Counted(std::ranges::count(night.cases, Part::kLibrary, &Case::part), "scenario")},
      {"Not scenarios",
       night.not_scenarios.empty() ? "none" : Escaped(Join(night.not_scenarios, ", "))},
      {"Fixed seeds", Escaped(SeedsText(night, Part::kFixedSeeds))},
      {"Fresh seeds", Escaped(SeedsText(night, Part::kFreshSeeds))},
      {"Comparisons", links.empty() ? "none" : Join(links, ", ")},
      {"Build", Escaped("foothold " + night.build.version + ", " + night.build.compiler)},
      {"Machine", Escaped(night.machine)}};
  std::string rows;
  for (const auto& [name, html] : facts)
    rows += Enclose("tr", Element("th", name) + Enclose("td", html));
  std::string reached;
  for (const auto& [name, seeds] : night.situations)
    reached += Enclose("tr", Element("th", name) + Element("td", std::to_string(seeds)));
  return Section("What was run",
                 ScrollingTable("", rows, "verdicts") +
                     (reached.empty() ? ""
                                      : Folded("Seeds that reached each rare situation",
                                               ScrollingTable("", reached, "verdicts"))));
}

}  // namespace

std::string JudgementPage(const Judgement& judgement, const Night* night) {
  std::string body = std::string(kVerdictStyle) +
                     Element("h1", Headline(judgement), ColourOf(judgement.answer())) +
                     Enclose("p",
                             Escaped("Current: " + judgement.current) + "<br>Baseline: " +
                                 Escaped(judgement.baseline.empty() ? "none" : judgement.baseline),
                             "note") +
                     VerdictTable(judgement);
  std::vector<Verdict> verdicts = judgement.verdicts;
  std::ranges::stable_sort(verdicts, std::greater(), &Verdict::answer);
  for (const Verdict& verdict : verdicts) body += FindingsSection(verdict);
  if (judgement.answer() > Answer::kPassed || judgement.edited) {
    body += Element("p",
                    judgement.of_sweep
                        ? "Run the commands in the folder of the study."
                        : "Run the commands in the folder where these runs were started.",
                    "note");
  }
  if (night != nullptr) body += TrendsSection(judgement, *night) + PlanSection(*night);
  return Page(Headline(judgement), body);
}

}  // namespace foothold::reports::regress
