#include "tests/support/browser/browser.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <csignal>
#include <cstdlib>
#include <format>
#include <sstream>
#include <stdexcept>

namespace foothold {
namespace {

using nlohmann::json;

constexpr int kPatienceMs = 180'000;  // Only a hung browser takes this long.

std::string FileUrl(const std::filesystem::path& file) {
  std::string url = "file://";
  for (const unsigned char c : std::filesystem::absolute(file).string()) {
    const bool plain = std::isalnum(c) != 0 || c == '/' || c == '.';
    url += plain ? std::string(1, static_cast<char>(c)) : std::format("%{:02X}", c);
  }
  return url;
}

// Chromium reads commands from descriptor 3, and answers on 4.
pid_t StartChromium(const std::filesystem::path& profile, int pipe) {
  std::vector<std::string> words = {FindChromium().value_or("chromium"),
                                    "--headless",
                                    "--remote-debugging-pipe",
                                    "--user-data-dir=" + profile.string(),
                                    "--disable-gpu",
                                    "--disable-quic",
                                    "--disable-sync",
                                    "--disable-background-networking",
                                    "--disable-component-update",
                                    "--no-first-run",
                                    "--no-proxy-server",
                                    "--host-resolver-rules=MAP * ~NOTFOUND",
                                    "about:blank"};
  if (geteuid() == 0) words.emplace_back("--no-sandbox");  // As root, it starts in no other way.
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int number : {3, 4}) posix_spawn_file_actions_adddup2(&actions, pipe, number);
  for (const int number : {1, 2})
    posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int problem =
      posix_spawn(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0) throw std::runtime_error("could not start " + words[0]);
  return process;
}

}  // namespace

std::optional<std::filesystem::path> FindChromium() {
  if (const char* chosen = std::getenv("FOOTHOLD_CHROMIUM")) return chosen;
  const char* path = std::getenv("PATH");
  for (const char* name :
       {"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"}) {
    std::istringstream folders(path == nullptr ? "" : path);
    for (std::string folder; std::getline(folders, folder, ':');) {
      std::filesystem::path program = std::filesystem::path(folder) / name;
      if (access(program.c_str(), X_OK) == 0) return program;
    }
  }
  return std::nullopt;
}

Browser::Browser() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::runtime_error("could not make a pipe");
  pipe_ = ends[0];
  // Above 4, since a descriptor that is copied onto itself may still be closed by exec.
  const int far_end = fcntl(ends[1], F_DUPFD_CLOEXEC, 5);
  close(ends[1]);
  process_ = StartChromium(profile_.path(), far_end);
  close(far_end);

  const json tab = Call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
  session_ = Call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}}).at("sessionId");
  for (const char* domain : {"Page", "Runtime", "Log", "Network"})
    Call(std::string(domain) + ".enable");
  Call("Page.bringToFront");
}

Browser::~Browser() {
  close(pipe_);
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Browser::Open(const std::filesystem::path& page, const Screen& screen,
                   const std::string& fragment) {
  Call("Emulation.setDeviceMetricsOverride", {{"width", screen.width},
                                              {"height", screen.height},
                                              {"deviceScaleFactor", 1},
                                              {"mobile", false}});
  const json scheme = {{"name", "prefers-color-scheme"}, {"value", screen.dark ? "dark" : "light"}};
  Call("Emulation.setEmulatedMedia", {{"features", json::array({scheme})}});
  Navigate("about:blank");  // A new fragment alone would load nothing.
  problems_.clear();
  Navigate(FileUrl(page) + fragment);
}

json Browser::Evaluate(const std::string& expression) {
  const json answer =
      Call("Runtime.evaluate",
           {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  if (answer.contains("exceptionDetails"))
    throw std::runtime_error(expression + " threw " + answer.at("result").dump());
  return answer.at("result").value("value", json());
}

void Browser::Click(const std::string& selector) {
  const json middle = Evaluate("{ const element = document.querySelector(" + json(selector).dump() +
                               R"(); element.scrollIntoView({block: 'center', behavior: 'instant'});
                               const box = element.getBoundingClientRect();
                               [box.x + box.width / 2, box.y + box.height / 2] })");
  ClickAt(middle.at(0), middle.at(1));
}

void Browser::ClickAt(double x, double y) {
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    Call("Input.dispatchMouseEvent",
         {{"type", type}, {"x", x}, {"y", y}, {"button", "left"}, {"clickCount", 1}});
  }
}

void Browser::Drag(double x, double y, double right, double down) {
  for (const auto& [type, share] :
       {std::pair{"mousePressed", 0}, {"mouseMoved", 1}, {"mouseReleased", 1}}) {
    Call("Input.dispatchMouseEvent", {{"type", type},
                                      {"x", x + right * share},
                                      {"y", y + down * share},
                                      {"button", "left"},
                                      {"clickCount", 1}});
  }
}

void Browser::Press(const std::string& key) {
  Call("Input.dispatchKeyEvent",
       {{"type", "keyDown"}, {"key", key}, {"text", key.size() == 1 ? key : ""}});
  Call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}});
}

std::vector<std::string> Browser::Problems() {
  Evaluate("new Promise(done => setTimeout(done))");  // Lets the last events arrive.
  return problems_;
}

void Browser::Navigate(const std::string& url) {
  const json answer = Call("Page.navigate", {{"url", url}});
  if (answer.contains("errorText")) throw std::runtime_error(url + ": " + answer.dump());
  Evaluate(R"(new Promise(done =>
      document.readyState == 'complete' ? done() : addEventListener('load', () => setTimeout(done))))");
}

json Browser::Call(const std::string& method, const json& parameters) {
  Send(method, parameters);
  for (const int call = last_call_;;) {
    const json message = Receive();
    if (message.contains("method")) Notice(message.at("method"), message.at("params"));
    if (message.value("id", 0) != call) continue;
    if (message.contains("error")) throw std::runtime_error(method + ": " + message.dump());
    return message.at("result");
  }
}

void Browser::Send(const std::string& method, const json& parameters) {
  json message = {{"id", ++last_call_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) message["sessionId"] = session_;
  const std::string text = message.dump() + '\0';
  if (send(pipe_, text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text))
    throw std::runtime_error("Chromium has gone");
}

json Browser::Receive() {
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 65536> buffer{};
    pollfd waiting = {.fd = pipe_, .events = POLLIN};
    const ssize_t size =
        poll(&waiting, 1, kPatienceMs) == 1 ? read(pipe_, buffer.data(), buffer.size()) : 0;
    if (size <= 0) throw std::runtime_error("Chromium does not answer");
    unread_.append(buffer.data(), size);
  }
  const size_t end = unread_.find('\0');
  json message = json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

void Browser::Notice(const std::string& event, const json& details) {
  bool wrong = event == "Runtime.exceptionThrown" || event == "Page.javascriptDialogOpening";
  if (event == "Runtime.consoleAPICalled") wrong = details.at("type") == "error";
  if (event == "Log.entryAdded") wrong = details.at("entry").at("level") == "error";
  if (event == "Network.requestWillBeSent") {
    const std::string url = details.at("request").at("url");
    const bool is_the_page = details.value("type", "") == "Document" && url.starts_with("file:");
    wrong = !is_the_page && !url.starts_with("data:");
  }
  if (wrong) problems_.push_back(event + ": " + details.dump());
  if (event == "Page.javascriptDialogOpening")
    Send("Page.handleJavaScriptDialog", {{"accept", false}});
}

}  // namespace foothold
