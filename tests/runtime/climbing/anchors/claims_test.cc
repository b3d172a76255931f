// Several holders act on one graph at random, and a plain model says what must happen.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "foothold/climbing/anchor_graph.h"
#include "tests/runtime/climbing/anchors/test_graphs.h"

namespace foothold::climbing {
namespace {

constexpr size_t kHolders = 4;

class ClaimMachine {
 public:
  // `choice` picks among nodes, records or holders.
  void Step(int command, size_t holder, size_t choice) {
    if (command < 6) {
      Reserve(holder, choice % 2);
    } else if (command < 8) {
      Release(holder);
    } else if (command < 11) {
      if (seats_[holder]) saved_.push_back({claims_[holder].Record(), *seats_[holder]});
    } else if (command < 16) {
      Redeem(holder, choice, command == 15 ? Relink::kRebuiltWorld : Relink::kSameWorld);
    } else if (command == 16) {
      HandOver(holder, choice % kHolders);
    } else if (command == 17) {
      const Claim destroyed = std::move(claims_[holder]);
      seats_[holder].reset();
    } else if (command == 18) {
      ExpectEviction(wall_->Reload(TwoLedges()));
    } else if (choice == 0) {
      ReplaceBody();
    }
    Compare();
  }

 private:
  // What a holder believes it has.
  struct Seat {
    size_t node = 0;
    int32_t slot = 0;
    Occupant occupant;
    int serial = 0;  // Every grant has its own.
    uint64_t generation = 0;
    bool moved_away = false;
  };
  struct Saved {
    ClaimRecord record;
    Seat seat;
  };

  static int32_t SlotsOf(size_t node) { return node == 0 ? 1 : 2; }
  bool Holds(size_t holder) const {
    return seats_[holder] && seats_[holder]->generation == generation_ &&
           !seats_[holder]->moved_away;
  }
  std::optional<size_t> HolderAt(size_t node, int32_t slot) const {
    for (size_t i = 0; i < kHolders; ++i)
      if (Holds(i) && seats_[i]->node == node && seats_[i]->slot == slot) return i;
    return std::nullopt;
  }

  void Reserve(size_t holder, size_t node) {
    int32_t slot = 0;
    while (HolderAt(node, slot)) ++slot;
    // Two holders share each occupant, as a runtime does with one restored from it.
    const Occupant occupant = {holder / 2 + 1, 7};
    const Answer answer = wall_->Reserve(wall_->NodeAt(node), occupant, claims_[holder]);
    RC_ASSERT(answer.category == (slot < SlotsOf(node) ? Category::kOk : Category::kConflict));
    if (answer.ok()) seats_[holder] = Seat{node, slot, occupant, ++serial_, generation_};
  }

  void Release(size_t holder) {
    const Answer answer = wall_->Release(claims_[holder]);
    RC_ASSERT(answer.category == (Holds(holder) ? Category::kOk : Category::kStaleHandle));
    if (answer.ok()) seats_[holder].reset();
  }

  void Redeem(size_t holder, size_t choice, Relink relink) {
    if (saved_.empty()) return;
    const auto& [record, seat] = saved_[saved_.size() - 1 - choice % saved_.size()];
    const std::optional<size_t> sitter = HolderAt(seat.node, seat.slot);
    Category expected = Category::kOk;
    if (relink == Relink::kSameWorld && seat.generation != generation_) {
      expected = Category::kStaleHandle;
    } else if (redeemed_.contains(seat.serial) ||
               (sitter && sitter != holder && seats_[*sitter]->serial != seat.serial)) {
      expected = Category::kConflict;
    }
    RC_ASSERT(wall_->Redeem(record, relink, claims_[holder]).category == expected);
    if (expected != Category::kOk) return;
    redeemed_.insert(seat.serial);
    if (sitter) seats_[*sitter]->moved_away = true;
    seats_[holder] = Seat{seat.node, seat.slot, seat.occupant, ++serial_, generation_};
  }

  void HandOver(size_t from, size_t to) {
    claims_[to] = std::move(claims_[from]);
    seats_[to] = std::exchange(seats_[from], std::nullopt);
  }

  void ExpectEviction(const Result<std::vector<Occupant>>& evicted) {
    std::set<Occupant> expected;
    for (size_t i = 0; i < kHolders; ++i)
      if (Holds(i)) expected.insert(seats_[i]->occupant);
    RC_ASSERT(std::ranges::equal(*evicted, expected));
    ++generation_;
  }

  // The new body reuses the old one's place in the world, and the graph must not take to it.
  void ReplaceBody() {
    wall_.world.RemoveBody(wall_.body);
    wall_.body = wall_.world.AddBox({{0, 0, 0}, {1, 1, 1}});
    body_alive_ = false;
  }

  void Compare() {
    size_t held = 0;
    std::set<std::pair<size_t, int32_t>> places;
    for (size_t i = 0; i < kHolders; ++i) {
      const Claim& claim = claims_[i];
      RC_ASSERT(static_cast<bool>(claim) == seats_[i].has_value());
      RC_ASSERT(claim.good() == Holds(i));
      ResolvedNode resolved;
      const bool current = seats_[i] && seats_[i]->generation == generation_;
      RC_ASSERT(wall_->Resolve(wall_.world, claim.node(), resolved).ok() ==
                (current && body_alive_));
      if (!Holds(i)) continue;
      ++held;
      RC_ASSERT(places.emplace(claim.node().index(), claim.slot()).second);
      RC_ASSERT(HolderAt(claim.node().index(), claim.slot()) == i);
      RC_ASSERT(wall_->HolderOf(claim.node(), claim.slot()) == seats_[i]->occupant);
    }
    RC_ASSERT(wall_->generation() == generation_);
    RC_ASSERT(wall_->reservation_count() == held);
    RC_ASSERT(wall_->FreeSlots(wall_->NodeAt(0)) + wall_->FreeSlots(wall_->NodeAt(1)) ==
              3 - static_cast<int32_t>(held));
  }

  BoundGraph wall_;
  std::array<Claim, kHolders> claims_;

  std::array<std::optional<Seat>, kHolders> seats_;
  std::vector<Saved> saved_;
  std::set<int> redeemed_;
  uint64_t generation_ = 1;
  int serial_ = 0;
  bool body_alive_ = true;
};

RC_GTEST_PROP(Claims, FollowTheModel, ()) {
  const auto step = rc::gen::resize(
      100, rc::gen::tuple(rc::gen::inRange(0, 20), rc::gen::inRange<size_t>(0, kHolders),
                          rc::gen::inRange<size_t>(0, 4)));
  const auto steps =
      *rc::gen::scale(4, rc::gen::container<std::vector<std::tuple<int, size_t, size_t>>>(step));
  ClaimMachine machine;
  for (const auto& [command, holder, choice] : steps) machine.Step(command, holder, choice);
}

}  // namespace
}  // namespace foothold::climbing
