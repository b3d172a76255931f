#ifndef FOOTHOLD_RUNTIME_NAV_SEARCH_NUMBERING_H_
#define FOOTHOLD_RUNTIME_NAV_SEARCH_NUMBERING_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace foothold::nav {

// A hash table that numbers keys 0, 1, 2... in order of insertion, so that a search can keep its
// data in dense arrays. Time and memory depend on the area searched, not on the map's size. Clear()
// takes constant time, and keeps the memory.
class Numbering {
 public:
  struct Entered {
    uint32_t number;
    bool is_new;
  };

  Numbering() { Grow(); }

  // By number.
  std::span<const uint64_t> keys() const { return keys_; }

  void Clear() {
    keys_.clear();
    if (++round_ != 0) return;
    std::ranges::fill(slots_, Slot{});
    round_ = 1;
  }

  std::optional<uint32_t> Find(uint64_t key) const {
    const Slot& slot = slots_[PlaceOf(key)];
    return slot.round == round_ ? std::optional(slot.number) : std::nullopt;
  }

  [[gnu::always_inline]] Entered Enter(uint64_t key) {
    Slot& slot = slots_[PlaceOf(key)];
    if (slot.round == round_) return {slot.number, false};
    const auto number = static_cast<uint32_t>(keys_.size());
    slot = {number, round_};
    keys_.push_back(key);
    if (keys_.size() * kSlotsPerKey > slots_.size()) Grow();
    return {number, true};
  }

 private:
  // A low load factor, so that a lookup rarely needs a second probe.
  static constexpr size_t kSlotsPerKey = 4;

  struct Slot {
    uint32_t number = 0;
    uint32_t round = 0;  // The slot is empty unless this equals round_.
  };

  size_t PlaceOf(uint64_t key) const {
    size_t place = key * 0x9e3779b97f4a7c15 >> shift_;
    while (slots_[place].round == round_ && keys_[slots_[place].number] != key)
      place = (place + 1) & (slots_.size() - 1);
    return place;
  }

  [[gnu::noinline]] void Grow() {
    slots_.assign(std::max<size_t>(16, 2 * slots_.size()), {});
    shift_ = 64 - std::countr_zero(slots_.size());
    for (uint32_t number = 0; number < keys_.size(); ++number)
      slots_[PlaceOf(keys_[number])] = {number, round_};
  }

  std::vector<Slot> slots_;
  std::vector<uint64_t> keys_;
  int shift_ = 0;
  uint32_t round_ = 1;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_SEARCH_NUMBERING_H_
