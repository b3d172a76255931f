#include "sim/cli/drawing/overlay_drawing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <set>
#include <string_view>
#include <vector>

#include "foothold/climbing/y_up.h"
#include "foothold/core/vec.h"
#include "reports/format/text.h"
#include "reports/html/page.h"

namespace foothold::sim {
namespace {

using climbing::EdgeKind;
using climbing::NodeKind;
using climbing::Overlay;
using climbing::OverlayEdge;
using climbing::OverlayNode;

// In pixels.
constexpr double kLongestSide = 760;
constexpr double kSidePadding = 110;  // Inside a view. It leaves room for labels.
constexpr double kEndPadding = 44;
constexpr double kGutter = 60;
constexpr double kHeading = 96;
constexpr double kMarkRadius = 7;
constexpr double kNormalLength = 20;
constexpr double kLetterWidth = 6.7;
constexpr double kLineHeight = 13;
constexpr double kLegendRow = 20;
constexpr double kLegendWidth = 280;
constexpr size_t kLongestLabel = 28;

// In the order of NodeKind.
constexpr auto kNodeOutlines = std::to_array<std::string_view>({
    "M-5,0A5,5 0 1 0 5,0A5,5 0 1 0 -5,0Z",
    "M-7,-5H7L0,7Z",
    "M-7,5H7L0,-7Z",
    "M-5,-5H5V5H-5Z",
    "M-2.5,-7H2.5V7H-2.5Z",
    "M0,-7L7,0L0,7L-7,0Z",
    "M-7,-2.5H7V2.5H-7Z",
});

struct EdgeStyle {
  std::string_view letters;
  std::string_view dashes;
  double width;
};
// In the order of EdgeKind.
constexpr auto kEdgeStyles = std::to_array<EdgeStyle>({
    {"S", "none", 1.5},
    {"C", "9 3", 3},
    {"J", "7 4", 1.5},
    {"Dr", "2 3", 1.5},
    {"M", "8 2 2 2", 1.5},
    {"Di", "6 2 2 2 2 2", 1.5},
    {"Cl", "none", 3},
    {"B", "2 2", 4},
    {"Sw", "14 4", 1.5},
});

std::string SvgPoint(Vec2 p) { return std::format("{:.1f},{:.1f}", p.x, p.y); }

std::string SvgLine(std::string_view css_class, Vec2 from, Vec2 to) {
  return std::format(R"(<path class="{}" d="M{}L{}"/>)", css_class, SvgPoint(from), SvgPoint(to));
}

std::string SvgText(std::string_view css_class, Vec2 baseline, std::string_view text) {
  return std::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", css_class, baseline.x,
                     baseline.y, reports::Escaped(text));
}

std::string SvgMark(std::string_view css_class, Vec2 at, std::string_view outline,
                    std::string_view tooltip = "") {
  return std::format(R"svg(<path class="{}" transform="translate({})" d="{}">{}</path>)svg",
                     css_class, SvgPoint(at), outline,
                     tooltip.empty() ? "" : reports::Element("title", tooltip));
}

std::string NodeMark(NodeKind kind, Vec2 at, std::string_view tooltip = "") {
  return SvgMark("node", at, kNodeOutlines.at(static_cast<size_t>(kind)), tooltip);
}
std::string LeftHandMark(Vec2 at) { return SvgMark("limb", at, "M-2,-4V4H3"); }
std::string RightHandMark(Vec2 at) {
  return SvgMark("limb", at, "M-2,4V-4H1A2,2 0 0 1 1,0H-2M0,0L3,4");
}
std::string FeetMark(Vec2 at) { return SvgMark("limb", at, "M-3,-3L3,3M-3,3L3,-3"); }

std::string EdgeLine(EdgeKind kind, Vec2 from, Vec2 to, bool one_way) {
  const EdgeStyle& style = kEdgeStyles.at(static_cast<size_t>(kind));
  std::string svg =
      std::format(R"(<path class="edge" stroke-width="{}" stroke-dasharray="{}" d="M{}L{}"/>)",
                  style.width, style.dashes, SvgPoint(from), SvgPoint(to));
  if (!one_way || Distance(from, to) < 3 * kMarkRadius) return svg;
  const Vec2 along = Normalized(to - from);
  const Vec2 tip = to - along * kMarkRadius;
  const Vec2 wing = Vec2{-along.y, along.x} * 4;
  return svg + std::format(R"(<path d="M{}L{}L{}Z"/>)", SvgPoint(tip),
                           SvgPoint(tip - along * 10 + wing), SvgPoint(tip - along * 10 - wing));
}

// A direction along one of the axes, and how far the graph reaches along it.
struct ViewAxis {
  ViewAxis(const Overlay& overlay, const Vec3& unit) : direction(unit) {
    for (const OverlayNode& node : overlay.nodes) {
      const climbing::Grip& grip = node.grip;
      for (const Vec3& point : {grip.position, grip.left_hand, grip.right_hand, grip.feet}) {
        least = std::min(least, Dot(point, unit));
        most = std::max(most, Dot(point, unit));
      }
    }
  }

  double extent() const { return most - least; }
  // -1 if it runs against the document's axis.
  double sign() const { return Dot(climbing::ToYUp(direction), {1, 1, 1}); }
  char letter() const { return direction.x != 0 ? 'X' : direction.z != 0 ? 'Y' : 'Z'; }

  Vec3 direction;
  double least = kInfinity;
  double most = -kInfinity;
};

// The multiples of a round step that lie in a range, at least 50 pixels apart.
std::vector<double> GridValues(double least, double most, double pixels_per_metre) {
  double step = 0.5;
  for (int i = 0; step * pixels_per_metre < 50; ++i) step *= i % 3 == 2 ? 2.5 : 2;
  const double first = std::ceil(least / step);
  std::vector<double> values;
  for (int i = 0; i <= (most - least) / step && (first + i) * step <= most; ++i)
    values.push_back((first + i) * step);
  return values;
}

class OverlayView {
 public:
  OverlayView(const ViewAxis& right, const ViewAxis& up, double pixels_per_metre, Vec2 corner)
      : right_(right),
        up_(up),
        scale_(pixels_per_metre),
        frame_{corner, corner + Vec2{right.extent() * scale_ + 2 * kSidePadding,
                                     up.extent() * scale_ + 2 * kEndPadding}} {}

  const Rect& frame() const { return frame_; }

  std::string Draw(std::string_view name, const Overlay& overlay) {
    std::string svg = Grid(name);
    for (const OverlayNode& node : overlay.nodes) svg += Limbs(node.grip) + '\n';
    for (const OverlayEdge& edge : overlay.edges)
      svg += EdgeLine(edge.kind, At(edge.from_position), At(edge.to_position), !edge.bidirectional);
    for (const OverlayNode& node : overlay.nodes) {
      const Vec2 at = At(node.grip.position);
      svg += NodeMark(node.kind, at, std::format("{} ({})", node.id, NameOf(node.kind))) + '\n';
      taken_.push_back({at - Vec2{kMarkRadius, kMarkRadius}, at + Vec2{kMarkRadius, kMarkRadius}});
    }
    for (const OverlayEdge& edge : overlay.edges) svg += Letters(edge);
    for (const OverlayNode& node : overlay.nodes) svg += Label(node, overlay);
    return "<g>\n" + svg + "</g>\n";
  }

 private:
  double Across(double value) const {
    return frame_.min.x + kSidePadding + (value - right_.least) * scale_;
  }
  double Down(double value) const {
    return frame_.min.y + kEndPadding + (up_.most - value) * scale_;
  }
  Vec2 At(const Vec3& point) const {
    return {Across(Dot(point, right_.direction)), Down(Dot(point, up_.direction))};
  }

  std::string Grid(std::string_view name) const {
    std::string svg =
        SvgText("view", frame_.min - Vec2{0, 8},
                std::format("{}: {} across, {} up", name, right_.letter(), up_.letter()));
    const auto caption = [](const ViewAxis& axis, double value) {
      return std::format("{:g}", value * axis.sign() + 0.0);
    };
    const double side = kSidePadding / scale_;
    for (const double value : GridValues(right_.least - side, right_.most + side, scale_)) {
      const double x = Across(value);
      svg += SvgLine("grid", {x, frame_.min.y}, {x, frame_.max.y});
      svg += SvgText("scale middle", {x, frame_.max.y + kLineHeight}, caption(right_, value));
    }
    const double end = kEndPadding / scale_;
    for (const double value : GridValues(up_.least - end, up_.most + end, scale_)) {
      const double y = Down(value);
      svg += SvgLine("grid", {frame_.min.x, y}, {frame_.max.x, y});
      svg += SvgText("scale end", {frame_.min.x - 4, y + 4}, caption(up_, value));
    }
    return svg + std::format(R"(<path class="frame" d="M{}H{:.1f}V{:.1f}H{:.1f}Z"/>)",
                             SvgPoint(frame_.min), frame_.max.x, frame_.max.y, frame_.min.x);
  }

  std::string Limbs(const climbing::Grip& grip) const {
    const Vec2 at = At(grip.position);
    const Vec2 outward = {Dot(grip.normal, right_.direction), -Dot(grip.normal, up_.direction)};
    return SvgLine("reach", at, At(grip.feet)) + SvgLine("reach", at, At(grip.left_hand)) +
           SvgLine("reach", at, At(grip.right_hand)) +
           SvgLine("normal", at, at + outward * kNormalLength) + LeftHandMark(At(grip.left_hand)) +
           RightHandMark(At(grip.right_hand)) + FeetMark(At(grip.feet));
  }

  // Takes the box, if it is inside the frame and nothing else is there.
  bool Take(Vec2 middle, Vec2 size) {
    const Rect box{middle - size / 2, middle + size / 2};
    const auto meets = [&](const Rect& other) {
      return box.min.x < other.max.x && other.min.x < box.max.x && box.min.y < other.max.y &&
             other.min.y < box.max.y;
    };
    if (box.min.x < frame_.min.x || box.max.x > frame_.max.x || std::ranges::any_of(taken_, meets))
      return false;
    taken_.push_back(box);
    return true;
  }

  // Empty if there is no room.
  std::string TextAround(Vec2 middle, std::string_view css_class, std::string_view text) {
    if (!Take(middle, SizeOf(text))) return "";
    const Vec2 baseline = middle + Vec2{0, 4};
    return SvgText(std::format("{} halo", css_class), baseline, text) +
           SvgText(css_class, baseline, text) + '\n';
  }

  static Vec2 SizeOf(std::string_view text) {
    return {static_cast<double>(reports::DisplayWidth(text)) * kLetterWidth + 2, kLineHeight};
  }

  std::string Letters(const OverlayEdge& edge) {
    const Vec2 from = At(edge.from_position);
    const Vec2 to = At(edge.to_position);
    if (Distance(from, to) < 8 * kMarkRadius) return "";
    return TextAround(Lerp(from, to, 0.5), "letters middle",
                      kEdgeStyles.at(static_cast<size_t>(edge.kind)).letters);
  }

  // A node that another hides gets no label in this view, which would seem to be the other's.
  std::string Label(const OverlayNode& node, const Overlay& overlay) {
    const Vec2 at = At(node.grip.position);
    const auto hides = [&](const OverlayNode& other) {
      return &other != &node && Distance(At(other.grip.position), at) < kMarkRadius;
    };
    if (std::ranges::any_of(overlay.nodes, hides)) return "";

    std::string text = reports::Abridged(node.id, kLongestLabel);
    if (node.slots > 1) text += std::format(" ×{}", node.slots);
    const Vec2 reach = SizeOf(text) / 2 + Vec2{kMarkRadius + 1, kMarkRadius + 1};
    for (const Vec2 side :
         {Vec2{1, -0.9}, {-1, -0.9}, {0, -1}, {1, 0.9}, {-1, 0.9}, {0, 1}, {1, 0}, {-1, 0}}) {
      std::string svg = TextAround(at + Vec2{side.x * reach.x, side.y * reach.y}, "middle", text);
      if (!svg.empty()) return svg;
    }
    return "";
  }

  ViewAxis right_;
  ViewAxis up_;
  double scale_;
  Rect frame_;
  std::vector<Rect> taken_;
};

// The level axis along which most climbers look.
Vec3 UsualFacing(const Overlay& overlay) {
  constexpr auto kFacings = std::to_array<Vec3>({{0, -1, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}});
  return std::ranges::max(kFacings, {}, [&](const Vec3& facing) {
    return std::ranges::count_if(overlay.nodes, [&](const OverlayNode& node) {
      return Dot(node.grip.normal, facing) < -0.7;
    });
  });
}

// Explains the marks that the overlay uses. Moves `at` down past them.
std::string OverlayLegend(const Overlay& overlay, Vec2& at) {
  std::string svg;
  const auto row = [&](const std::string& sample, std::string_view meaning) {
    svg += sample + SvgText("legend", at + Vec2{44, 4}, meaning) + '\n';
    at.y += kLegendRow;
  };
  const Vec2 half = {30, 0};
  std::set<NodeKind> node_kinds;
  for (const OverlayNode& node : overlay.nodes) node_kinds.insert(node.kind);
  for (const NodeKind kind : node_kinds) row(NodeMark(kind, at), NameOf(kind));
  std::set<EdgeKind> edge_kinds;
  for (const OverlayEdge& edge : overlay.edges) edge_kinds.insert(edge.kind);
  for (const EdgeKind kind : edge_kinds)
    row(EdgeLine(kind, at - half, at + half, false),
        std::format("{} ({})", NameOf(kind), kEdgeStyles.at(static_cast<size_t>(kind)).letters));
  row(EdgeLine(EdgeKind::kShimmy, at - half / 4, at + half, true), "one way");
  row(LeftHandMark(at - half / 3) + RightHandMark(at + half / 3), "left hand, right hand");
  row(FeetMark(at), "feet");
  row(SvgLine("normal", at - half / 3, at + half / 3), "normal, out of the wall");
  row(SvgText("middle", at + Vec2{0, 4}, "×2"), "slots, if more than one");
  return svg;
}

constexpr std::string_view kOverlayStyle = R"(<style>
text { font: 11px monospace }
.heading { font: bold 17px sans-serif }
.view { font: bold 13px sans-serif }
.legend { font: 12px sans-serif }
.letters { font-weight: bold }
.scale { fill: #555 }
.middle { text-anchor: middle }
.end { text-anchor: end }
.halo { stroke: #fff; stroke-width: 4; stroke-linejoin: round }
.grid { stroke: #eee }
.frame { stroke: #999; fill: none }
.edge { stroke: #000 }
.node { stroke: #000; stroke-width: 1.5; fill: #fff }
.limb { stroke: #666; stroke-width: 1.3; fill: none }
.reach { stroke: #ccc }
.normal { stroke: #999; stroke-width: 3.5 }
</style>
)";

}  // namespace

std::string DrawOverlay(const Overlay& overlay) {
  const ViewAxis up(overlay, {0, 0, 1});
  const ViewAxis ahead(overlay, UsualFacing(overlay));
  const ViewAxis right(overlay, Cross(ahead.direction, up.direction));
  const double scale =
      kLongestSide / std::max({right.extent() + ahead.extent(), up.extent() + ahead.extent(), 4.0});

  OverlayView front(right, up, scale, {kGutter, kHeading});
  const Vec2 beyond = front.frame().max + Vec2{kGutter, kGutter};
  OverlayView side(ahead, up, scale, {beyond.x, kHeading});
  OverlayView top(right, ahead, scale, {kGutter, beyond.y});

  const std::string title = "Anchor graph " + reports::Abridged(overlay.graph_id, 40);
  std::string svg = SvgText("heading", {kGutter, 32}, title);
  svg += SvgText("legend", {kGutter, 52},
                 std::format("{} and {}, in metres. Point at a node to see an id that has no room.",
                             reports::Counted(overlay.nodes.size(), "node"),
                             reports::Counted(overlay.edges.size(), "edge")));
  svg += front.Draw("Front", overlay);
  svg += side.Draw("Side", overlay);
  svg += top.Draw("Top", overlay);
  Vec2 legend_at = beyond + Vec2{30, 0};
  svg += OverlayLegend(overlay, legend_at);

  const double width = std::max(side.frame().max.x, beyond.x + kLegendWidth) + kGutter / 2;
  const double height = std::max(top.frame().max.y, legend_at.y) + kGutter / 2;
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">
{2}
{3}<rect width="100%" height="100%" fill="#fff"/>
{4}</svg>
)",
      width, height, reports::Element("title", title), kOverlayStyle, svg);
}

std::string_view OverlayStyle() { return kOverlayStyle; }

}  // namespace foothold::sim
