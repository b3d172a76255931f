#include "reports/figures/svg.h"

#include <algorithm>
#include <array>
#include <format>

#include "reports/format/text.h"
#include "reports/html/page.h"

namespace foothold::reports {
namespace {

constexpr std::string_view kTypeface = R"(font-family="Helvetica, Arial, sans-serif")";

// After Okabe and Ito's palette for the colour-blind. The page's style sheet has their dark twins.
constexpr auto kColours =
    std::to_array<std::string_view>({"#0072b2", "#d55e00", "#009e73", "#c0609f", "#c48800",
                                     "#3fa3dc", "#30353b", "#5e3c99", "#7c7c1c"});
constexpr auto kShapes = std::to_array<std::string_view>({
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",                           // Circle.
    "m-3.5-3.5h7v7h-7",                                            // Square.
    "m0-4.8l4.6 8.3h-9.2",                                         // Up.
    "m0-5l4.4 5l-4.4 5l-4.4-5",                                    // Diamond.
    "m0 4.8l4.6-8.3h-9.2",                                         // Down.
    "m-1.4-4.6h2.8v3.2h3.2v2.8h-3.2v3.2h-2.8v-3.2h-3.2v-2.8h3.2",  // Plus.
    "m0-2l2.3-2.3l2 2l-2.3 2.3l2.3 2.3l-2 2l-2.3-2.3l-2.3 2.3l-2-2l2.3-2.3l-2.3-2.3l2-2",  // Cross.
    "m0-5.2l1.4 3.5l3.7.2l-2.9 2.4l1 3.7l-3.2-2.1l-3.2 2.1l1-3.7l-2.9-2.4l3.7-.2",         // Star.
    "m-4.8 0l8.3 4.6v-9.2",                                                                // Left.
    "m4.8 0l-8.3 4.6v-9.2",                                                                // Right.
});
constexpr auto kDashes = std::to_array<std::string_view>({"none", "6 3", "2 2"});

// The attributes that make "currentColor" mean this ink.
std::string_view InkAttributes(Ink ink) {
  switch (ink) {
    case Ink::kStrong:
      return R"( class="strong" color="#1b1f24")";
    case Ink::kFaint:
      return R"( class="faint" color="#59626d")";
    case Ink::kGrid:
      return R"( class="grid" color="#d9dde3")";
    case Ink::kSeries:
      break;
  }
  return "";
}

}  // namespace

void Svg::AddLines(std::string_view text, double x, const Font& font) {
  const double room =
      font.anchor == Anchor::kMiddle ? 2 * std::min(x, kFigureWidth - x) : kFigureWidth - x;
  const std::vector<std::string> lines = FittedLines(text, room);
  markup += SvgLines({x, height + kLineHeight - 2}, lines, font);
  height += kLineHeight * static_cast<double>(lines.size());
}

void Svg::AddXTitle(std::string_view text) {
  AddLines(text, kFigureWidth / 2, {Anchor::kMiddle, Ink::kStrong});
  height += 6;
}

void Svg::AddYTitle(std::string_view text) {
  Svg above;
  above.AddLines(text, 2, {.ink = Ink::kStrong});
  above.height += 4;
  markup = std::format(R"svg({}<g transform="translate(0 {})">{}</g>)svg", above.markup,
                       above.height, markup);
  height += above.height;
}

std::string Svg::Inline() const {
  return std::format(
      R"(<svg class="plot" viewBox="0 0 {} {:.0f}" {} role="img" aria-label="{}">{}</svg>)",
      kFigureWidth, height, kTypeface, Escaped(title), markup);
}

std::string Svg::File() const {
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" {2}>)"
      "\n{3}\n"
      R"(<rect width="{0}" height="{1:.0f}" fill="#fff"/>)"
      "\n{4}\n</svg>\n",
      kFigureWidth, height, kTypeface, Element("title", title), markup);
}

std::string SvgLine(Vec2 from, Vec2 to, Ink ink, double width) {
  return std::format(
      R"(<path{} stroke="currentColor" stroke-width="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)",
      InkAttributes(ink), width, from.x, from.y, to.x, to.y);
}

std::string SvgText(Vec2 at, std::string_view text, const Font& font) {
  constexpr auto kAnchors = std::to_array<std::string_view>({"start", "middle", "end"});
  return std::format(
      R"(<text{} fill="currentColor" x="{:.1f}" y="{:.1f}" font-size="{}" text-anchor="{}"{}>{}</text>)",
      InkAttributes(font.ink), at.x, at.y, font.size, kAnchors[static_cast<size_t>(font.anchor)],
      font.bold ? R"( font-weight="bold")" : "", Escaped(text));
}

std::string SvgLines(Vec2 at, const std::vector<std::string>& lines, const Font& font) {
  std::string svg;
  for (const std::string& line : lines) {
    svg += SvgText(at, line, font);
    at.y += kLineHeight;
  }
  return svg;
}

double TextWidth(std::string_view text) {
  constexpr std::string_view kNarrow = " !'(),-./:;I[]fijlrt|";
  constexpr std::string_view kWide = "#%&+<=>@MWmw~";
  double width = 7.4 * static_cast<double>(DisplayWidth(text));
  for (const char c : text) {
    if (kNarrow.find(c) != std::string_view::npos) {
      width -= 3;
    } else if (kWide.find(c) != std::string_view::npos) {
      width += 4.5;
    } else if (c >= 'A' && c <= 'Z') {
      width += 1.4;
    }
  }
  return width;
}

std::string FittedText(std::string_view text, double width) {
  auto columns = static_cast<size_t>(width / TextWidth("i")) + 1;
  std::string fitted = Abridged(Printable(text), columns);
  while (TextWidth(fitted) > width && columns > 1) fitted = Abridged(fitted, --columns);
  return fitted;
}

std::vector<std::string> FittedLines(std::string_view text, double width, size_t most_lines) {
  std::vector<std::string> lines = BreakLines(text, width, TextWidth);
  if (lines.size() > most_lines) {
    lines.resize(most_lines);
    lines.back() = FittedText(lines.back() + "…", width);
  }
  return lines;
}

double WidestOf(const std::vector<std::string>& lines) {
  double width = 0;
  for (const std::string& line : lines) width = std::max(width, TextWidth(line));
  return width;
}

std::string InStyle(size_t style, std::string_view markup) {
  const size_t colour = style % kColours.size();
  return std::format(R"(<g class="s{}" color="{}">{}</g>)", colour, kColours[colour], markup);
}

std::string SvgMarker(size_t style, Vec2 at, bool filled, std::string_view tip) {
  return std::format(R"(<path {} stroke="currentColor" d="M{:.1f} {:.1f}{}z">{}</path>)",
                     filled ? R"(fill="currentColor")" : R"(class="hollow" fill="#fff")", at.x,
                     at.y, kShapes[style % kShapes.size()],
                     tip.empty() ? "" : Element("title", tip));
}

std::string SvgCurve(size_t style, std::string_view path) {
  return std::format(
      R"(<path fill="none" stroke="currentColor" stroke-width="1.5" stroke-dasharray="{}" d="{}"/>)",
      kDashes[style % kDashes.size()], path);
}

std::string InlineMarker(size_t style) {
  return R"(<svg class="marker" viewBox="-6 -6 12 12" aria-hidden="true">)" +
         InStyle(style, SvgMarker(style, {}, true)) + "</svg>";
}

}  // namespace foothold::reports
