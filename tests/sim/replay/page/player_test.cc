// The replay page, as a user meets it in a browser.
#include <gmock/gmock.h>

#include <array>
#include <filesystem>
#include <format>
#include <optional>
#include <string>

#include "reports/player/player_page.h"
#include "sim/replay/explain/explainer.h"
#include "sim/replay/explain/explanation.h"
#include "tests/sim/replay/workspace.h"
#include "tests/support/browser/browser.h"

namespace foothold::sim {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::IsEmpty;

// Misses, false alarms, a warm-up and searches that take a while.
constexpr std::string_view kBusyRoom = R"(
  name: "busy" max_ticks: 300 warmup_ticks: 40 tick_rate_hz: 30
  world { grid { open { columns: 16 rows: 12 } } }
  crowds { count: 6 on_arrival: NEW_GOAL }
  churn { obstacles_per_second: 8 mean_lifetime_seconds: 3 keep_connected: true }
  navigation { ghost_agents: true strategy: "periodic" shadow: "cell" }
)";

class Playing : public Workspace {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_CHROMIUM();
    browser.emplace();
  }
  void TearDown() override {
    if (browser) EXPECT_THAT(browser->Problems(), IsEmpty());
  }

  void Open(const std::string& page, const std::string& fragment = "", const Screen& screen = {}) {
    if (opened_) EXPECT_THAT(browser->Problems(), IsEmpty());
    opened_ = true;
    browser->Open(folder.path() / page, screen, fragment);
    browser->Evaluate("ready.then(() => true)");
  }

  json Of(const std::string& selector, const std::string& property, int which = 0) {
    return browser->Evaluate(std::format("document.querySelectorAll({})[{}].{}",
                                         json(selector).dump(), which, property));
  }
  std::string Text(const std::string& selector, int which = 0) {
    return Of(selector, "textContent", which);
  }
  int TickShown() { return Of("#tick", "valueAsNumber"); }
  int Count(const std::string& kind, const std::string& part, int side) {
    return std::stoi(Text(std::format("[data-kind={}] .{}", kind, part), side));
  }

  void Enter(const std::string& selector, const std::string& value) {
    browser->Evaluate(
        std::format(R"({{ const input = document.querySelector('{}'); input.value = {};
        for (const type of ['input', 'change']) input.dispatchEvent(new Event(type)); }})",
                    selector, json(value).dump()));
  }
  void ScrubTo(Tick tick) { Enter("#scrubber", std::to_string(tick)); }

  // At shares of an element's width and height.
  void ClickIn(const std::string& selector, double x, double y) {
    Of(selector, "scrollIntoView({block: 'center'})");
    const json box = Of(selector, "getBoundingClientRect().toJSON()");
    browser->ClickAt(box["x"].get<double>() + x * box["width"].get<double>(),
                     box["y"].get<double>() + y * box["height"].get<double>());
  }

  // Whether a pixel has one of the style sheet's colours, in a part that is given in shares.
  bool Shows(const std::string& canvas, const std::string& colour,
             const Rect& part = {{}, {1, 1}}) {
    return browser->Evaluate(std::format(
        R"({{ const canvas = document.querySelector('{}'), {{width, height}} = canvas;
        const wanted = getComputedStyle(canvas).getPropertyValue('--{}').trim();
        const pixels = canvas.getContext('2d').getImageData(
            {} * width, {} * height, {} * width, {} * height).data;
        [...new Set(new Uint32Array(pixels.buffer))].some(pixel => wanted == '#' + [0, 8, 16].map(
            shift => (pixel >> shift & 255).toString(16).padStart(2, 0)).join('')) }})",
        canvas, colour, part.min.x, part.min.y, part.max.x - part.min.x, part.max.y - part.min.y));
  }

  // Set as the terminal has it.
  std::string ExplanationShown(int side) {
    return browser->Evaluate(std::format(R"({{
        const box = document.querySelectorAll('.explanation')[{}];
        box.firstChild.textContent + '\n\n' + [...box.querySelectorAll('dd')].map(line =>
            (line.previousSibling?.matches('dt') ? line.previousSibling.textContent : '').padEnd(10) +
            line.textContent + '\n').join('') }})",
                                         side));
  }
  std::string Explained(const std::string& trace, const std::string& agent, Tick tick) {
    return ExplanationText(*Explain(**OpenRecording(folder.path() / trace), agent, tick));
  }

  std::optional<Browser> browser;

 private:
  bool opened_ = false;
};

TEST_F(Playing, ShowsWhatIsBelievedBesideWhatIsTrue) {
  folder.Write("s.txtpb", std::string(kClosingDoor) + R"(
      events { tick: 120 remove: "door" } knowledge { delay_seconds: 0.5 })");
  Fine("run s.txtpb --trace door.trace");
  Fine("replay door.trace --html");
  Open("door.html");
  EXPECT_THAT(Text(".legend"), HasSubstr("True, but not believed"));
  const Rect door = {{6.2 / 13, 1.2 / 6}, {6.8 / 13, 1.8 / 6}};
  const auto look_at = [&](Tick tick) {
    ScrubTo(tick);
    return std::array{Shows(".map", "missed", door), Shows(".map", "falseAlarm", door)};
  };
  EXPECT_EQ(look_at(140), (std::array{false, true}));
  EXPECT_EQ(look_at(160), (std::array{false, false}));
  EXPECT_EQ(look_at(100), (std::array{false, false}));
  EXPECT_EQ(look_at(70), (std::array{true, false}));
}

TEST_F(Playing, ScrubsStepsJumpsAndPlays) {
  folder.Write("s.txtpb", kClosingDoor);
  Fine("run s.txtpb --trace door.trace");
  const json rival = FineJson("run s.txtpb --strategy none --trace none.trace");
  Fine("replay door.trace --html");
  Open("door.html", "#tick=59");
  EXPECT_EQ(Text("h1"), "Replay of door: corridor beside none");
  const Rect door = {{6.2 / 13, 1.2 / 6}, {6.8 / 13, 1.8 / 6}};
  EXPECT_FALSE(Shows(".map", "obstacle", door));
  browser->Press("ArrowRight");
  EXPECT_EQ(TickShown(), 60);
  EXPECT_EQ(ExplanationShown(0), Fine("explain door.trace --agent a --tick 60"));
  EXPECT_EQ(ExplanationShown(1), Fine("explain none.trace --agent a --tick 60"));
  browser->Press("n");
  EXPECT_THAT(ExplanationShown(1), HasSubstr("The agent was stopped at an obstacle"));
  EXPECT_EQ(Count("missed", "so-far", 1), 1);
  EXPECT_TRUE(Shows(".map", "obstacle", door));
  browser->Click("#back");
  EXPECT_EQ(Count("missed", "so-far", 1), 0);
  browser->Click("#previous");
  EXPECT_EQ(TickShown(), 60);
  EXPECT_EQ(Of("#link", "hash"), "#tick=60&agent=a");
  ScrubTo(10);
  EXPECT_FALSE(Shows(".map", "obstacle", door));
  // Zoomed in on the agent, the map leaves the door out of sight.
  ScrubTo(61);
  Enter("#zoom", "4");
  EXPECT_FALSE(Shows(".map", "obstacle"));
  Enter("#zoom", "1");

  const int last = rival["ticks"].get<int>() - 1;
  ClickIn(".track", 0.5, 0.5);
  EXPECT_NEAR(TickShown(), last / 2.0, 2);
  Enter("#speed", "16");
  browser->Press(" ");
  browser->Evaluate(R"(new Promise(done => setInterval(
      () => document.querySelector('#play.playing') || done(), 20)))");
  EXPECT_EQ(TickShown(), last);
  EXPECT_THAT(Text(".status"), HasSubstr("Ended after tick"));

  Open("door.html", "#tick=99999&agent=nobody", {kPhone.width, kPhone.height, /*dark=*/true});
  EXPECT_EQ(TickShown(), last);
  EXPECT_EQ(Of("html", "scrollWidth"), Of("html", "clientWidth"));
  EXPECT_TRUE(Shows(".map", "obstacle", door));
}

TEST_F(Playing, CountsAndExplainsAsTheRunsDo) {
  folder.Write("s.txtpb", kBusyRoom);
  const std::array metrics = {FineJson("run s.txtpb --trace a.trace")["metrics"],
                              FineJson("run s.txtpb --trace b.trace --strategy chunk")["metrics"]};
  Fine("replay a.trace b.trace --html all.html");
  Open("all.html", "#tick=299");
  for (const auto& [kind, metric] : {std::pair("change", "map_changes"),
                                     {"detected", "detected"},
                                     {"missed", "missed"},
                                     {"falseAlarm", "false_alarms"}}) {
    EXPECT_GT(metrics[0][metric], 0) << metric;
    for (const int side : {0, 1}) {
      EXPECT_EQ(Count(kind, "total", side), metrics[side][metric]) << metric;
      EXPECT_EQ(Count(kind, "so-far", side), metrics[side][metric]) << metric;
      if (kind == std::string_view("change")) continue;
      // The marks on the map are found in another way.
      EXPECT_EQ(browser->Evaluate(std::format(R"(ready.then(player => player.replays[{}].agents
          .flatMap(agent => agent.track.frames).filter(frame => frame.marks & Mark.{}).length))",
                                              side, kind)),
                metrics[side][metric]);
    }
  }

  ScrubTo(0);
  const json place = FineJson("explain a.trace --agent crowd0_4 --tick 0")["position"];
  ClickIn(".map", place["x"].get<double>() / 16, place["y"].get<double>() / 12);
  EXPECT_EQ(Of("#agent", "value"), "crowd0_4");
  // Backwards and forwards, since the texts are stored as changes.
  for (Tick step = 0; step < 12; ++step) {
    const Tick tick = step * 109 % 300;
    ScrubTo(tick);
    EXPECT_EQ(ExplanationShown(0), Explained("a.trace", "crowd0_4", tick));
  }

  // A part ends within an episode, whose outcome is still told.
  Enter("#kind", "missed");
  browser->Press("Home");
  browser->Press("Escape");
  browser->Press("n");
  const Tick end = TickShown() - 1;
  Fine(std::format("replay a.trace --html part.html --alone --from 5 --to {}", end));
  Open("part.html", "#tick=299");
  EXPECT_THAT(Text(".note"), HasSubstr(std::format("from tick 5 to tick {}", end)));
  std::string all;
  for (int agent = 0; agent < 6; ++agent) {
    browser->Press("]");
    all += ExplanationShown(0);
    EXPECT_EQ(ExplanationShown(0), Explained("a.trace", std::format("crowd0_{}", agent), end));
  }
  EXPECT_THAT(all, HasSubstr("For periodic: missed"));
}

TEST_F(Playing, AClickOnAMissGoesToItAndSaysSo) {
  // Several ticks to each pixel of a phone's timeline.
  folder.Write("s.txtpb", kClosingDoor + "agents { name: 'idle' start { x: 1.5 y: 4.5 } }");
  Fine("run s.txtpb --strategy none --set max_ticks=900 --set tick_rate_hz=120 --trace t");
  Fine("replay t --html --alone");
  for (const Screen& screen : {Screen(), kPhone}) {
    Open("t.html", "", screen);
    const int miss = browser->Evaluate(
        "ready.then(player => player.replays[0].scores.findIndex(score => score.missed))");
    const std::string track = "[data-kind=missed] .track";
    const double width = Of(track, "clientWidth");
    // Where the mark is drawn.
    const double mark = browser->Evaluate(R"({
        const canvas = document.querySelector('[data-kind=missed] .track canvas');
        const row = canvas.getContext('2d').getImageData(0, canvas.height - 2, canvas.width, 1).data;
        (new Uint32Array(row.buffer).findIndex(pixel => pixel != 0) + 1) / canvas.width })");
    for (const double off : {-3, 0, 3}) {
      ScrubTo(0);
      ClickIn(track, mark + off / width, 0.5);
      EXPECT_EQ(TickShown(), miss) << off;
    }
    EXPECT_EQ(Text(".conclusion"),
              std::format("Missed: agent a was stopped at an obstacle at tick {}, and the strategy "
                          "had not flagged its path, which had been invalid since tick 60. Only "
                          "now has it asked for a search.",
                          miss));
    ClickIn(track, mark + 20 / width, 0.5);
    EXPECT_GT(TickShown(), miss);
  }
}

TEST_F(Playing, KeysWorkWhateverWasUsedLast) {
  folder.Write("s.txtpb", kClosingDoor);
  Fine("run s.txtpb --trace t");
  Fine("replay t --html --alone");
  Open("t.html");
  EXPECT_EQ(browser->Evaluate("document.querySelectorAll('nav a').length"), 0);
  for (const char* control : {"#agent", "#speed", "#kind", "#regions", "#zoom", "#forward", "#next",
                              "#play", "#scrubber", "#link", "#tick"}) {
    Of(control, "focus()");
    Enter("#tick", "10");
    browser->Press("ArrowRight");
    EXPECT_EQ(TickShown(), 11) << control;
    browser->Press("n");
    EXPECT_EQ(TickShown(), 60) << control;
    browser->Press(" ");
    EXPECT_EQ(Of("#play", "className"), "playing") << control;
    browser->Press("Home");
    EXPECT_EQ(TickShown(), 0) << control;
  }
  EXPECT_EQ(browser->Evaluate("[...document.querySelectorAll('select')].map(list => list.value)"),
            json({"a", "map", "1", "", "all", "1", ""}));
}

TEST_F(Playing, AStudysReplayNamesItsConditionAndLinksBack) {
  folder.Write("door.txtpb", kClosingDoor);
  folder.Write("s.txtpb", R"(scenarios { file: "door.txtpb" } seeds: 1 strategies: "none"
      contenders { name: "<b>quick</b>" set: "planner=jps" }
      factors { name: "workers" field: "navigation.workers" numbers: [2, 1] })");
  Fine("sweep s.txtpb --out study");
  Fine("compare door.txtpb --seeds 1 --strategies corridor:planner=jps --out one");
  for (const auto& [out, title] :
       {std::pair("study", "Replay of door, workers=2: none beside <b>quick</b>"),
        {"one", "Replay of door: corridor:planner=jps"}}) {
    Open(std::format("{}/replay.html", out));
    EXPECT_EQ(Text("h1"), title);
    const std::filesystem::path report = folder.path() / out / "report.html";
    EXPECT_EQ(browser->Evaluate("decodeURIComponent(document.querySelector('nav a').pathname)"),
              report.string());
    EXPECT_TRUE(std::filesystem::exists(report));
  }
}

TEST_F(Playing, ShowsClimbsFromTheSide) {
  const std::filesystem::path library = std::filesystem::absolute("scenarios/library");
  Fine(std::format("run '{}' --trace t", (library / "parkour_course.txtpb").string()));
  Fine("replay t --html");
  Open("t.html");
  EXPECT_EQ(Text(".motion"), "Agent a: no climb so far.");
  EXPECT_FALSE(Shows(".climb > canvas", "raised"));
  browser->Press("n");
  browser->Press("n");
  EXPECT_EQ(TickShown(), 125);
  EXPECT_EQ(ExplanationShown(0), Explained("t", "a", 125));
  ScrubTo(140);
  EXPECT_EQ(Text(".motion"), "Agent a: vault, climbing, 0.00 m off its plan.");
  EXPECT_THAT(Text(".probe"), HasSubstr("The probe of tick 125 chose vault. (1) vault costs"));
  // The cross-section, the actual capsule, the planned one, a probe's hit and a candidate.
  for (const char* colour : {"raised", "path", "missed", "falseAlarm", "detected"})
    EXPECT_TRUE(Shows(".climb > canvas", colour)) << colour;

  // No script asks for the climbs of a path.
  Fine(std::format("run '{}' --trace t", (library / "ledge_breaks.txtpb").string()));
  Fine("replay t --html --alone");
  Open("t.html", "#view=map");
  // The towers lie above the lowest floor, and a cut there makes them solid.
  EXPECT_FALSE(Shows(".map", "wall"));
  Enter("#floor", "1.5");
  EXPECT_TRUE(Shows(".map", "wall"));
  Enter("#kind", "climb");
  browser->Press("n");
  EXPECT_THAT(Text(".probe"), HasSubstr(std::format("The probe of tick {} chose", TickShown())));
}

TEST_F(Playing, KeepsNamesAsText) {
  const std::string name = "</script><img src=x onerror=alert(1)><!--$&#=007 1.50 é";
  folder.Write("s.txtpb", std::format(R"(name: "{0}" description: "{0}" max_ticks: 20
      world {{ grid {{ open {{ columns: 6 rows: 4 }} }} }}
      agents {{ name: "{0}" start {{ x: 1.5 y: 1.5 }} goal {{ x: 4.5 y: 1.5 }} }}
      agents {{ name: "b" start {{ x: 1.5 y: 2.5 }} goal {{ x: 4.5 y: 2.5 }} }})",
                                      name));
  Fine("run s.txtpb --trace t");
  Fine("replay t --html");
  Open("t.html", "#tick=7");
  browser->Press("]");
  Open("t.html", Of("#link", "hash"));
  EXPECT_EQ(Text("h1"), "Replay of " + name + ": corridor beside none");
  EXPECT_EQ(Text("header p"), name);
  EXPECT_EQ(Text("#agent :checked"), name);
  EXPECT_EQ(ExplanationShown(0), Explained("t", name, 7));
  EXPECT_EQ(browser->Evaluate("document.images.length"), 0);

  // Digits of every form come back as they were, in a replay with nothing else.
  const std::string digits =
      "0 00 0.00 -0.05 1.5 1.500 007.25 12.34.56 9. 999999999999.99 12345678901234567890\n";
  reports::ReplayData replay = {.tick_rate_hz = 60, .map = {1, 1, 1, {}, false, 1, {{}}, {0}}};
  replay.agents.emplace_back().explanations.Add(digits, replay.patterns);
  folder.Write("empty.html", reports::PlayerPage({.replays = {replay}}));
  Open("empty.html");
  EXPECT_EQ(
      browser->Evaluate("ready.then(player => player.replays[0].agents[0].explanations.at(0))"),
      digits);
}

}  // namespace
}  // namespace foothold::sim
