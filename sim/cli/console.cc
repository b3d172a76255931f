#include "sim/cli/console.h"

#include <format>
#include <string>

namespace foothold::sim {
namespace {

constexpr int64_t kWidth = 30;
constexpr std::chrono::milliseconds kBetweenDraws(100);
constexpr std::chrono::milliseconds kBetweenLines(60'000);
constexpr std::string_view kWipeLine = "\r\x1b[K";

std::string DurationInWords(double seconds) {
  if (seconds < 120) return std::format("{:.0f} s", seconds);
  return seconds < 7200 ? std::format("{:.0f} min", seconds / 60)
                        : std::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (console_.shows_progress && drawn_ != began_) console_.err << kWipeLine << std::flush;
}

Progress ProgressBar::listener() {
  return console_.shows_progress ? logging_listener() : Progress();
}

Progress ProgressBar::logging_listener() {
  return [this](int64_t done, int64_t total) { Draw(done, total); };
}

void ProgressBar::Say(std::string_view line) {
  console_.err << (console_.shows_progress ? kWipeLine : "") << line << '\n' << std::flush;
}

void ProgressBar::Draw(int64_t done, int64_t total) {
  const Clock::time_point now = Clock::now();
  if (done == 0 || now - drawn_ < (console_.shows_progress ? kBetweenDraws : kBetweenLines)) return;
  drawn_ = now;
  const std::chrono::duration<double> spent = now - began_;
  const std::string words = std::format("{}/{} {}, {} left", done, total, unit_,
                                        DurationInWords((spent * (total - done) / done).count()));
  if (!console_.shows_progress) return Say(words);
  console_.err << std::format("{}[{:<{}}] {}", kWipeLine, std::string(kWidth * done / total, '#'),
                              kWidth, words)
               << std::flush;
}

}  // namespace foothold::sim
