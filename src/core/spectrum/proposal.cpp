#include "spectrum/proposal.h"

#include <algorithm>
#include <cmath>

#include "runtime/executor.h"
#include "spectrum/chi_squares.h"
#include "spectrum/spectrum.h"

namespace repcompare {
namespace {

// The distances' terms vary only where the log ratio is near zero. If the midpoint's draws centre
// more than a standard deviation from there, the estimate would rest on rare draws and its
// standard error would be too small; then take Chernoff's tilt, which centres them on zero.
double overlap_tilt(const Array& contrasts, double offset, double readouts) {
  const auto mean_ratio = [&](double tilt) {
    return offset - readouts * (contrasts / (1 + tilt * contrasts)).sum();
  };
  if (std::abs(mean_ratio(0)) <= std::sqrt(2 * readouts * contrasts.square().sum())) return 0;
  double tilt = 0;
  for (int halving = 1; halving <= 50; ++halving) {
    tilt -= std::copysign(std::ldexp(1.0, -halving), mean_ratio(tilt));
  }
  return tilt;
}

}  // namespace

Proposal make_proposal(const Array& contrasts, const Sampler& sampler, int stratum) {
  const double offset = sampler.readouts * half_log_determinant(contrasts);
  if (sampler.paper) {
    const double tilt = stratum == 0 ? 1 : -1;
    return {tilt, offset, 0, contrasts / (1 + tilt * contrasts)};
  }
  const double tilt = overlap_tilt(contrasts, offset, sampler.readouts);
  const double log_mass =
      sampler.readouts * (log_affinity(contrasts) - (tilt * contrasts).log1p().sum() / 2) +
      tilt * offset / 2;
  return {tilt, offset, log_mass, contrasts / (1 + tilt * contrasts)};
}

Draws::Draws(const std::vector<Proposal>& proposals, const Sampler& sampler, int stratum)
    : sampler_(sampler),
      key_(2 * sampler.seed + stratum),
      weights_(proposals.front().weights.size(), count_of(proposals)) {
  for (Index j = 0; j < weights_.cols(); ++j) weights_.view().col(j) = proposals[j].weights;
}

void Draws::visit_blocks(std::int64_t begin, std::int64_t end, const Visitor& visit) const {
  constexpr Index kRows = tuned::kDrawsPerBlock;
  PaddedMatrix table(kRows, weights_.rows()), forms(kRows, weights_.cols());
  for (std::int64_t block = begin; block < end; ++block) {
    throw_if_cancelled();
    draw_chi_squares(key_, block, sampler_.readouts, table);
    tuned::routines().multiply({kRows, forms.cols(), table.cols(), table.at(0, 0), table.stride(),
                                weights_.at(0, 0), 1, weights_.stride(), forms.at(0, 0),
                                forms.stride()});
    visit(table, forms, std::min<std::int64_t>(kRows, sampler_.draws - block * kRows));
  }
}

}  // namespace repcompare
