#include "tests/support/browser/browser.h"

#include <gmock/gmock.h>

namespace foothold {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The tests of the pages mean something only if this notices what is wrong with one.
TEST(Browser, ActsOnAPageAndNoticesEachKindOfProblem) {
  SKIP_WITHOUT_CHROMIUM();
  const ScratchFolder folder;
  Browser browser;
  browser.Open(folder.Write("a #1.html", R"(<body onkeydown="document.title += event.key">
      <button style="margin-top: 2000px" onclick="document.title += 'clicked '">Go</button>)"),
               {.width = 400, .dark = true}, "#7");
  browser.Click("button");
  browser.Press("ArrowRight");
  EXPECT_EQ(browser.Evaluate("[document.title, innerWidth, location.hash,"
                             " matchMedia('(prefers-color-scheme: dark)').matches]"),
            nlohmann::json({"clickedArrowRight", 400, "#7", true}));
  EXPECT_THAT(browser.Problems(), IsEmpty());

  browser.Open(folder.Write("bad.html", R"(<img src="absent.png">
      <script>alert('hello'); console.error('oops'); undeclared()</script>)"));
  for (const char* word : {"absent.png", "hello", "oops", "undeclared"})
    EXPECT_THAT(browser.Problems(), Contains(HasSubstr(word)));
}

}  // namespace
}  // namespace foothold
