#pragma once

// The inner products between centred kernels, which CKA and RSA rest on. They are summed exactly,
// tile by tile, so that no whole kernel or Gram matrix is formed and none is copied.

#include <utility>
#include <vector>

#include "representation/representation.h"

namespace repcompare {

// What is needed of a matrix whose rows and columns sum to zero.
struct CentredSums {
  Array diagonal;
  double squares;  // Of all its entries.
};

// A member's kernel less the means of its rows and columns, in a unit that makes its trace about 1.
class CentredKernel {
 public:
  // No `rows` stand for all stimuli.
  CentredKernel(const Representation& member, const Indices& rows, Executor& executor);

  const Array& diagonal() const { return diagonal_; }
  double rounding() const { return rounding_; }  // Of its Frobenius norm.

  // Centred and scaled likewise. None for a member that is a kernel.
  const std::optional<Features>& features() const { return features_; }

  bool concurrent() const { return !features_ || features_->concurrent; }

  void read(Index row, Index col, Target tile, Executor& executor) const;

 private:
  std::optional<Features> features_;
  Square kernel_;
  Array margins_, diagonal_;
  double scale_ = 1, rounding_ = 0;
};

// The sums of squares of each kernel, and of each pair's difference.
struct Overlaps {
  Array own, apart;
};

using Ends = std::vector<std::pair<Index, Index>>;

// In a time that grows with the square of the stimuli, and hardly with the pairs.
Overlaps overlaps_by_kernel_tiles(const std::vector<CentredKernel>& kernels, const Ends& pairs,
                                  Executor& executor);

// The inner product of the kernels of two sets of features, in a time that is linear in the
// stimuli. It takes half as long if both are the same object.
double overlap_by_gram_tiles(const Features& first, const Features& second, Executor& executor);

}  // namespace repcompare
