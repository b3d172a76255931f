// The parts of a figure. Their colours are SVG attributes chosen for white paper, which a page's
// style sheet overrides in dark mode. All text is escaped here.
#ifndef FOOTHOLD_REPORTS_FIGURES_SVG_H_
#define FOOTHOLD_REPORTS_FIGURES_SVG_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/vec.h"

namespace foothold::reports {

// About a phone's width in pixels, so that text never shrinks much. It suits a paper's column too.
inline constexpr double kFigureWidth = 420;
inline constexpr double kLineHeight = 14;

enum class Ink { kStrong, kFaint, kGrid, kSeries };
enum class Anchor { kStart, kMiddle, kEnd };

struct Font {
  Anchor anchor = Anchor::kStart;
  Ink ink = Ink::kFaint;
  double size = 12;
  bool bold = false;
};

struct Svg {
  double height = 0;
  std::string title;  // The alternative text, for screen readers.
  std::string markup;

  // These add text at the bottom of the figure, wrapped over as many lines as needed.
  void AddLines(std::string_view text, double x, const Font& font);
  void AddXTitle(std::string_view text);
  // Adds the title at the top, and moves the rest down. Unlike a rotated title, it has room to
  // wrap.
  void AddYTitle(std::string_view text);

  // For a Page.
  std::string Inline() const;
  // A file of its own, on white.
  std::string File() const;
};

std::string SvgLine(Vec2 from, Vec2 to, Ink ink, double width = 1);
// `at` is on the baseline.
std::string SvgText(Vec2 at, std::string_view text, const Font& font = {});
// `at` is on the first line's baseline.
std::string SvgLines(Vec2 at, const std::vector<std::string>& lines, const Font& font = {});
// The approximate width of Printable text at the default font size, in the widest typeface that a
// reader may have.
double TextWidth(std::string_view text);
// `text` made Printable, and cut to `width`.
std::string FittedText(std::string_view text, double width);
// The same in lines. Only text that needs more than `most_lines` is cut.
std::vector<std::string> FittedLines(std::string_view text, double width, size_t most_lines = 6);
double WidestOf(const std::vector<std::string>& lines);

// A style is any number, and stands for a colour, a marker's shape and a pattern of dashes. The
// first ten styles have different shapes, so colour is never the only cue. The first ninety all
// differ.

// Gives the style's colour to the markers, curves and Ink::kSeries in `markup`.
std::string InStyle(size_t style, std::string_view markup);
std::string SvgMarker(size_t style, Vec2 at, bool filled, std::string_view tip = "");
// `path` is SVG path data.
std::string SvgCurve(size_t style, std::string_view path);
// The marker alone, to stand before a name in a page's text.
std::string InlineMarker(size_t style);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_FIGURES_SVG_H_
