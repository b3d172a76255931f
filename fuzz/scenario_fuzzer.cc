// Reads the same bytes as every kind of input. Whatever is accepted must have a canonical form that
// loads to itself, and whatever is refused must be refused with a code and a cause.
//
// In a text scenario, each line that begins "# --set " is applied as an override.
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/codec/documents.h"
#include "fuzz/accepted.h"
#include "fuzz/text_of.h"
#include "scenarios/loading/check_file.h"
#include "scenarios/loading/document/decode.h"
#include "scenarios/loading/document/override.h"
#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/stages.h"
#include "scenarios/maps/image.h"
#include "scenarios/maps/ros_map.h"
#include "scenarios/maps/scen_file.h"
#include "scenarios/scenario.h"

namespace foothold::scenarios {
namespace {

namespace fs = std::filesystem;

constexpr double kMostCellsToBuild = 1 << 14;

// The only folder that inputs may name files in.
class Sandbox {
 public:
  Sandbox() {
    std::string pattern = fs::temp_directory_path() / "foothold-fuzz-XXXXXX";
    FOOTHOLD_CHECK(mkdtemp(pattern.data()) != nullptr, "a scratch folder can be made");
    folder_ = pattern;
    Write("model.xml", "<mujoco/>");
    Write("ledge.json",
          climbing::Encode(climbing::GraphDefinition{
              "ledge",
              "wall",
              "none",
              {{.id = "first", .grip = {.normal = {0, 1, 0}, .tangent = {1, 0, 0}}}}}));
    Write("small.map", "type octile\nheight 2\nwidth 3\nmap\n.T.\n..S\n");
    Write("small.scen", "version 1\n0 small.map 3 2 0 0 2 0 4\n");
    Write("small.patch", "type patch\npatches 1\npatch 0\nheight 2\nwidth 1\nmap\n@\n@\n");
    Write("small.pgm", "P2 3 2 255 254 0 254 254 128 205");
    Write("small.yaml",
          "{image: small.pgm, resolution: 0.05, origin: [0, 0, 0], negate: 0, "
          "occupied_thresh: 0.65, free_thresh: 0.196}");
  }
  ~Sandbox() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  const fs::path& folder() const { return folder_; }

  fs::path Write(std::string_view name, std::string_view bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

 private:
  fs::path folder_;
};

std::vector<std::string> OverridesIn(std::string_view text) {
  std::vector<std::string> overrides;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    if (absl::ConsumePrefix(&line, "# --set ")) overrides.emplace_back(line);
  }
  return overrides;
}

// Decodes without opening anything, to see whether loading would stay inside the sandbox.
bool IsSafeToLoad(std::string_view bytes, Format format,
                  const std::vector<std::string>& overrides) {
  v1::Scenario spec;
  Places places;
  const Document document{spec, places};
  if (!Accepted(Decode(bytes, format, document))) return false;

  bool safe = true;
  RenameFiles(spec, [&](const std::string& name) {
    safe =
        safe && name.find('/') == std::string::npos && name != ".." && !name.starts_with("input");
    return "";
  });
  for (const std::string& assignment : overrides) {
    if (!Accepted(ApplyOverride(assignment, document))) return false;
  }
  // Any name that is left came from an override, and is relative to the current directory.
  RenameFiles(spec, [&](const std::string& name) {
    safe = false;
    return name;
  });
  return safe;
}

void BuildIfSmall(const Scenario& scenario) {
  const v1::Grid& spec = scenario.spec.world().grid();
  const auto side = [&](double metres) { return metres / spec.cell_size() + 1; };
  const double cells = spec.has_generate()
                           ? side(spec.generate().width()) * side(spec.generate().length())
                           : 1.0 * spec.open().columns() * spec.open().rows();
  if (cells > kMostCellsToBuild) return;

  const std::optional<GridMap> grid = BuildGrid(scenario, scenario.spec.seed());
  FOOTHOLD_CHECK(grid.has_value() == scenario.spec.world().has_grid(), "a grid is built if given");
  if (!grid) return;
  FOOTHOLD_CHECK(std::ssize(grid->cells) == grid->columns * grid->rows, "a grid has all its cells");
  FOOTHOLD_CHECK(!spec.has_generate() || std::ranges::count(grid->cells, 1.0) > 0,
                 "a generated grid has a floor");
}

void FuzzScenario(std::string_view bytes, Format format, const Sandbox& sandbox) {
  const auto overrides = format == Format::kText ? OverridesIn(bytes) : std::vector<std::string>();
  if (!IsSafeToLoad(bytes, format, overrides)) return;
  const Result<Scenario> scenario =
      ParseScenario(bytes, format, "fuzz", sandbox.folder(), overrides);
  if (!Accepted(scenario)) return;

  BuildIfSmall(*scenario);
  const std::string canonical = CanonicalText(*scenario);
  const Scenario again = *ParseScenario(canonical, Format::kText, "again", sandbox.folder());
  FOOTHOLD_CHECK(CanonicalText(again) == canonical, "a scenario's canonical form is a fixed point");
}

// `read` gives the canonical form of a file.
template <typename Read>
void FuzzFile(std::string_view name, std::string_view bytes, const Sandbox& sandbox, Read read) {
  const Result<std::string> canonical = read(sandbox.Write(name, bytes));
  if (!Accepted(canonical)) return;
  FOOTHOLD_CHECK(*read(sandbox.Write(name, *canonical)) == *canonical,
                 "a file's canonical form is a fixed point");
}

Result<std::string> CanonicalFile(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const CheckedFile checked, CheckFile(file));
  return checked.canonical;
}

// These two stop short of the files that they name.
Result<std::string> CanonicalScen(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const ScenFile scen, ReadScenFile(file));
  return ScenFileText(scen);
}

Result<std::string> CanonicalRosMetadata(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const RosMetadata metadata, ReadRosMetadata(file));
  return RosMetadataText(metadata);
}

void FuzzMaps(std::string_view bytes, const Sandbox& sandbox) {
  // Writing a file is slow, so only bytes that look like a format are tried as it.
  const auto has = [&](std::string_view word) {
    return bytes.find(word) != std::string_view::npos;
  };
  if (has("type"))
    FuzzFile(has("patch") ? "input.patch" : "input.map", bytes, sandbox, CanonicalFile);
  if (has("version")) FuzzFile("input.scen", bytes, sandbox, CanonicalScen);
  if (has("image")) FuzzFile("input.yaml", bytes, sandbox, CanonicalRosMetadata);
  if (const Result<Image> image = DecodePgm(bytes, "input.pgm"); Accepted(image)) {
    FOOTHOLD_CHECK(std::ssize(image->pixels) == image->columns * image->rows,
                   "an image has all its pixels");
  }
}

}  // namespace
}  // namespace foothold::scenarios

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using foothold::scenarios::Format;
  static const foothold::scenarios::Sandbox kSandbox;
  const std::string_view bytes = foothold::TextOf(data, size);
  for (const Format format : {Format::kText, Format::kJson, Format::kBinary}) {
    FuzzScenario(bytes, format, kSandbox);
  }
  FuzzMaps(bytes, kSandbox);
  return 0;
}
