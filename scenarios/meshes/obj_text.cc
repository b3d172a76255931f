#include "scenarios/meshes/obj_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "scenarios/loading/text/words.h"
#include "scenarios/meshes/assimp_import.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

class ObjChecker {
 public:
  explicit ObjChecker(const std::string& file_name) : file_name_(file_name) {}

  Result<PlainObj> Read(std::string_view text) {
    std::string statement;
    for (std::string_view line : absl::StrSplit(text, '\n')) {
      ++line_;
      cut_short_ = line.data() + line.size() == text.data() + text.size();
      line = absl::StripTrailingAsciiWhitespace(line.substr(0, line.find('#')));
      statement += line;
      if (line.ends_with('\\')) {
        statement.back() = ' ';
        continue;
      }
      FOOTHOLD_RETURN_IF_ERROR(ReadStatement(statement));
      statement.clear();
    }
    if (faces_.empty()) return InvalidMesh(file_name_, "has no faces");
    if (highest_index_ > std::ssize(vertices_)) {
      line_ = line_of_highest_;
      return Fail(std::format("a face names vertex {}, but the file has {}", highest_index_,
                              Counted(std::ssize(vertices_), "vertex", "vertices")));
    }
    PlainObj obj = {.origin = {Middle(&Vec3::x), Middle(&Vec3::y), Middle(&Vec3::z)}};
    for (const Vec3& vertex : vertices_) {
      const Vec3 near = vertex - obj.origin;
      std::format_to(std::back_inserter(obj.text), "v {} {} {}\n", static_cast<float>(near.x),
                     static_cast<float>(near.y), static_cast<float>(near.z));
    }
    obj.text += faces_;
    return obj;
  }

 private:
  Error Fail(std::string cause) const {
    return InvalidMesh(std::format("{}:{}", file_name_, line_), std::move(cause));
  }

  Status ReadStatement(std::string_view statement) {
    words_.clear();
    for (const std::string_view word :
         absl::StrSplit(statement, absl::ByAnyChar(" \t"), absl::SkipEmpty()))
      words_.push_back(word);
    if (words_.empty()) return {};
    const std::span<const std::string_view> rest = std::span(words_).subspan(1);
    if (words_[0] == "v" || words_[0] == "V") return ReadVertex(rest);
    if (words_[0] == "f" || words_[0] == "F") return ReadFace(rest);
    if (words_[0] == "surf") return Fail("has a free-form surface; export it as polygons");
    // Other statements do not shape the mesh. But "v9" or "<<<<<<<" is a damaged line, which may
    // have been a vertex or a face. Some old files end in a control character.
    const auto is_of_a_word = [](char c) {
      return absl::ascii_isalpha(c) || absl::ascii_iscntrl(c) || c == '_';
    };
    if (words_[0] != "curv2" && !std::ranges::all_of(words_[0], is_of_a_word))
      return Fail(Quoted(words_[0]) + " is not a statement of an OBJ file");
    return {};
  }

  // A weight or a colour may follow the position.
  Status ReadVertex(std::span<const std::string_view> words) {
    constexpr double kFarthest = 1e12;
    if (words.size() < 3) return Fail("a vertex needs three coordinates");
    Vec3& vertex = vertices_.emplace_back();
    for (const auto& [axis, word] :
         {std::pair(&Vec3::x, words[0]), {&Vec3::y, words[1]}, {&Vec3::z, words[2]}}) {
      const std::optional<double> number = ParseNumber(word);
      if (!number || !(std::abs(*number) < kFarthest))
        return Fail("a coordinate must be a number within 1e12 of zero, not " + Quoted(word));
      vertex.*axis = *number;
    }
    return {};
  }

  Status ReadFace(std::span<const std::string_view> corners) {
    // Some exporters write a loose edge so.
    if (corners.size() == 2 && !cut_short_) return {};
    if (corners.size() < 3) return Fail("a face needs three corners");
    // Cutting a polygon into triangles takes time in proportion to the square of this.
    constexpr int64_t kMostCorners = 100'000;
    if (std::ssize(corners) > kMostCorners)
      return LimitExceeded(Fail("").where, kMostCorners, "corners of a face");
    triangles_ += static_cast<double>(corners.size() - 2);
    FOOTHOLD_RETURN_IF_ERROR(CheckTriangleLimit(file_name_, triangles_));
    faces_ += 'f';
    for (const std::string_view corner : corners) {
      int64_t index = 0;
      if (!absl::SimpleAtoi(corner.substr(0, corner.find('/')), &index) || index == 0)
        return Fail("a corner must be a vertex's number, counted from 1, not " + Quoted(corner));
      if (index < 0) index += std::ssize(vertices_) + 1;
      if (index < 1) return Fail(Quoted(corner) + " counts back past the first vertex");
      if (index > highest_index_) {
        highest_index_ = index;
        line_of_highest_ = line_;
      }
      absl::StrAppend(&faces_, " ", index);
    }
    faces_ += '\n';
    return {};
  }

  // The median, which a stray vertex does not move. It is 0 for a level that lies about the origin.
  double Middle(double Vec3::* axis) const {
    constexpr double kRoundTo = 64;
    std::vector<double> values(vertices_.size());
    std::ranges::transform(vertices_, values.begin(), axis);
    const auto median = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, median);
    return std::trunc(*median / kRoundTo) * kRoundTo;
  }

  const std::string& file_name_;
  int64_t line_ = 0;
  bool cut_short_ = false;  // The line has no end.
  std::vector<std::string_view> words_;
  std::vector<Vec3> vertices_;
  std::string faces_;
  double triangles_ = 0;
  int64_t highest_index_ = 0;
  int64_t line_of_highest_ = 0;
};

}  // namespace

Result<PlainObj> ToPlainObj(std::string_view text, const std::string& file_name) {
  return ObjChecker(file_name).Read(text);
}

}  // namespace foothold::scenarios
