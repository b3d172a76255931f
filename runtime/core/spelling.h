// Help for a misspelt name.
#ifndef FOOTHOLD_RUNTIME_CORE_SPELLING_H_
#define FOOTHOLD_RUNTIME_CORE_SPELLING_H_

#include <span>
#include <string>
#include <string_view>

namespace foothold {

// "; did you mean 'corridor'?" for the nearest of `known`, to be appended to a message. Empty when
// none is near. Case is ignored, and swapping two adjacent letters counts as one edit.
std::string DidYouMean(std::string_view name, std::span<const std::string> known);

// "(there are: cell, chunk); did you mean 'cell'?", for a list that is short enough to show.
std::string Alternatives(std::string_view name, std::span<const std::string> known);

}  // namespace foothold

#endif  // FOOTHOLD_RUNTIME_CORE_SPELLING_H_
