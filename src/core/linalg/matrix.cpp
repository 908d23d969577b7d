#include "linalg/matrix.h"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace repcompare {
namespace {

// Large pages take a fraction of the time to map, and a row's entries then share a few of them.
void prefer_large_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kLargePage = std::size_t{1} << 21;
  if (std::align(kLargePage, kLargePage, start, bytes) == nullptr) return;
  madvise(start, bytes - bytes % kLargePage, MADV_HUGEPAGE);
#endif
}

}  // namespace

void double_centre(Eigen::Ref<Eigen::MatrixXd> symmetric) {
  Array means = symmetric.colwise().mean();
  means -= means.mean() / 2;
  for (Index col = 0; col < symmetric.cols(); ++col)
    symmetric.col(col).array() -= means + means[col];
}

PaddedMatrix::PaddedMatrix(Index rows, Index cols)
    : rows_(rows),
      cols_(cols),
      // An odd number of lines spreads a row over all cache sets.
      stride_(round_up(rows, kLine) | kLine) {
  const auto count = static_cast<std::size_t>(stride_ * round_up(cols, kLine) + kLine);
  // A large block comes as zeros from the system, once the threads that use it get there.
  void* start = std::calloc(count, sizeof(double));
  if (start == nullptr) throw std::bad_alloc();
  storage_.reset(start);
  std::size_t bytes = count * sizeof(double);
  prefer_large_pages(start, bytes);
  data_ = static_cast<double*>(std::align(kLine * sizeof(double), 0, start, bytes));
}

}  // namespace repcompare
