#include "reports/html/map_picture.h"

#include <absl/strings/escaping.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <vector>

#include "foothold/core/check.h"
#include "reports/format/text.h"
#include "reports/html/page.h"

namespace foothold::reports {
namespace {

constexpr int kMostPixels = 768;     // Along the longer side.
constexpr int kLegiblePixels = 256;  // With more, a lone pixel is too small to notice.
constexpr double kViewSize = 2000;   // Units of the drawing along the longer side.
constexpr size_t kMostAgents = 300;
constexpr size_t kMostPaths = 40;  // More would hide the map.
constexpr size_t kMostPointsOnPath = 200;

// The floor is transparent, and the rest shows on both a light and a dark page. A pixel that
// stands for several cells is as grey as they are walls.
enum Shade : uint8_t { kFloor = 0, kWall = 4, kCostly, kObstacle };
constexpr auto kPalette = std::to_array<std::array<uint8_t, 4>>({{0, 0, 0, 0},
                                                                 {122, 129, 138, 64},
                                                                 {122, 129, 138, 128},
                                                                 {122, 129, 138, 192},
                                                                 {122, 129, 138, 255},
                                                                 {235, 200, 50, 110},
                                                                 {240, 100, 0, 255}});

struct Raster {
  int cells_per_pixel;
  int width;
  int height;
  std::vector<uint8_t> shades;  // Row by row, in the scene's order.

  uint8_t& At(int x, int y) { return shades[static_cast<size_t>(y) * width + x]; }
};

int DivideUp(int count, int divisor) { return (count + divisor - 1) / divisor; }

uint8_t ShadeOfBlock(const Scene& scene, int left, int top, int size) {
  int cells = 0;
  int walls = 0;
  int costly = 0;
  for (int y = top; y < std::min(top + size, scene.rows); ++y) {
    for (int x = left; x < std::min(left + size, scene.columns); ++x) {
      const Scene::Cell cell = scene.cells[static_cast<size_t>(y) * scene.columns + x];
      if (cell == Scene::Cell::kObstacle) return kObstacle;
      ++cells;
      walls += cell == Scene::Cell::kWall ? 1 : 0;
      costly += cell == Scene::Cell::kCostly ? 1 : 0;
    }
  }
  if (costly > walls) return kCostly;
  return walls == 0 ? uint8_t{kFloor} : static_cast<uint8_t>(DivideUp(kWall * walls, cells));
}

Raster Rasterise(const Scene& scene) {
  const int step = DivideUp(std::max(scene.columns, scene.rows), kMostPixels);
  Raster raster{step, DivideUp(scene.columns, step), DivideUp(scene.rows, step)};
  for (int y = 0; y < raster.height; ++y) {
    for (int x = 0; x < raster.width; ++x)
      raster.shades.push_back(ShadeOfBlock(scene, x * step, y * step, step));
  }
  return raster;
}

void EnlargeObstacles(Raster& raster) {
  Raster original = raster;
  for (int y = 0; y < raster.height; ++y) {
    for (int x = 0; x < raster.width; ++x) {
      if (original.At(x, y) != kObstacle) continue;
      for (int v = std::max(y - 1, 0); v < std::min(y + 2, raster.height); ++v) {
        for (int u = std::max(x - 1, 0); u < std::min(x + 2, raster.width); ++u)
          raster.At(u, v) = kObstacle;
      }
    }
  }
}

std::string EncodePng(const Raster& raster) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = raster.width;
  image.height = raster.height;
  image.format = PNG_FORMAT_RGBA_COLORMAP;
  image.colormap_entries = kPalette.size();
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  const int written = png_image_write_to_memory(&image, bytes.data(), &size, 0,
                                                raster.shades.data(), 0, kPalette.data());
  FOOTHOLD_CHECK(written != 0, "a picture fits the room that libpng asks for");
  bytes.resize(size);
  return bytes;
}

using Path = std::vector<Vec2>;

// Up to `most` paths, none of them empty.
std::vector<Path> EvenSample(const std::vector<Path>& paths, size_t most) {
  std::vector<Path> sample;
  const size_t count = std::min(paths.size(), most);
  for (size_t i = 0; i < count; ++i) {
    const Path& path = paths[i * paths.size() / count];
    if (!path.empty()) sample.push_back(path);
  }
  return sample;
}

std::string Agents(const Scene& scene, double units_per_cell) {
  const auto place = [&](Vec2 point) {
    const Vec2 at = (point - scene.origin) * (units_per_cell / scene.cell_size);
    return std::format("{:.0f} {:.0f}", at.x, at.y);
  };
  std::string dots;
  for (const Path& path : EvenSample(scene.paths, kMostAgents)) dots += "M" + place(path[0]) + "h0";
  std::string routes;
  for (const Path& path : EvenSample(scene.paths, kMostPaths)) {
    routes += "M" + place(path[0]);
    const size_t legs = std::min(path.size(), kMostPointsOnPath) - 1;
    for (size_t leg = 1; leg <= legs; ++leg)
      routes += "L" + place(path[leg * (path.size() - 1) / legs]);
  }
  return std::format(R"(<path class="routes" d="{}"/><path class="agents" d="{}"/>)", routes, dots);
}

std::string Drawing(const Scene& scene, const Raster& raster, bool coarse) {
  const double units_per_cell = kViewSize / std::max(scene.columns, scene.rows);
  const double units_per_pixel = units_per_cell * raster.cells_per_pixel;
  const double height = scene.rows * units_per_cell;
  return std::format(
      R"(<svg viewBox="0 0 {:.2f} {:.2f}" role="img" aria-label="The map from above"><g{}>)"
      R"(<image{} width="{:.2f}" height="{:.2f}" preserveAspectRatio="none" href="data:image/png;base64,{}"/>{}</g></svg>)",
      scene.columns * units_per_cell, height,
      scene.y_up ? std::format(R"svg( transform="matrix(1 0 0 -1 0 {:.2f})")svg", height) : "",
      coarse ? R"( class="coarse")" : "", raster.width * units_per_pixel,
      raster.height * units_per_pixel, absl::Base64Escape(EncodePng(raster)),
      Agents(scene, units_per_cell));
}

// The longest round length within a third of the map's width.
std::string ScaleBar(double map_metres) {
  double metres = 1e-6;
  for (int step = 0; step < 60; ++step) {
    const double next = metres * (step % 3 == 1 ? 2.5 : 2);  // 1, 2, 5, 10.
    if (next > map_metres / 3) break;
    metres = next;
  }
  return std::format(R"(<div class="scale" style="width:{:.2f}%"></div><small>{:g} m</small>)",
                     100 * metres / map_metres, metres);
}

std::string Key() {
  const auto swatch = [](Shade shade, const char* name) {
    const auto [red, green, blue, alpha] = kPalette[shade];
    return Enclose("span",
                   std::format(R"(<i style="background:#{:02x}{:02x}{:02x}{:02x}"></i>{})", red,
                               green, blue, alpha, name),
                   "key");
  };
  return swatch(kWall, "wall") + swatch(kCostly, "costly") + swatch(kObstacle, "obstacle") +
         Enclose("span", R"(<i class="agent"></i>agent)", "key") +
         Enclose("span", R"(<i class="route"></i>path ahead)", "key");
}

std::string Caption(const Scene& scene, bool enlarged) {
  std::string text = std::format(
      "Tick {} of the first seed's shadow run: {} × {} cells of {:g} m, {}.", scene.tick,
      scene.columns, scene.rows, scene.cell_size, Counted(scene.paths.size(), "agent"));
  if (scene.paths.size() > kMostPaths) {
    text += std::format(" {} agents and {} paths are drawn.",
                        std::min(scene.paths.size(), kMostAgents), kMostPaths);
  }
  if (enlarged) text += " Obstacles are drawn larger than they are.";
  return Enclose("figcaption", Key() + "<br>" + Escaped(text));
}

}  // namespace

std::string MapPicture(const Scene& scene) {
  if (scene.cells.empty()) return "";
  FOOTHOLD_CHECK(scene.cells.size() == static_cast<size_t>(scene.columns) * scene.rows,
                 "a scene has a cell for each column and row");
  Raster raster = Rasterise(scene);
  const bool coarse = std::max(raster.width, raster.height) <= kLegiblePixels;
  if (!coarse) EnlargeObstacles(raster);
  // A tall map is narrowed until it fits a screen.
  const double widest_rem = std::max(1.0, 36.0 * scene.columns / scene.rows);
  return std::format(
      R"(<figure class="map"><div style="max-width:{:.1f}rem">{}{}</div>{}</figure>)", widest_rem,
      Drawing(scene, raster, coarse), ScaleBar(scene.columns * scene.cell_size),
      Caption(scene, !coarse));
}

}  // namespace foothold::reports
