// One register of doubles, in the vector extensions that GCC and Clang share.

#define INLINE TARGET inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

using Vec = double __attribute__((vector_size(kLanes * sizeof(double))));
using Bits = std::uint64_t __attribute__((vector_size(kLanes * sizeof(double))));
using LaneSequence = std::make_index_sequence<kLanes>;

template <class Register = Vec>
INLINE Register load(const void* source) {
  Register value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class Register>
INLINE void store(void* target, Register value) {
  std::memcpy(target, &value, sizeof value);
}

INLINE Vec splat(double value) { return value - Vec{}; }
INLINE Bits to_bits(Vec value) { return reinterpret_cast<Bits>(value); }
INLINE Vec from_bits(Bits bits) { return reinterpret_cast<Vec>(bits); }
INLINE Vec magnitude(Vec value) { return from_bits(to_bits(value) & ~to_bits(splat(-0.0))); }

// first, first + 1, ...
INLINE Vec positions(Index first) {
  constexpr double kOffsets[] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(kOffsets) + static_cast<double>(first);
}

INLINE double sum(Vec value) {
  double lanes[kLanes];
  store(lanes, value);
  UNROLL for (Index half = kLanes / 2; half > 0; half /= 2) {
    UNROLL for (Index lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
  }
  return lanes[0];
}

// Swaps lane l of values[v] with lane v of values[l].
template <std::size_t kHalf = kLanes / 2, std::size_t... kLane>
INLINE void transpose(Vec* values, std::index_sequence<kLane...> lanes) {
  UNROLL for (std::size_t v = 0; v < kLanes; ++v) {
    if (v & kHalf) continue;
    const Vec low = values[v], high = values[v + kHalf];
    values[v] = Vec{((kLane & kHalf) ? high[kLane ^ kHalf] : low[kLane])...};
    values[v + kHalf] = Vec{((kLane & kHalf) ? high[kLane] : low[kLane ^ kHalf])...};
  }
  if constexpr (kHalf > 1) transpose<kHalf / 2>(values, lanes);
}

// Lane l of the result is the sum of values[l].
template <std::size_t kCount = kLanes, std::size_t... kLane>
INLINE Vec sum_each(const Vec* values, std::index_sequence<kLane...> lanes) {
  if constexpr (kCount == 1) {
    return values[0];
  } else {
    constexpr std::size_t kHalf = kCount / 2;
    const Vec low = sum_each<kHalf>(values, lanes);
    const Vec high = sum_each<kHalf>(values + kHalf, lanes);
    return Vec{((kLane & kHalf) ? high[kLane] : low[kLane])...} +
           Vec{((kLane & kHalf) ? high[kLane ^ kHalf] : low[kLane ^ kHalf])...};
  }
}
