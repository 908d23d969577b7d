#include "linalg/lowest_eigenvalue.h"

#include "linalg/eigensystem.h"
#include "linalg/triangular.h"

namespace repcompare {
namespace {

// So many vectors cost little more than reading the matrix does.
constexpr Index kLanczosWidth = tuned::kThinRows, kLanczosSteps = 4;

// Twice, because once leaves the rounding of what was taken out.
void orthonormalise(Eigen::MatrixXd& block, const Operand& basis, Executor& executor) {
  for (int round = 0; round < 2; ++round) {
    multiply(basis, product(basis.transpose(), block, executor), block, executor,
             Update::kSubtract);
    PaddedMatrix factor(product(block.transpose(), block, executor));
    cholesky(factor, executor);
    block = product(block, invert_lower(factor, executor).view().transpose(), executor);
  }
}

}  // namespace

double lowest_ritz_value(const SymmetricOperator& matrix, Index size, Executor& executor) {
  Eigen::MatrixXd basis(size, kLanczosWidth * kLanczosSteps), images(size, basis.cols());
  Eigen::MatrixXd block = Eigen::MatrixXd::Zero(size, kLanczosWidth);
  for (Index done = 0; done < basis.cols(); done += kLanczosWidth) {
    // A little of random vectors keeps the block's rank full where that of the matrix is low.
    const double share = block.isZero(0) ? 1 : 1e-6 * block.norm() / std::sqrt(size);
    block += share * random_signs(0, size, done, kLanczosWidth);
    orthonormalise(block, basis.leftCols(done), executor);
    basis.middleCols(done, kLanczosWidth) = block;
    images.middleCols(done, kLanczosWidth) = block = matrix(block, executor);
  }
  return symmetric_eigenvalues(view_of(product(basis.transpose(), images, executor)), executor)
      .minCoeff();
}

}  // namespace repcompare
