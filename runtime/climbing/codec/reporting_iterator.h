// The JSON library's parser does not report a value's position, so this iterator tracks its input.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_CODEC_REPORTING_ITERATOR_H_
#define FOOTHOLD_RUNTIME_CLIMBING_CODEC_REPORTING_ITERATOR_H_

#include <cstddef>
#include <iterator>
#include <string_view>

namespace foothold::climbing {

// Calls on_byte(byte) for each byte that the parser consumes. `on_byte` must outlive the iterator.
template <typename OnByte>
class ReportingIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  ReportingIterator(std::string_view::const_iterator at, const OnByte* on_byte)
      : at_(at), on_byte_(on_byte) {}

  reference operator*() const { return *at_; }
  bool operator==(const ReportingIterator&) const = default;
  ReportingIterator& operator++() {
    (*on_byte_)(*at_++);
    return *this;
  }

 private:
  std::string_view::const_iterator at_;
  const OnByte* on_byte_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_CODEC_REPORTING_ITERATOR_H_
