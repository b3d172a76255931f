#ifndef FOOTHOLD_SIM_CLI_DRAWING_OVERLAY_DRAWING_H_
#define FOOTHOLD_SIM_CLI_DRAWING_OVERLAY_DRAWING_H_

#include <string>
#include <string_view>

#include "foothold/climbing/overlay.h"

namespace foothold::sim {

// An SVG document with a front, a side and a top view at one scale, in black and grey. The front is
// the side that most nodes face. Its axes are named as in the graph's document, with +Y up.
// Requires at least one node.
std::string DrawOverlay(const climbing::Overlay& overlay);

// The style sheet that every such drawing holds, by which one can be told from other SVG files.
std::string_view OverlayStyle();

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_CLI_DRAWING_OVERLAY_DRAWING_H_
