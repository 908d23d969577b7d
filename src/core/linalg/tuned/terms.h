// What one draw contributes to each distance, given its log density ratio (see sampling.h).

struct Terms {
  Vec tvd, divergence;
};

INLINE Terms tilted_terms(Vec ratio, double tilt) {
  const Vec size = magnitude(ratio);
  const Decay weight = decay(0.5 * (size + tilt * ratio));
  const Vec odds = tilt == 0 ? weight.value * weight.value : decay(size).value;
  const Vec direct = 1.0 - weight.value * ((1.0 + odds) * log1p_ratio(odds) + size) * (0.5 / kLn2);
  if (tilt != 0) return {weight.complement, direct};

  // At the midpoint the divergence's term is of second order, and the direct form cancels.
  constexpr double kSecond = (1 / kLn2 - 1) / 8, kFourth = -1.0 / 384;
  const Vec square = size * size;
  return {weight.complement, size < 5e-3 ? square * (kSecond + kFourth * square) : direct};
}

INLINE Terms paper_terms(Vec ratio, double tilt) {
  const Vec own_ratio = tilt * ratio;
  const Decay odds = decay(magnitude(ratio));
  const Vec softplus = odds.value * log1p_ratio(odds.value) - (own_ratio < 0.0 ? own_ratio : Vec{});
  return {own_ratio > 0.0 ? odds.complement : Vec{}, 1.0 - softplus * (1 / kLn2)};
}

template <bool kPaper>
INLINE TermSums sum_terms(const double* forms, Index count, double offset, double tilt) {
  Vec tvd = {}, tvd_squared = {}, divergence = {}, divergence_squared = {};
  for (Index draw = 0; draw < count; draw += kLanes) {
    const Vec ratio = offset - load(forms + draw);
    Terms terms = kPaper ? paper_terms(ratio, tilt) : tilted_terms(ratio, tilt);
    if (draw + kLanes > count) {
      const auto drawn = positions(draw) < static_cast<double>(count);
      terms = {drawn ? terms.tvd : Vec{}, drawn ? terms.divergence : Vec{}};
    }
    tvd += terms.tvd;
    tvd_squared += terms.tvd * terms.tvd;
    divergence += terms.divergence;
    divergence_squared += terms.divergence * terms.divergence;
  }
  return {sum(tvd), sum(tvd_squared), sum(divergence), sum(divergence_squared)};
}

TARGET inline TermSums sum_tilted_terms(const double* forms, Index count, double offset,
                                        double tilt) {
  return sum_terms<false>(forms, count, offset, tilt);
}

TARGET inline TermSums sum_paper_terms(const double* forms, Index count, double offset,
                                       double tilt) {
  return sum_terms<true>(forms, count, offset, tilt);
}
