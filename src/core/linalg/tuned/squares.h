// Squared standard normals. The number of streams is fixed, so every instruction set sees the
// same draws, and a column does not depend on how many follow it.

INLINE Bits rotate(Bits bits, int by) { return (bits << by) | (bits >> (64 - by)); }

// Blackman and Vigna's xoshiro256++, mapped to the open interval (0, 1).
INLINE Vec next_uniform(Bits* state) {
  const Bits output = rotate(state[0] + state[3], 23) + state[0];
  const Bits carried = state[1] << 17;
  state[2] ^= state[0];
  state[3] ^= state[1];
  state[1] ^= state[2];
  state[0] ^= state[3];
  state[2] ^= carried;
  state[3] = rotate(state[3], 45);
  return from_bits((output >> 12) | to_bits(splat(1))) - (1 - kEpsilon / 2);
}

// Box and Muller's pair, squared, needs no square root: it splits an exponential radius in two.
TARGET inline void draw_squares(const RandomState& start, Index cols, double* table, Index stride) {
  for (Index stream = 0; stream < kRandomStreams; stream += kLanes) {
    Bits state[4];
    UNROLL for (Index word = 0; word < 4; ++word) state[word] =
        load<Bits>(start.words[word] + stream);
    for (Index col = 0; col < cols; ++col) {
      double* column = table + col * stride + stream;
      for (Index row = 0; row < kDrawsPerBlock; row += 2 * kRandomStreams) {
        store(column + row, next_uniform(state));
        store(column + row + kRandomStreams, next_uniform(state));
      }
      for (Index row = 0; row < kDrawsPerBlock; row += 2 * kRandomStreams) {
        const Vec half_radius = -logarithm(load(column + row));
        const Vec split = sine(kPi * (load(column + row + kRandomStreams) - 0.5));
        store(column + row, half_radius * (1.0 + split));
        store(column + row + kRandomStreams, half_radius * (1.0 - split));
      }
    }
  }
}
