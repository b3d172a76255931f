#include <absl/strings/escaping.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <png.h>

#include <string>
#include <vector>

#include "reports/figures/label_layout.h"
#include "reports/figures/plots.h"
#include "reports/html/map_picture.h"
#include "runtime/core/random.h"
#include "tests/reports/sample_runs.h"

namespace foothold::reports {
namespace {

using testing::HasSubstr;
using testing::Not;

// The opacity of each pixel of a figure's bitmap.
std::vector<int> Opacities(const std::string& figure) {
  const size_t start = figure.find("base64,") + 7;
  std::string png;
  EXPECT_TRUE(absl::Base64Unescape(figure.substr(start, figure.find('"', start) - start), &png));
  png_image image{.version = PNG_IMAGE_VERSION};
  EXPECT_TRUE(png_image_begin_read_from_memory(&image, png.data(), png.size()));
  image.format = PNG_FORMAT_RGBA;
  std::vector<uint8_t> pixels(PNG_IMAGE_SIZE(image));
  EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  std::vector<int> opacities;
  for (size_t i = 3; i < pixels.size(); i += 4) opacities.push_back(pixels[i]);
  return opacities;
}

bool Overlap(const Rect& a, const Rect& b) {
  return std::max(a.min.x, b.min.x) <= std::min(a.max.x, b.max.x) &&
         std::max(a.min.y, b.min.y) <= std::min(a.max.y, b.max.y);
}

TEST(MapPictureTest, CellsPathsAndScaleShareOneFrame) {
  using enum Scene::Cell;
  Scene scene{.columns = 4,
              .rows = 2,
              .cell_size = 2,
              .origin = {10, 20},
              .cells = {kWall, kFloor, kFloor, kCostly, kFloor, kFloor, kObstacle, kFloor},
              .paths = {{{13, 21}, {17, 23}}, {}}};
  const std::string figure = MapPicture(scene);
  EXPECT_THAT(Opacities(figure), testing::ElementsAre(255, 0, 0, 110, 0, 0, 255, 0));
  EXPECT_THAT(figure, HasSubstr(R"(viewBox="0 0 2000.00 1000.00")"));
  EXPECT_THAT(figure, HasSubstr("M750 250L1750 750"));
  EXPECT_THAT(figure, HasSubstr(R"(width:25.00%"></div><small>2 m<)"));
  EXPECT_THAT(figure, Not(HasSubstr("transform")));
  scene.y_up = true;
  EXPECT_THAT(MapPicture(scene), HasSubstr("matrix(1 0 0 -1 0 1000.00)"));
  EXPECT_EQ(MapPicture({}), "");
}

TEST(MapPictureTest, AHugeNoisyMapWithACrowdStaysSmall) {
  Scene scene = WarehouseScene(2048, 2048, 20000);
  RandomStream random(1, "noise");
  for (Scene::Cell& cell : scene.cells)
    cell = random.Chance(0.4) ? Scene::Cell::kWall : Scene::Cell::kFloor;
  const std::string figure = MapPicture(scene);
  EXPECT_LT(figure.size(), 250'000);
  EXPECT_THAT(figure, HasSubstr("20000 agents. 300 agents and 40 paths are drawn."));
}

TEST(LabelLayoutTest, CrowdedLabelsOverlapNothing) {
  RandomStream random(1, "labels");
  const Rect frame = {{0, 0}, {370, 310}};
  for (int trial = 0; trial < 10; ++trial) {
    std::vector<Label> labels;
    std::vector<Rect> taken;
    for (int i = 0; i < 14; ++i) {
      const Vec2 anchor = {random.Uniform(10, 60), random.Uniform(280, 300)};
      labels.push_back({anchor, {random.Uniform(30, 120), 13.0 * random.Between(1, 3)}});
      taken.push_back({anchor, anchor});
    }
    for (const std::optional<Rect>& box : PlaceLabels(labels, taken, frame)) {
      ASSERT_TRUE(box);
      EXPECT_EQ(NearestPoint(frame, box->max), box->max);
      for (const Rect& other : taken) EXPECT_FALSE(Overlap(*box, other));
      taken.push_back(*box);
    }
  }
}

TEST(ScatterPlotTest, ZeroAndMillionsBothLieOnTheAxes) {
  const std::string svg =
      Draw(ScatterPlot{
               "x", "y", {{"exact", 0, {1, 0.0}, {1, 0.0}}, {"wild", 1, {1, 1e6}, {1, 20.0}}}})
          .Inline();
  EXPECT_THAT(svg, HasSubstr("M72.0 264.0m"));
  EXPECT_THAT(svg, HasSubstr("M400.0 20.0m"));
  for (const char* text : {">1M<", ">20<", ">exact<", ">wild<"}) EXPECT_THAT(svg, HasSubstr(text));
}

}  // namespace
}  // namespace foothold::reports
