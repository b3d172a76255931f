#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/spelling.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/maps/ros_map.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

// In the order of RosMetadata::Mode.
const std::array<std::string, 3> kModes = {"trinary", "scale", "raw"};
const std::array<std::string, 6> kRequiredKeys = {"image",  "resolution",      "origin",
                                                  "negate", "occupied_thresh", "free_thresh"};

// When the library quotes a name, it replaces the bytes that are not UTF-8, which a file's name may
// have.
std::string NameAsScalar(const std::string& name) {
  YAML::Emitter plain;
  plain << name;
  if (plain.c_str() == name) return name;
  std::string quoted = "\"";
  for (const char byte : name) {
    const auto code = static_cast<unsigned char>(byte);
    quoted += code < ' ' || byte == '"' || byte == '\\' ? std::format("\\x{:02x}", code)
                                                        : std::string(1, byte);
  }
  return quoted + '"';
}

class MetadataReader {
 public:
  explicit MetadataReader(std::string file_name) : file_name_(std::move(file_name)) {}

  Result<RosMetadata> Read(const std::string& text) {
    FOOTHOLD_RETURN_IF_ERROR(ReadKeys(text));
    FOOTHOLD_RETURN_IF_ERROR(CheckRequiredKeys());
    FOOTHOLD_RETURN_IF_ERROR(CheckForMisspeltMode());
    RosMetadata map{.image = Word("image")};
    if (map.image.empty()) return Fail("image", "must be the name of a file");
    FOOTHOLD_ASSIGN_OR_RETURN(map.mode, Mode());
    FOOTHOLD_ASSIGN_OR_RETURN(
        map.resolution, Number("resolution", Word("resolution"), kSmallestCell, kLargestCell));
    FOOTHOLD_RETURN_IF_ERROR(ReadOrigin(map));
    FOOTHOLD_ASSIGN_OR_RETURN(map.negate, Negate());
    FOOTHOLD_ASSIGN_OR_RETURN(map.occupied_threshold,
                              Number("occupied_thresh", Word("occupied_thresh"), 0, 1));
    FOOTHOLD_ASSIGN_OR_RETURN(map.free_threshold, Number("free_thresh", Word("free_thresh"), 0, 1));
    if (map.free_threshold > map.occupied_threshold) {
      return Fail("free_thresh", "must not be above occupied_thresh");
    }
    return map;
  }

 private:
  struct Entry {
    YAML::Node value;
    int line = 0;
  };

  Error Fail(const std::string& key, std::string message) const {
    return {"map.invalid", std::format("{}:{}: {}", file_name_, entries_.at(key).line, key),
            std::move(message)};
  }

  // Empty for a list or a mapping.
  std::string Word(const std::string& key) const { return entries_.at(key).value.Scalar(); }

  Status ReadKeys(const std::string& text) {
    YAML::Node root;
    try {
      // Text pasted from a web page brings no-break spaces.
      root = YAML::Load(absl::StrReplaceAll(text, {{":\u00A0", ": "}}));
    } catch (const YAML::DeepRecursion&) {
      return LimitExceeded(file_name_, kMostNesting, "levels of nesting");
    } catch (const YAML::Exception& error) {
      return Error{"map.invalid", std::format("{}:{}", file_name_, error.mark.line + 1),
                   "not valid YAML: " + error.msg};
    }
    if (!root.IsMap()) {
      return Error{"map.invalid", file_name_,
                   "expected a ROS map's keys, such as 'image: map.pgm'"};
    }
    for (const auto& pair : root) {
      const std::string key = absl::AsciiStrToLower(pair.first.Scalar());
      if (!entries_.emplace(key, Entry{pair.second, pair.first.Mark().line + 1}).second) {
        return Fail(key, "is given twice");
      }
    }
    return {};
  }

  // Other tools add keys of their own, so an unknown key is a fault only where one is missing.
  Status CheckRequiredKeys() const {
    for (const std::string& required : kRequiredKeys) {
      if (entries_.contains(required)) continue;
      for (const auto& [key, entry] : entries_) {
        const std::string hint = DidYouMean(key, {&required, 1});
        if (!hint.empty()) return Fail(key, "unknown key" + hint);
      }
      return Error{"map.invalid", file_name_, std::format("the key '{}' is missing", required)};
    }
    return {};
  }

  // The mode is optional, so a slip in its key would change the map in silence.
  Status CheckForMisspeltMode() const {
    if (entries_.contains("mode")) return {};
    for (const auto& [key, entry] : entries_) {
      if (key != "image" && std::ranges::count(kModes, entry.value.Scalar()) > 0) {
        return Fail(key, "unknown key; did you mean 'mode'?");
      }
    }
    return {};
  }

  Result<double> Number(const std::string& key, std::string_view word, double low,
                        double high) const {
    const std::optional<double> number = ParseNumber(word);
    if (number >= low && number <= high) return *number;
    return Fail(key, std::format("must be a number from {} to {}, not {}", Decimal(low),
                                 Decimal(high), Quoted(word)));
  }

  Result<RosMetadata::Mode> Mode() const {
    if (!entries_.contains("mode")) return RosMetadata::Mode::kTrinary;
    const std::string word = Word("mode");
    const auto* mode = std::ranges::find(kModes, absl::AsciiStrToLower(word));
    if (mode != kModes.end()) return static_cast<RosMetadata::Mode>(mode - kModes.begin());
    return Fail("mode", std::format("must be trinary, scale or raw, not {}{}", Quoted(word),
                                    DidYouMean(word, kModes)));
  }

  Status ReadOrigin(RosMetadata& map) const {
    const YAML::Node& list = entries_.at("origin").value;
    if (!list.IsSequence() || list.size() != 3) return Fail("origin", "must be [x, y, yaw]");
    std::array<double, 3> pose{};
    for (size_t i = 0; i < pose.size(); ++i) {
      FOOTHOLD_ASSIGN_OR_RETURN(
          pose[i], Number("origin", list[i].Scalar(), -kFarthestCoordinate, kFarthestCoordinate));
    }
    map.origin = {pose[0], pose[1]};
    map.yaw = pose[2];
    return {};
  }

  Result<bool> Negate() const {
    const std::string word = Word("negate");
    bool negate = ParseNumber(word) == 1;
    if (negate || ParseNumber(word) == 0 || absl::SimpleAtob(word, &negate)) return negate;
    return Fail("negate", "must be 0 or 1, not " + Quoted(word));
  }

  std::string file_name_;
  std::map<std::string, Entry> entries_;
};

}  // namespace

Result<RosMetadata> ReadRosMetadata(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string text, ReadText(file));
  // The YAML parser takes hundreds of bytes for each that it reads.
  if (text.size() > 1 << 20) return LimitExceeded(file.string(), 1, "MiB in a ROS map's .yaml");
  return MetadataReader(file.string()).Read(text);
}

std::string RosMetadataText(const RosMetadata& metadata) {
  return std::format(
      "image: {}\nmode: {}\nresolution: {}\norigin: [{}, {}, {}]\nnegate: {:d}\n"
      "occupied_thresh: {}\nfree_thresh: {}\n",
      NameAsScalar(metadata.image), kModes[static_cast<size_t>(metadata.mode)],
      Decimal(metadata.resolution), Decimal(metadata.origin.x), Decimal(metadata.origin.y),
      Decimal(metadata.yaw), metadata.negate, Decimal(metadata.occupied_threshold),
      Decimal(metadata.free_threshold));
}

}  // namespace foothold::scenarios
