#include "reports/player/tracks.h"

#include <absl/strings/escaping.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "foothold/core/check.h"

namespace foothold::reports {
namespace {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

size_t LeadingDigits(std::string_view text) {
  return std::ranges::find_if_not(text, IsDigit) - text.begin();
}

// Leaves in the pattern any digits that would not print as they were: "007".
void SplitLine(std::string_view line, std::string& pattern, std::vector<int64_t>& numbers) {
  constexpr size_t kMostDigits = 12;
  while (!line.empty()) {
    const size_t words = std::ranges::find_if(line, IsDigit) - line.begin();
    pattern += line.substr(0, words);
    line.remove_prefix(words);
    size_t length = LeadingDigits(line);
    if (length == 0 || length > kMostDigits || (length > 1 && line[0] == '0')) {
      pattern += line.substr(0, length);
    } else {
      const bool has_decimals =
          line.substr(length).starts_with('.') && LeadingDigits(line.substr(length + 1)) == 2;
      if (has_decimals) length += 3;
      pattern += has_decimals ? '\2' : '\1';
      int64_t& number = numbers.emplace_back();
      for (const char c : line.substr(0, length)) {
        if (c != '.') number = number * 10 + (c - '0');
      }
    }
    line.remove_prefix(length);
  }
}

}  // namespace

std::string VarintWriter::Packed() const {
  uLongf size = compressBound(bytes_.size());
  std::string deflated(size, '\0');
  FOOTHOLD_CHECK(compress(reinterpret_cast<Bytef*>(deflated.data()), &size,
                          reinterpret_cast<const Bytef*>(bytes_.data()), bytes_.size()) == Z_OK,
                 "there is room to deflate a page");
  deflated.resize(size);
  return absl::Base64Escape(deflated);
}

void AgentTrack::Add(AgentFrame frame) {
  stream_.Number(frame.marks);
  const std::array body = {frame.position.x, frame.position.y, frame.position.z, frame.radius};
  for (size_t i = 0; i < body.size(); ++i) stream_.Change(std::llround(body[i] * 100), body_[i]);
  stream_.Number(frame.hazard ? 1 : 0);
  if (frame.hazard) AddPlace(*frame.hazard);
  AddPath(frame.ahead);
  AddRegion(frame.region);
  last_ = std::move(frame);
}

void AgentTrack::AddPlace(const Vec3& place) {
  stream_.Hundredths(place.x).Hundredths(place.y).Hundredths(place.z);
}

// A negative number of stops passed is the length of a new path.
void AgentTrack::AddPath(const std::vector<AgentFrame::Stop>& ahead) {
  const int64_t passed = std::ssize(last_.ahead) - std::ssize(ahead);
  if (passed >= 0 && std::equal(ahead.begin(), ahead.end(), last_.ahead.begin() + passed)) {
    stream_.Number(passed);
    return;
  }
  stream_.Number(-std::ssize(ahead));
  for (const AgentFrame::Stop& stop : ahead) {
    AddPlace(stop.place);
    stream_.Number(stop.walked_to ? 1 : 0);
  }
}

void AgentTrack::AddRegion(std::vector<AgentFrame::Area>& region) {
  if (!std::ranges::is_sorted(region)) std::ranges::sort(region);
  region.erase(std::unique(region.begin(), region.end()), region.end());
  std::vector<AgentFrame::Area> toggled;
  std::ranges::set_symmetric_difference(last_.region, region, std::back_inserter(toggled));
  stream_.Number(std::ssize(toggled));
  for (const AgentFrame::Area& area : toggled) {
    for (size_t i = 0; i < area.size(); ++i) stream_.Change(area[i], area_[i]);
  }
}

int64_t Patterns::IndexOf(const std::string& pattern) {
  const auto [place, added] = indices_.try_emplace(pattern, std::ssize(indices_));
  if (added) stream_.Bytes(pattern);
  return place->second;
}

void TextTrack::Add(std::string_view text, Patterns& patterns) {
  stream_.Number(std::ranges::count(text, '\n'));
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    AddLine(text.substr(0, end), patterns);
    text.remove_prefix(end + 1);
  }
}

void TextTrack::AddLine(std::string_view line, Patterns& patterns) {
  pattern_.clear();
  numbers_.clear();
  SplitLine(line, pattern_, numbers_);
  const int64_t index = patterns.IndexOf(pattern_);
  std::vector<int64_t>& last = last_numbers_[index];
  last.resize(numbers_.size());
  stream_.Number(index);
  for (size_t i = 0; i < numbers_.size(); ++i) stream_.Change(numbers_[i], last[i]);
}

}  // namespace foothold::reports
