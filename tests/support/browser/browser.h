// Headless Chromium, driven through its debugging pipe. It opens no socket, and resolves no host.
// A call that the browser refuses, or does not answer, throws and so fails the test.
#ifndef FOOTHOLD_TESTS_SUPPORT_BROWSER_BROWSER_H_
#define FOOTHOLD_TESTS_SUPPORT_BROWSER_BROWSER_H_

#include <gtest/gtest.h>
#include <sys/types.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace foothold {

// $FOOTHOLD_CHROMIUM, or the first Chromium or Chrome on PATH.
std::optional<std::filesystem::path> FindChromium();

struct Screen {
  int width = 1200;
  int height = 900;
  bool dark = false;
};
inline constexpr Screen kPhone = {.width = 375, .height = 700};

// Starting one takes about a second, so let a test open all its pages in one.
class Browser {
 public:
  Browser();
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  // Returns once the page has loaded. `fragment` is empty, or begins with '#'.
  void Open(const std::filesystem::path& page, const Screen& screen = {},
            const std::string& fragment = "");

  // The value of a JavaScript expression, or of the promise that it gives.
  nlohmann::json Evaluate(const std::string& expression);

  // With the mouse: in the middle of the first element that matches, or at a point of the window.
  void Click(const std::string& selector);
  void ClickAt(double x, double y);
  // From a point of the window, by so many pixels.
  void Drag(double x, double y, double right, double down);

  // `key` is as in KeyboardEvent.key: "ArrowRight", " ", "n".
  void Press(const std::string& key);

  // Since Open: errors in the console, uncaught exceptions, breaches of the page's policy, dialogs,
  // and requests for anything but the page itself.
  std::vector<std::string> Problems();

 private:
  nlohmann::json Call(const std::string& method,
                      const nlohmann::json& parameters = nlohmann::json::object());
  void Send(const std::string& method, const nlohmann::json& parameters);
  nlohmann::json Receive();
  void Notice(const std::string& event, const nlohmann::json& details);
  void Navigate(const std::string& url);

  ScratchFolder profile_;
  pid_t process_ = 0;
  int pipe_ = -1;
  std::string unread_;
  std::string session_;
  int last_call_ = 0;
  std::vector<std::string> problems_;
};

}  // namespace foothold

#define SKIP_WITHOUT_CHROMIUM()    \
  if (!::foothold::FindChromium()) \
  GTEST_SKIP() << "Chromium is not on PATH, nor in FOOTHOLD_CHROMIUM"

#endif  // FOOTHOLD_TESTS_SUPPORT_BROWSER_BROWSER_H_
