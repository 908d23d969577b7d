#include "spectrum/sampling.h"

#include <algorithm>
#include <cmath>

#include "linalg/tuned.h"
#include "runtime/ranges.h"
#include "spectrum/proposal.h"

namespace repcompare {
namespace {

// Threads share out a fixed number of runs of draws, so the sums do not depend on the threads.
constexpr std::int64_t kRuns = 10;

void add(const tuned::TermSums& part, tuned::TermSums& total) {
  total.tvd += part.tvd;
  total.tvd_squared += part.tvd_squared;
  total.divergence += part.divergence;
  total.divergence_squared += part.divergence_squared;
}

std::vector<tuned::TermSums> sum_terms(const std::vector<Proposal>& proposals,
                                       const Sampler& sampler, int stratum, Executor& executor) {
  const auto& routines = tuned::routines();
  const auto sum_block = sampler.paper ? routines.sum_paper_terms : routines.sum_tilted_terms;
  const Draws draws(proposals, sampler, stratum);
  const std::int64_t blocks = draws.blocks(), runs = std::min(kRuns, blocks);
  std::vector sums(runs, std::vector<tuned::TermSums>(proposals.size()));
  executor.for_each(runs, [&](Index run) {
    const auto visit = [&](const PaddedMatrix& /*table*/, const PaddedMatrix& forms, Index count) {
      for (Index j = 0; j < forms.cols(); ++j) {
        add(sum_block(forms.at(0, j), count, proposals[j].offset, proposals[j].tilt), sums[run][j]);
      }
      executor.report_done(static_cast<double>(forms.cols()) * kSampledShare /
                           static_cast<double>(blocks * stratum_count(sampler)));
    };
    draws.visit_blocks(blocks * run / runs, blocks * (run + 1) / runs, visit);
  });
  for (Index run = 1; run < runs; ++run) {
    for (std::size_t j = 0; j < proposals.size(); ++j) add(sums[run][j], sums[0][j]);
  }
  return sums[0];
}

// A stratum estimates (1 - mass) + mass * mean(term).
void add_stratum(double sum, double sum_of_squares, double log_mass, const Sampler& sampler,
                 Estimate& estimate) {
  const auto draws = static_cast<double>(sampler.draws);
  const double mean = sum / draws, mass = std::exp(log_mass);
  const double variance = std::max(0.0, sum_of_squares - sum * mean) / (draws - 1);
  double value = mass * mean - std::expm1(log_mass);
  if (!sampler.paper) value = std::clamp(value, 0.0, 1.0);
  estimate.value += value / stratum_count(sampler);
  estimate.se =
      std::hypot(estimate.se, mass * std::sqrt(variance / draws) / stratum_count(sampler));
}

}  // namespace

std::vector<SampledDistances> sample_distances(const std::vector<Array>& spectra,
                                               const Sampler& sampler, Executor& executor) {
  std::vector<SampledDistances> results(spectra.size());
  if (spectra.empty()) return results;
  for (int stratum = 0; stratum < stratum_count(sampler); ++stratum) {
    const auto proposals =
        mapped(spectra, [&](const Array& one) { return make_proposal(one, sampler, stratum); });
    const auto sums = sum_terms(proposals, sampler, stratum, executor);
    for (std::size_t j = 0; j < spectra.size(); ++j) {
      if ((spectra[j] == 0).all()) continue;  // Exactly zero, whatever the terms round to.
      const double log_mass = proposals[j].log_mass;
      add_stratum(sums[j].tvd, sums[j].tvd_squared, log_mass, sampler, results[j].tvd);
      add_stratum(sums[j].divergence, sums[j].divergence_squared, log_mass, sampler,
                  results[j].divergence);
    }
  }
  return results;
}

}  // namespace repcompare
