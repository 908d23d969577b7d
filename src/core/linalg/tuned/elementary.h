// exp, log and sin on the ranges that sampling needs, by Taylor series to double precision.

constexpr double factorial(int n) {
  double product = 1;
  for (int factor = 2; factor <= n; ++factor) product *= factor;
  return product;
}

// The sum over k < kTerms of x^k / (kFirst + kStep k)!
template <int kTerms, int kFirst, int kStep>
INLINE Vec factorial_series(Vec x) {
  constexpr double kCoefficient = 1 / factorial(kFirst);
  if constexpr (kTerms == 1) {
    return splat(kCoefficient);
  } else {
    return kCoefficient + x * factorial_series<kTerms - 1, kFirst + kStep, kStep>(x);
  }
}

// atanh(s) / s
template <int kTerms>
INLINE Vec atanh_ratio(Vec s) {
  const Vec square = s * s;
  Vec series = splat(1.0 / (2 * kTerms - 1));
  UNROLL for (int k = kTerms - 2; k >= 0; --k) series = series * square + 1.0 / (2 * k + 1);
  return series;
}

// Adding this rounds a double to an integer and leaves that integer in the low bits.
inline constexpr double kIntegerShift = 0x1.8p52;

struct Decay {
  Vec value;       // exp(-x)
  Vec complement;  // 1 - exp(-x), without cancellation
};

// For x >= 0. The cap keeps products of results clear of slow subnormal numbers.
INLINE Decay decay(Vec x) {
  const Vec exponent = x < 200.0 ? -x : splat(-200.0);
  const Vec shifted = exponent * (1 / kLn2) + kIntegerShift;
  const Vec rest = exponent - (shifted - kIntegerShift) * kLn2;
  const Vec power = from_bits((to_bits(shifted) + 1023) << 52);
  const Vec excess = power * rest * factorial_series<12, 1, 1>(rest);
  return {power + excess, (1.0 - power) - excess};
}

// For normal x > 0.
INLINE Vec logarithm(Vec x) {
  const Bits biased = (to_bits(x) + (to_bits(splat(1.0)) - to_bits(splat(std::sqrt(0.5))))) >> 52;
  const Vec mantissa = from_bits(to_bits(x) - ((biased - 1023) << 52));
  const Vec exponent = from_bits(to_bits(splat(kIntegerShift)) + biased) - (kIntegerShift + 1023);
  const Vec s = (mantissa - 1.0) / (mantissa + 1.0);
  return exponent * kLn2 + 2.0 * s * atanh_ratio<9>(s);
}

// log(1 + x) / x for x in [0, 1].
INLINE Vec log1p_ratio(Vec x) {
  const Vec inverse = 1.0 / (2.0 + x);
  return 2.0 * inverse * atanh_ratio<16>(x * inverse);
}

// For |x| <= pi / 2.
INLINE Vec sine(Vec x) { return x * factorial_series<10, 1, 2>(-x * x); }
