#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "reports/figures/axis.h"
#include "reports/figures/plots.h"
#include "reports/format/metric_display.h"
#include "reports/format/text.h"
#include "reports/study/report.h"

namespace foothold::reports {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> TickTexts(const Axis& axis, double gap) {
  std::vector<std::string> texts;
  for (const Axis::Tick& tick : axis.Ticks(gap)) texts.push_back(tick.text);
  return texts;
}

const Table kAwkwardTable = {
    "50% & more\n",
    {{"a|b"}, {"mean", Align::kRight}},
    {{{{"\\input{x}_$#^~"}, {"-1.5", "[-2, -1]"}}}, {{{"[<b>]*"}, {"3"}}}}};

TEST(TableTest, LatexEscapesEverySpecialCharacter) {
  EXPECT_EQ(TableLatex(kAwkwardTable), R"(% 50\% \& more\textbackslash{}n
\begingroup\footnotesize\setlength{\tabcolsep}{3pt}
\noindent\begin{tabular}{@{}lr@{}}
\toprule
a\textbar{}b & mean \\
\midrule
\textbackslash{}input\{x\}\_\$\#\textasciicircum{}\textasciitilde{} & $-$1.5 \\
 & {\scriptsize {[}$-$2, $-$1{]}} \\
{[}\textless{}b\textgreater{}{]}{*} & 3 \\
\bottomrule
\end{tabular}\par
\endgroup
)");
}

TEST(TableTest, MarkdownEscapesEverySpecialCharacter) {
  EXPECT_EQ(TableMarkdown(kAwkwardTable), R"(| a\|b | mean |
| :-- | --: |
| \\input{x}\_\$\#^\~ | -1.5 \[-2, -1\] |
| \[\<b\>\]\* | 3 |

Table: 50% \& more\\n
)");
}

TEST(AttachmentsTest, AUsersNameLeavesOnlyLettersAndDigits) {
  EXPECT_EQ(NumberedName(1, "Change rate"), "2_change_rate");
  EXPECT_EQ(NumberedName(0, "../\xff"), "1");
}

TEST(AxisTest, TicksAreRoundAndDistinct) {
  EXPECT_THAT(TickTexts(Axis({{-0.13, 0.31}}, 0, 100), 20),
              ElementsAre("-0.1", "0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(TickTexts(Axis({{50100, 50400}}, 0, 100), 30),
              ElementsAre("50.1k", "50.2k", "50.3k", "50.4k"));
  EXPECT_THAT(TickTexts(Axis({{0.99, 1}}, 0, 100, true), 45), ElementsAre("99%", "99.5%", "100%"));
  EXPECT_THAT(TickTexts(Axis({{0, 0}}, 0, 100), 60), ElementsAre("0", "1"));
}

TEST(AxisTest, TurnsLogarithmicOnlyWhereASizeWouldVanish) {
  EXPECT_EQ(Axis({{0, 1000}, {100}}, 0, 100).At(100), 10);
  const Axis axis({{-1000, 1000}, {3}}, 0, 100);
  EXPECT_EQ(axis.At(0), 50);
  EXPECT_NEAR(axis.At(-3), 40, 0.1);
  EXPECT_EQ(axis.Title("work"), "work (log scale)");
}

TEST(FigureTest, TenStylesHaveTenShapes) {
  std::set<std::string> shapes;
  for (size_t style = 0; style < 10; ++style) shapes.insert(SvgMarker(style, {}, true));
  EXPECT_EQ(shapes.size(), 10);
}

TEST(FigureTest, ALineBreaksAtAGapAndDoublingLevelsAreEvenlySpaced) {
  const std::string svg = Draw(LinePlot{.labels = {"1", "2", "4", "8"},
                                        .positions = {1, 2, 4, 8},
                                        .series = {{"a", 0, {{1, 0.0}, {1, 5.0}, {}, {1, 10.0}}}}})
                              .Inline();
  EXPECT_THAT(svg, HasSubstr(R"(d="M104.5 216.0L193.5 115.0M371.5 14.0")"));
  EXPECT_THAT(svg, HasSubstr("(log scale)"));
}

TEST(FigureTest, LongTextBreaksAtASeparatorAndLosesNothing) {
  const TextMeasure characters = [](std::string_view text) {
    return static_cast<double>(DisplayWidth(text));
  };
  EXPECT_THAT(BreakLines("periodic:response=REPLAN", 16, characters),
              ElementsAre("periodic:", "response=REPLAN"));
  EXPECT_THAT(BreakLines("time to arrive", 7, characters), ElementsAre("time to", "arrive"));
  EXPECT_THAT(BreakLines("ééééé", 2, characters), ElementsAre("éé", "éé", "é"));
}

TEST(MetricDisplayTest, TimesAreInSecondsIfTheTickRateIsKnown) {
  EXPECT_EQ(MetricDisplay("mean_ticks_to_arrive", 30).Title(), "time to arrive (s)");
  EXPECT_EQ(MetricDisplay("mean_ticks_to_arrive", 30).MeanText(45), "1.5");
  EXPECT_EQ(MetricDisplay("mean_delay_ticks").TitleWithMode(), "delay (ticks, shadow)");
  EXPECT_EQ(MetricDisplay("work").MeanText(2500), "2.5");
}

TEST(FigureTest, OnlyAClearDifferenceIsFilled) {
  ForestPlot plot{.rows = {{"a", 0, {10, 2.0, Interval{-1, 5}}}}};
  EXPECT_THAT(Draw(plot).Inline(), HasSubstr("hollow"));
  plot.rows[0].clear = true;
  EXPECT_THAT(Draw(plot).Inline(), testing::Not(HasSubstr("hollow")));
}

}  // namespace
}  // namespace foothold::reports
