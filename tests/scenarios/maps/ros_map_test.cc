#include "scenarios/maps/ros_map.h"

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <png.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "scenarios/loading/check_file.h"
#include "scenarios/maps/image.h"
#include "tests/scenarios/helpers.h"
#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace std::string_literals;

constexpr std::string_view kYaml =
    "image: a b.img\nresolution: 0.05\norigin: [-1, 2.5, 0.0]\nnegate: 0\n"
    "occupied_thresh: 0.65\nfree_thresh: 0.196\n";
constexpr std::string_view kPlain = "P2 3 2 255  254 0 205  255 255 100";

using Edits = std::initializer_list<std::pair<std::string_view, std::string_view>>;

Result<RosMap> Read(std::string_view image, Edits edits = {}) {
  const ScratchFolder folder;
  folder.Write("a b.img", image);
  return ReadRosMap(folder.Write("map.yaml", absl::StrReplaceAll(kYaml, edits)));
}

// Two rows.
template <typename Sample>
std::string Png(uint32_t format, const std::vector<Sample>& samples,
                const std::vector<uint8_t>& palette = {}) {
  const auto pixels = static_cast<uint32_t>(samples.size() / PNG_IMAGE_PIXEL_CHANNELS(format));
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = pixels / 2,
                  .height = 2,
                  .format = format,
                  .colormap_entries = static_cast<uint32_t>(palette.size())};
  std::string bytes(4096, '\0');
  png_alloc_size_t size = bytes.size();
  EXPECT_TRUE(
      png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, palette.data()));
  return bytes.substr(0, size);
}

TEST(RosMap, PutsTheImagesBottomRowFirst) {
  const GridMap grid = Read(kPlain)->grid;
  EXPECT_THAT(Picture(grid), ElementsAre("..#", ".##"));
  EXPECT_EQ(grid.cell_size, 0.05);
  EXPECT_EQ(grid.origin, (Vec2{-1, 2.5}));
}

TEST(RosMap, FollowsItsThresholdsAndNegate) {
  EXPECT_THAT(Picture(Read(kPlain, {{"0.196", "0.25"}})->grid), ElementsAre("..#", ".#."));
  for (const char* negate : {"negate: 1", "Negate:\tTrue", "negate:\u00A01.0"}) {
    EXPECT_THAT(Picture(Read(kPlain, {{"negate: 0", negate}})->grid), ElementsAre("###", "#.#"));
  }
}

TEST(RosMap, TurnsOccupancyIntoCost) {
  // Occupancies of 0.1 to 0.7, between thresholds of 0.2 and 0.6.
  const Result<RosMap> scale =
      Read("P2 6 1 10  9 8 7 6 4 3", {{"0.196", "0.2"}, {"0.65", "0.6\nmode: Scale"}});
  EXPECT_THAT(scale->grid.cells, ElementsAre(1, 1, 100.0 / 75, 2, 0, 0));
  const Result<RosMap> raw =
      Read("P2 5 1 255  0 50 99 100 255", {{"negate: 0", "negate: 1\nmode: raw"}});
  EXPECT_THAT(raw->grid.cells, ElementsAre(1, 2, 100, 0, 0));
}

TEST(RosMap, ReadsOnePictureFromEveryEncoding) {
  const std::string pixels = "\xfe\x00\xcd\xff\xff\x64"s;
  const std::vector<uint8_t> grey(pixels.begin(), pixels.end());
  for (const std::string& image : {
           "P5\n# made by hand\n3 2\n255\n" + pixels,
           "P5\r\n3 2\r\n255\r\n" + pixels,
           "P5 3 2 255 " + pixels + "\n",
           "P5 3 2 255\n" + pixels + "P5 1 1 255\nx",
           "P5 3 2 65535\n\xfe\x00\x00\x00\xcd\x00\xff\xff\xff\xff\x64\x00"s,
           "\uFEFFP2\r\n3 # wide\r\n2\r\n1\r\n1 0 0\r\n1 1.0 0\r\n"s,
           Png(PNG_FORMAT_GRAY, grey),
           Png<uint8_t>(PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP, {1, 0, 2, 1, 1, 0},
                        {0, 255, 205}),
           Png<uint16_t>(PNG_FORMAT_LINEAR_Y, {65000, 0, 205 * 257, 65535, 65535, 25000}),
           Png<uint8_t>(PNG_FORMAT_GA, {254, 255, 255, 0, 255, 254, 255, 255, 255, 255, 0, 255}),
           Png<uint8_t>(PNG_FORMAT_RGB, {255, 255, 200, 255, 0, 0, 205, 205, 205,  //
                                         200, 255, 255, 255, 255, 255, 0, 255, 255}),
       }) {
    EXPECT_THAT(Picture(Read(image)->grid), ElementsAre("..#", ".##")) << image;
  }
}

TEST(RosMap, ReadsTheCornerCasesAsNav2Does) {
  const auto check = [](const std::string& name) {
    return *CheckFile("tests/scenarios/maps/ros/" + name + ".yaml");
  };
  EXPECT_THAT(check("pink").summary, HasSubstr("2 x 1 cells of 0.5 m, 0 of them floor"));
  for (const char* name : {"bmp", "raw_alpha", "trail", "yaw", "yellow", "zero"})
    EXPECT_THAT(check(name).summary, HasSubstr("2 x 1 cells of 0.5 m, 2 of them floor")) << name;
  EXPECT_THAT(check("yaw").warnings.at(0).message, HasSubstr("yaw of 0.0001 is ignored"));
  EXPECT_THAT(check("yaw").canonical, HasSubstr("origin: [0, 0, 0.0001]"));
  // An occupancy of 51 / 255 is just 0.2.
  EXPECT_THAT(Picture(Read("P2 2 1 255  204 203", {{"0.196", "0.2"}})->grid), ElementsAre(".#"));
}

// GraphicsMagick wrote these files, and gave these greys for their colours.
TEST(BmpImage, ReadsWhatAnotherProgramWrote) {
  const auto read = [](const std::string& name) {
    return *ReadImage("fuzz/corpus/bmp/" + name + ".bmp");
  };
  for (const char* name : {"rgb24", "pal4", "core4", "alpha"})
    EXPECT_THAT(read(name).pixels, ElementsAre(255, 255, 255, 0, 180, 0, 225, 255, 149, 255))
        << name;
  EXPECT_THAT(read("mono").pixels, ElementsAre(255, 255, 255, 0, 0, 0, 255, 255, 0, 255));
  const Image alpha = read("alpha");
  for (size_t i = 0; i < alpha.pixels.size(); ++i) EXPECT_EQ(alpha.IsTransparent(i), i == 6) << i;
  const Image runs = read("runs8");
  ASSERT_EQ(runs.pixels.size(), 2 * 41);
  for (int column = 0; column < 41; ++column) {
    EXPECT_EQ(runs.pixels[column], 6 * column);
    EXPECT_EQ(runs.pixels[41 + column], column < 30 ? 254 : 0);
  }
}

// With a header of 40 bytes. `table` is the palette or the masks.
std::string Bmp(int columns, int rows, int bits, int compression, std::vector<int> table,
                const std::string& pixels) {
  const int entries = static_cast<int>(table.size());
  table.insert(table.begin(), {0, 0, 54 + 4 * entries, 40, columns, rows, bits << 16 | 1,
                               compression, 0, 0, 0, bits <= 8 ? entries : 0, 0});
  std::string bytes = "BM";
  for (const int word : table) {
    for (int byte = 0; byte < 4; ++byte) bytes += static_cast<char>(word >> 8 * byte);
  }
  return bytes + pixels;
}

TEST(BmpImage, ReadsRunsMasksAndRowsFromTheTop) {
  // A run of three, a skip up one row, and three pixels as they are.
  const std::string runs = "\x03\x12\x00\x02\x00\x01\x00\x03\x21\x20\x00\x01"s;
  EXPECT_THAT(DecodeBmp(Bmp(6, 2, 4, 2, {0, 0x0A0A0A, 0x141414}, runs), "")->pixels,
              ElementsAre(0, 0, 0, 20, 10, 20, 10, 20, 10, 0, 0, 0));
  // Green above red, in 5, 6 and 5 bits.
  EXPECT_THAT(
      DecodeBmp(Bmp(1, -2, 16, 3, {0xF800, 0x07E0, 0x1F}, "\xE0\x07..\x00\xF8.."s), "")->pixels,
      ElementsAre(149, 76));
}

TEST(BmpImage, RefusesWhatIsBrokenOrCutAnywhere) {
  EXPECT_THAT(Fault(Read(Bmp(1, 1, 8, 0, {0}, "\x01..."))), HasSubstr("not in the palette"));
  EXPECT_THAT(Fault(Read(Bmp(1, 1, 24, 4, {}, "...."))), HasSubstr("compression 4 is not"));
  EXPECT_THAT(Fault(Read(Bmp(9000, 1, 24, 0, {}, ""))), HasSubstr("[limit.exceeded]"));
  for (const std::string name : {"alpha", "core4", "runs8"}) {
    const std::string whole = Contents("fuzz/corpus/bmp/" + name + ".bmp");
    // The last bytes are padding, or mark the end.
    for (size_t size = 0; size + 2 < whole.size(); ++size)
      EXPECT_THAT(Fault(DecodeBmp(whole.substr(0, size), name)), HasSubstr("cut short")) << size;
  }
}

TEST(RosMap, KeepsBinaryPixelsThatLookLikeBlanks) {
  const Edits raw = {{"negate: 0", "negate: 0\nmode: raw"}};
  EXPECT_THAT(Read("P5 2 1 255\n\n\x32", raw)->grid.cells, ElementsAre(100.0 / 90, 2));
  EXPECT_THAT(Read("P5 2 1 255 \n\x32", raw)->grid.cells, ElementsAre(100.0 / 90, 2));
}

TEST(RosMap, RefusesBrokenImages) {
  EXPECT_THAT(Fault(Read("P5 3 2 255\nabcde")), HasSubstr("fewer pixels than the 3 x 2"));
  EXPECT_THAT(Fault(Read("P5 1 1 15\na")), HasSubstr("above its maximum of 15"));
  EXPECT_THAT(Fault(Read("P2 1 2 15\n3\n16")), HasSubstr("img:3: a pixel must be"));
  EXPECT_THAT(Fault(Read("P5 9000 9000 255\n")), HasSubstr("[limit.exceeded]"));
  EXPECT_THAT(Fault(Read("GIF89a")), HasSubstr("is not a PGM"));
  const std::string wide = Png(PNG_FORMAT_GRAY, std::vector<uint8_t>(size_t{2} * 8193));
  EXPECT_THAT(Fault(Read(wide)), HasSubstr("a size of 8193 x 2 exceeds"));
  const std::string png = Png<uint8_t>(PNG_FORMAT_GRAY, {0, 0});
  EXPECT_THAT(Fault(Read(png.substr(0, png.size() - 20))), HasSubstr("damaged PNG image"));
}

TEST(RosMap, RefusesBrokenMetadata) {
  const auto fault = [](std::string_view from, std::string_view to) {
    return Fault(Read(kPlain, {{from, to}}));
  };
  EXPECT_THAT(fault(", 0.0]", "]"), HasSubstr("must be [x, y, yaw]"));
  EXPECT_THAT(fault("0.05", "0,05"), HasSubstr("map.yaml:2: resolution: must be a number"));
  EXPECT_THAT(fault("0.05", "nan"), HasSubstr("resolution: must be a number"));
  EXPECT_THAT(fault("resolution", "resoluton"), HasSubstr("did you mean 'resolution'?"));
  EXPECT_THAT(fault("negate: 0\n", ""), HasSubstr("the key 'negate' is missing"));
  EXPECT_THAT(fault("negate: 0", "negate: 0\nnegate: 1"), HasSubstr("is given twice"));
  EXPECT_THAT(fault("negate: 0", "negate: 0\nmode: trinery"), HasSubstr("did you mean 'trinary'?"));
  EXPECT_THAT(fault("negate: 0", "negate: 0\nmdoe: scale"), HasSubstr("did you mean 'mode'?"));
  EXPECT_THAT(fault("0.196", "0.7"), HasSubstr("must not be above occupied_thresh"));
  EXPECT_THAT(fault("a b.img", "b.img"), HasSubstr("[file.missing]"));
  EXPECT_THAT(fault("0.0]", "0.0"), HasSubstr("not valid YAML"));
  EXPECT_THAT(fault("[", std::string(100'000, '[')), HasSubstr("levels of nesting"));
}

TEST(RosMap, ReadsThePublicMaps) {
  SKIP_WITHOUT_PUBLIC_MAPS();
  const GridMap sandbox = ReadRosMap(PublicMaps() / "ros/tb3_sandbox.yaml")->grid;
  EXPECT_EQ(sandbox.origin, (Vec2{-10, -10}));
  EXPECT_NEAR(static_cast<double>(std::ranges::count(sandbox.cells, 1.0)) / (384 * 384), 0.055,
              0.005);

  const GridMap speed = ReadRosMap(PublicMaps() / "ros/depot_speed.yaml")->grid;
  EXPECT_EQ(speed.columns, 604);
  EXPECT_THAT(std::set(speed.cells.begin(), speed.cells.end()),
              testing::IsSupersetOf({1.0, 100.0 / 75, 2.0}));
}

}  // namespace
}  // namespace foothold::scenarios
