// The 3D view, in the page of `inspect` and in the replay, as a user meets it in a browser.
#include <gmock/gmock.h>

#include <optional>

#include "tests/sim/inspect/inspecting.h"
#include "tests/support/browser/browser.h"

namespace foothold::sim {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class Viewing : public Inspecting {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_CHROMIUM();
    browser.emplace();
  }
  void TearDown() override {
    if (browser) EXPECT_THAT(browser->Problems(), IsEmpty());
  }

  // `view` is the page's way to its SceneView.
  void Open(const std::string& page, const std::string& view, const std::string& fragment = "",
            const Screen& screen = {}) {
    browser->Open(Path(page), screen, fragment);
    browser->Evaluate(std::format("ready.then(page => {{ window.view = page.{}; }})", view));
    browser->Evaluate("document.querySelector('canvas.scene').scrollIntoView({block: 'center'})");
  }

  json Locate(const Vec3& point) {
    return browser->Evaluate(std::format("view.locate([{}, {}, {}])", point.x, point.y, point.z));
  }
  // The name of what is drawn where a point of the world would be, or "".
  std::string NameAt(const Vec3& point) {
    return browser->Evaluate(
        std::format("{{ const item = view.itemAt({}); item?.name ?? item?.agent ?? '' }}",
                    Locate(point).dump()));
  }
  void ClickOn(const Vec3& point) {
    const json at = Locate(point);
    browser->ClickAt(at["x"], at["y"]);
  }
  std::string Text(const std::string& selector) {
    return browser->Evaluate(std::format("document.querySelector('{}').textContent", selector));
  }
  void Enter(const std::string& selector, const std::string& value) {
    browser->Evaluate(
        std::format(R"({{ const input = document.querySelector('{}'); input.value = {};
        for (const type of ['input', 'change']) input.dispatchEvent(new Event(type)); }})",
                    selector, json(value).dump()));
  }
  // How many pixels of the picture have exactly this colour.
  int PixelsOf(int rgb) {
    return browser->Evaluate(std::format(R"({{ const scene = document.querySelector('canvas.scene');
        const pen = new OffscreenCanvas(scene.width, scene.height).getContext('2d');
        pen.drawImage(scene, 0, 0);
        const bytes = pen.getImageData(0, 0, scene.width, scene.height).data;
        bytes.filter((red, i) => i % 4 == 0 && (red << 16 | bytes[i + 1] << 8 | bytes[i + 2]) == {}).length }})",
                                         rgb));
  }

  std::optional<Browser> browser;
};

TEST_F(Viewing, ALevelOrbitsIsCutAndAnswersAClick) {
  constexpr int kRefusedRed = 0xd92d0b;
  const std::string name = "<b onclick=alert(1)>&amp;</script>";
  Level(Box(name, {6, 0, 0}, {12, 8, 3.5}) + Box("roof", {0, 5, 5}, {4, 8, 5.2}),
        R"(profiles { name: "climber" climbing {} } profiles { name: "walker" })");
  ASSERT_EQ(Inspect({"--html", Path("level.html")}).status, 0);
  Open("level.html", "view");
  EXPECT_EQ(NameAt({6, 3, 1.5}), name);
  EXPECT_GT(PixelsOf(kRefusedRed), 50);
  const json place = Report()["refused"][0]["to"];
  ClickOn({5.95, place["y"], 3.38});
  EXPECT_THAT(Text("#picked"), HasSubstr(name + "', from region 1 to 2: 3.50 m high; a jump and"));
  EXPECT_EQ(browser->Evaluate("document.querySelectorAll('[onclick]').length"), 0);
  browser->Click("[name=Refused]");
  EXPECT_EQ(PixelsOf(kRefusedRed), 0);

  // From the far side, the face that was in view is behind the block's top.
  const json middle = Locate({6, 4, 2});
  const double side = browser->Evaluate("document.querySelector('#scene').clientHeight");
  browser->Drag(middle["x"], middle["y"], -side * 0.9, 0);
  EXPECT_EQ(NameAt({6, 3, 1.5}), "Region 2");

  browser->Click(".whole");
  browser->Click(".above");
  EXPECT_EQ(NameAt({2, 6.5, 5.2}), "Region 3");
  Enter(".cut", "4");
  EXPECT_EQ(NameAt({2, 6.5, 0}), "Region 1");

  Enter("#profile", "walker");
  Enter("#filter", "a step");
  browser->Click("#lists button");
  EXPECT_THAT(Text("#picked"), HasSubstr("3.50 m high; a step is at most 0.35"));
  EXPECT_GT(PixelsOf(kRefusedRed), 50) << "choosing a refusal shows its layer again";
  EXPECT_THAT(browser->Problems(), IsEmpty());

  Open("level.html", "view", "", {kPhone.width, kPhone.height, /*dark=*/true});
  EXPECT_EQ(NameAt({6, 3, 1.5}), name);
  EXPECT_LE(browser->Evaluate("document.documentElement.scrollWidth"), kPhone.width);
}

TEST_F(Viewing, AReplayShowsALedgeBreakAndItsClimberFall) {
  ASSERT_EQ(Foothold({"run", "scenarios/library/ledge_breaks.txtpb", "--trace", Path("run.trace")})
                .status,
            0);
  ASSERT_EQ(Foothold({"replay", Path("run.trace"), "--html", Path("run.html"), "--alone"}).status,
            0);
  Open("run.html", "sides[0].level.scene", "#tick=100&agent=hanging");
  // The near ledge's wall runs along y = 11, and the pit is from x = 8 to 12.
  const Vec3 wall = {12.5, 11, 5.7};
  EXPECT_EQ(NameAt(wall), "near_ledge");
  const json ledge =
      browser->Evaluate(R"(ready.then(player => [...player.replays[0].model.items.find(
      item => item.name == "Anchor graph 'near_ledge'").vertices.slice(0, 3)]))");
  EXPECT_EQ(NameAt({ledge[0], ledge[1], ledge[2]}), "Anchor graph 'near_ledge'");

  Enter("#scrubber", "135");
  EXPECT_NE(NameAt(wall), "near_ledge");
  EXPECT_NE(NameAt({ledge[0], ledge[1], ledge[2]}), "Anchor graph 'near_ledge'");
  EXPECT_THAT(Text(".motion"), HasSubstr("hanging: falling"));
  const json why = json::parse(
      Foothold({"explain", Path("run.trace"), "--agent", "hanging", "--tick", "135", "--json"})
          .out);
  const Vec3 feet = {why["position"]["x"], why["position"]["y"], why["position"]["z"]};
  EXPECT_LT(feet.z, 3);
  EXPECT_EQ(NameAt(feet + Vec3{0, 0, 1.5}), "hanging");

  browser->Press("v");
  EXPECT_EQ(browser->Evaluate("document.querySelector('.map').hidden"), false);
  EXPECT_EQ(browser->Evaluate("document.querySelector('.level').hidden"), true);
}

TEST_F(Viewing, AReplayKeepsAProbesVerdictsAndFollowsABody) {
  Level(
      Box("wall", {3, 0, 0}, {4, 8, 2.5}) + Box("cart", {7, 1, 0}, {8, 2, 1}, "motion: KINEMATIC"),
      R"(profiles { name: "climber" climbing {} }
           agents { name: "a" profile: "climber" start { x: 2.3 y: 4 } script { steps { tick: 2 begin: "" } } }
           events { tick: 5 move { body: "cart" to { x: 10.5 y: 1.5 z: 0.5 } duration_ticks: 10 } })");
  ASSERT_EQ(Foothold({"run", Path("level.txtpb"), "--trace", Path("run.trace")}).status, 0);
  ASSERT_EQ(Foothold({"replay", Path("run.trace"), "--html", Path("run.html")}).status, 0);
  Open("run.html", "sides[0].level.scene", "#tick=4&view=3d");
  EXPECT_THAT(Text(".probe"), HasSubstr("mantle: out_of_height_range"));
  EXPECT_EQ(NameAt({7.5, 1, 0.4}), "cart");
  EXPECT_NE(NameAt({10.5, 1, 0.4}), "cart");
  Enter("#scrubber", "25");
  EXPECT_THAT(Text(".probe"), HasSubstr("mantle: out_of_height_range"));
  EXPECT_NE(NameAt({7.5, 1, 0.4}), "cart");
  EXPECT_EQ(NameAt({10.5, 1, 0.4}), "cart");
}

TEST_F(Viewing, AReplayUncoversTheFloorThatItsAgentIsOn) {
  Level(Box("slab", {0, 0, 2.8}, {12, 8, 3}) + Box("crate", {6, 1, 0}, {7, 2, 1}, "absent: true"),
        R"(agents { name: "below" start { x: 1 y: 4 } goal { x: 11 y: 4 } }
           agents { name: "above" start { x: 1 y: 6 z: 3 } goal { x: 11 y: 6 z: 3 } }
           events { tick: 2 spawn: "crate" })");
  ASSERT_EQ(Foothold({"run", Path("level.txtpb"), "--trace", Path("run.trace")}).status, 0);
  ASSERT_EQ(Foothold({"replay", Path("run.trace"), "--html", Path("run.html"), "--alone"}).status,
            0);
  Open("run.html", "sides[0].level.scene", "#tick=29&agent=below");
  const auto map_shows_crate = [&] {
    return browser->Evaluate(R"({ const map = document.querySelector('.map');
        const bytes = map.getContext('2d').getImageData(0, 0, map.width, map.height).data;
        bytes.some((red, i) => i % 4 == 0 && red == 0xe8 && bytes[i + 1] == 0xa3 && bytes[i + 2] == 0x17) })");
  };
  EXPECT_EQ(map_shows_crate(), true);
  Enter("#agent", "above");
  EXPECT_EQ(map_shows_crate(), false);
  Enter("#view", "3d");
  const std::string upstairs = NameAt({6, 4, 3});
  EXPECT_THAT(upstairs, StartsWith("Region"));
  Enter("#agent", "below");
  EXPECT_EQ(NameAt({6.5, 1, 0.5}), "crate");
  EXPECT_NE(NameAt({6, 4, 3}), upstairs);
}

}  // namespace
}  // namespace foothold::sim
