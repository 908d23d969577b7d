#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "draws.h"
#include "matrix.h"
#include "sampling.h"
#include "tuned.h"

namespace repcompare {

// One tilted Gaussian (see sampling.h): log(p1 / p2) = offset - weights . chi_squares.
struct Proposal {
  double tilt, offset;
  double log_mass;  // Of the unnormalised product of densities.
  Array weights;
};

// A sampler is the mean over its strata: two for the paper's, one for the default.
inline int stratum_count(const Sampler& sampler) { return sampler.paper ? 2 : 1; }

Proposal make_proposal(const Array& contrasts, const Sampler& sampler, int stratum);

// Calls visit(table, forms, count) for each block of `count` draws, where column j of `forms` is
// the table times the weights of proposal j.
template <class Visit>
void visit_draws(const std::vector<Proposal>& proposals, const Sampler& sampler, int stratum,
                 Visit visit) {
  const Index size = proposals.front().weights.size();
  const auto count = static_cast<Index>(proposals.size());
  PaddedMatrix weights(size, count);
  for (Index j = 0; j < count; ++j) weights.view().col(j) = proposals[j].weights;
  PaddedMatrix table(tuned::kDrawsPerBlock, size), forms(tuned::kDrawsPerBlock, count);
  for (std::int64_t block = 0; block * table.rows() < sampler.draws; ++block) {
    draw_chi_squares(2 * sampler.seed + stratum, block, sampler.readouts, table);
    tuned::routines().multiply({table.rows(), count, size, table.at(0, 0), table.stride(),
                                weights.at(0, 0), 1, weights.stride(), forms.at(0, 0),
                                forms.stride()});
    visit(table, forms, std::min<std::int64_t>(table.rows(), sampler.draws - block * table.rows()));
  }
}

}  // namespace repcompare
