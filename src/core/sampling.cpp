#include "sampling.h"

#include <algorithm>
#include <cmath>

#include "proposal.h"
#include "tuned.h"

namespace repcompare {
namespace {

std::vector<tuned::TermSums> sum_terms(const std::vector<Proposal>& proposals,
                                       const Sampler& sampler, int stratum) {
  const auto& routines = tuned::routines();
  const auto sum_block = sampler.paper ? routines.sum_paper_terms : routines.sum_tilted_terms;
  std::vector<tuned::TermSums> totals(proposals.size());
  visit_draws(proposals, sampler, stratum,
              [&](const PaddedMatrix& /*table*/, const PaddedMatrix& forms, Index count) {
                for (Index j = 0; j < forms.cols(); ++j) {
                  const auto block =
                      sum_block(forms.at(0, j), count, proposals[j].offset, proposals[j].tilt);
                  totals[j].tvd += block.tvd;
                  totals[j].tvd_squared += block.tvd_squared;
                  totals[j].divergence += block.divergence;
                  totals[j].divergence_squared += block.divergence_squared;
                }
              });
  return totals;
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
                                               const Sampler& sampler) {
  std::vector<SampledDistances> results(spectra.size());
  if (spectra.empty()) return results;
  for (int stratum = 0; stratum < stratum_count(sampler); ++stratum) {
    std::vector<Proposal> proposals;
    proposals.reserve(spectra.size());
    for (const Array& spectrum : spectra) {
      proposals.push_back(make_proposal(spectrum, sampler, stratum));
    }
    const auto sums = sum_terms(proposals, sampler, stratum);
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
