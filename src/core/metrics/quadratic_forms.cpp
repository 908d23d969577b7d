// The squared lengths of the vectors of embeddings.cpp, without the vectors. An RDM's entries are
// d[i] + d[j] - 2 K(i, j) for the centred kernel K and its diagonal d, so sums over K give them
// all.

#include "metrics/measure.h"

namespace repcompare::measures {
namespace {

// Of K, less the multiple of the centring matrix that is nearest to it.
double uneven_squares(const CentredSums& sums) {
  return sums.squares - std::pow(sums.diagonal.sum(), 2) / (sums.diagonal.size() - 1);
}

// What the RDM's rows differ by.
double row_squares(const CentredSums& sums) {
  return sums.diagonal.size() * (sums.diagonal - sums.diagonal.mean()).square().sum();
}

}  // namespace

double kernel_form(const CentredSums& sums) { return sums.squares; }

double u_centred_form(const CentredSums& sums) {
  return uneven_squares(sums) - row_squares(sums) / (sums.diagonal.size() - 2);
}

double rdm_form(const CentredSums& sums) {
  return sums.squares + std::pow(sums.diagonal.sum(), 2) + row_squares(sums) / 2;
}

double centred_rdm_form(const CentredSums& sums) {
  return uneven_squares(sums) + row_squares(sums) / 2;
}

}  // namespace repcompare::measures
