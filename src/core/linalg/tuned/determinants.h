// The three-term recurrence for the determinant of a shifted tridiagonal matrix, one node a lane.

// Every step turns the value by less than a right angle, so it has crossed the negative real axis
// exactly when its imaginary part changes sign while its real part is negative.
TARGET inline void determinants(const RecurrenceStep* steps, Index count, double first, double step,
                                Determinants* result) {
  constexpr Index kChains = 2;  // Independent chains hide the latency of each.
  for (Index node = 0; node < kNodesPerBatch; node += kChains * kLanes) {
    Vec t[kChains], square[kChains], real[kChains];
    Vec imaginary[kChains] = {}, earlier_real[kChains] = {}, earlier_imaginary[kChains] = {};
    Bits crossings[kChains] = {};
    UNROLL for (Index c = 0; c < kChains; ++c) {
      t[c] = first + step * positions(node + c * kLanes);
      square[c] = 0.25 - t[c] * t[c];
      real[c] = splat(1);
    }
    for (const RecurrenceStep* s = steps; s != steps + count; ++s) {
      UNROLL for (Index c = 0; c < kChains; ++c) {
        const Vec back_real = s->coupling * earlier_real[c];
        const Vec back_imaginary = s->coupling * earlier_imaginary[c];
        const Vec turn_real = s->slope * real[c] - back_real;
        const Vec turn_imaginary = s->slope * imaginary[c] - back_imaginary;
        earlier_real[c] = real[c];
        earlier_imaginary[c] = imaginary[c];
        real[c] = s->constant * real[c] - square[c] * back_real - t[c] * turn_imaginary;
        imaginary[c] = s->constant * imaginary[c] - square[c] * back_imaginary + t[c] * turn_real;
        crossings[c] ^= (to_bits(imaginary[c]) ^ to_bits(earlier_imaginary[c])) & to_bits(real[c]);
      }
    }
    UNROLL for (Index c = 0; c < kChains; ++c) {
      store(result->real + node + c * kLanes, real[c]);
      store(result->imaginary + node + c * kLanes, imaginary[c]);
      store(result->odd_winding + node + c * kLanes, crossings[c] >> 63);
    }
  }
}
