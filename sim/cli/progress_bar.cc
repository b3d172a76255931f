#include "sim/cli/progress_bar.h"

#include <format>
#include <string>

namespace foothold::sim {
namespace {

constexpr int64_t kWidth = 30;
constexpr std::chrono::milliseconds kBetweenDraws(100);
constexpr std::string_view kWipeLine = "\r\x1b[K";

}  // namespace

ProgressBar::~ProgressBar() {
  if (drawn_ != began_) console_.err << kWipeLine << std::flush;
}

Progress ProgressBar::listener() {
  if (!console_.shows_progress) return {};
  return [this](int64_t done, int64_t total) { Draw(done, total); };
}

void ProgressBar::Draw(int64_t done, int64_t total) {
  const Clock::time_point now = Clock::now();
  if (done == 0 || now - drawn_ < kBetweenDraws) return;
  drawn_ = now;
  const std::chrono::duration<double> spent = now - began_;
  console_.err << std::format("{}[{:<{}}] {}/{} {}, {:.0f} s left", kWipeLine,
                              std::string(kWidth * done / total, '#'), kWidth, done, total, unit_,
                              (spent * (total - done) / done).count())
               << std::flush;
}

}  // namespace foothold::sim
