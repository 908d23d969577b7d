// Drives every part of the core with random input, for the sanitizers to watch, checks that all
// instruction sets agree, and prints the results for tools/platforms to compare.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <numeric>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "brain/clusters.h"
#include "brain/sites.h"
#include "engine/comparison.h"
#include "engine/driver.h"
#include "engine/stress.h"
#include "linalg/band_reduction.h"
#include "linalg/eigensystem.h"
#include "linalg/pivoted_cholesky.h"
#include "linalg/products.h"
#include "linalg/triangular.h"
#include "linalg/tuned.h"
#include "representation/gram.h"
#include "representation/inspection.h"
#include "spectrum/contour_integrals.h"
#include "spectrum/sampling.h"
#include "spectrum/spectrum.h"

namespace {

using repcompare::Index;
using Results = std::map<std::string, std::vector<double>>;  // By part of the core.

Eigen::MatrixXd random_matrix(Index rows, Index cols, std::mt19937& random) {
  std::normal_distribution<double> normal;
  Eigen::MatrixXd matrix(rows, cols);
  std::generate_n(matrix.data(), matrix.size(), [&] { return normal(random); });
  return matrix;
}

repcompare::MatrixView view(const Eigen::MatrixXd& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols()};
}

void append(std::vector<double>& results, const Eigen::ArrayXXd& values) {
  results.insert(results.end(), values.data(), values.data() + values.size());
}

// Unrelated, nearly equal and low-rank kernels, which between them take every route.
std::vector<Eigen::MatrixXd> random_kernels(Index size, std::mt19937& random) {
  const Eigen::MatrixXd start = random_matrix(size, size + 2, random);
  std::vector<Eigen::MatrixXd> kernels = {
      start, start + 1e-5 * random_matrix(size, size + 2, random),
      random_matrix(size, size, random), random_matrix(size, 1, random)};
  for (Eigen::MatrixXd& kernel : kernels) kernel = kernel.lazyProduct(kernel.transpose()).eval();
  return kernels;
}

void run_comparison(const repcompare::Comparison& comparison, const repcompare::Readout& readout,
                    repcompare::Executor& executor, Results& results) {
  const Index last = comparison.kernels[0].rows() - 1;
  const repcompare::Sample subset{{0, last / 2, last}, {last, 0, last / 2}, {0.3, 3, false}, 2};
  for (const auto& samples :
       {std::vector<repcompare::Sample>{{{}, {}, readout, 1}}, std::vector(12, subset)}) {
    const auto rows = static_cast<Index>(samples.size() * comparison.pairs.size());
    Eigen::ArrayXXd values = Eigen::ArrayXXd::Zero(rows, Index{2} * repcompare::kQuantityCount);
    repcompare::Columns columns;
    for (Index quantity = 0; quantity < repcompare::kQuantityCount; ++quantity) {
      columns[quantity] = {&values(0, 2 * quantity), &values(0, 2 * quantity + 1)};
    }
    run_job(comparison, samples, {comparison_task(comparison, columns, executor)}, executor);
    append(results["comparison"], values);
    for (const std::string& name : repcompare::measures::names()) {
      const auto task =
          repcompare::measures::task({name, 1, 1}, comparison, samples, values.data(), executor);
      run_job(comparison, samples, {task}, executor);
      append(results[name], values.col(0));
    }
  }
}

void run_products(Index width, std::mt19937& random, repcompare::Executor& executor,
                  Results& results) {
  const auto rows = static_cast<Index>(1 + random() % 2500);
  const Eigen::MatrixXd features = random_matrix(rows, width, random);
  Eigen::MatrixXd product(width, width);
  repcompare::multiply(features.transpose(), features, product, executor);
  append(results["product"], product);

  const Eigen::VectorXi counts = features.col(0).cast<int>();
  repcompare::Representation columns;
  for (Index j = 0; j < width; ++j) columns.push_back({features.col(j).data(), nullptr, 0.5, 0.1});
  const std::vector<repcompare::Representation> both = {columns, {{nullptr, counts.data(), 1, 0}}};
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(width + 4, width + 4);
  repcompare::add_joint_gram(both, rows, gram, executor);
  append(results["gram"], gram);

  Eigen::MatrixXd kernel = Eigen::MatrixXd::Zero(width + 1, width + 1);
  repcompare::Representation wide;
  for (Index j = 0; j < rows; ++j) wide.push_back({features.data() + j * width, nullptr, 1, 0});
  repcompare::add_kernel(wide, true, kernel, executor);
  append(results["kernel"], kernel);
}

void run_factors(Index size, std::mt19937& random, repcompare::Executor& executor,
                 Results& results) {
  Eigen::MatrixXd symmetric(size, size);
  repcompare::outer_product(random_matrix(size, size / 2 + 1, random), symmetric, executor);
  const Eigen::MatrixXd low_rank = repcompare::pivoted_factor(symmetric, 1e-9, executor);
  append(results["pivoted"], low_rank.rowwise().squaredNorm());

  symmetric.diagonal().array() += 1;
  repcompare::PaddedMatrix factor(symmetric), band(symmetric);
  repcompare::cholesky(factor, executor);
  append(results["inverse"], repcompare::invert_lower(factor, executor).view().rowwise().sum());

  repcompare::reduce_to_band(band, executor);
  repcompare::Array values =
      repcompare::eigenvalues(repcompare::tridiagonalise_band(band, executor));
  std::sort(values.data(), values.data() + size);
  append(results["band"], values);
}

// Large enough for threads to share the one pair.
void run_large_pair(std::mt19937& random, repcompare::Executor& executor, Results& results) {
  constexpr Index kSize = repcompare::kLargestInverted + 5;
  Eigen::MatrixXd first(kSize, kSize), second(kSize, kSize);
  repcompare::outer_product(random_matrix(kSize, 3, random), first, executor);
  repcompare::outer_product(random_matrix(kSize, 4, random), second, executor);
  const repcompare::Comparison pair{
      {{view(first), view(second)}, {{0, 1}}, {false, false}}, repcompare::Method::kExact, 0, 1};
  std::vector<double>& values = results["large pair"] = {0, 0, 0};
  repcompare::Columns columns;
  columns[repcompare::kTvd] = {&values[0], &values[2]};
  columns[repcompare::kBhattacharyya] = {&values[1], &values[2]};
  run_job(pair, {{{}, {}, {0.99, kSize, true}, 1}}, {comparison_task(pair, columns, executor)},
          executor);
}

// Three runs of four stimuli, with sites of fewer and of more voxels than trials, and an empty one.
void run_sites(unsigned seed, std::mt19937& random, repcompare::Executor& executor,
               Results& results) {
  using Source = repcompare::Whitening::Source;
  Eigen::MatrixXd responses = random_matrix(12, 30, random);
  responses(5, 2) = std::nan("");
  const Eigen::MatrixXd means = Eigen::MatrixXd::Constant(12, 1, 0.5);
  const Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(4, 4) / 2;
  repcompare::TrialDesign design{
      {0, 1, 2, 3, 3, 2, 1, 0, 1, 3, 0, 2}, {}, view(means), view(inverse)};
  for (Index t = 0; t < 12; t += 4)
    design.runs.push_back({{t, t + 1, t + 2, t + 3}, view(inverse), 3});
  std::vector<repcompare::Indices> sites = {{0, 2, 7}, {2}, repcompare::Indices(30)};
  std::iota(sites[2].begin(), sites[2].end(), 0);
  const auto source = static_cast<Source>(seed % 4);
  Eigen::MatrixXd noise = random_matrix(9, 30, random), kernels(16, 3);
  if (source == Source::kCovariance) noise = Eigen::MatrixXd::Identity(30, 30).array() + 0.3;
  repcompare::site_kernels(view(responses), design, {source, view(noise)}, sites, kernels.data(),
                           executor);
  append(results["sites"], kernels);
}

// Two models at five sites in a line, and a map of five points.
void run_clusters_and_map(std::mt19937& random, repcompare::Executor& executor, Results& results) {
  const repcompare::ClusterRule rule{{{1}, {0, 2}, {1, 3}, {2, 4}, {3}},
                                     repcompare::Array::Ones(10)};
  const Eigen::MatrixXd terms = random_matrix(10, 6, random);
  const Eigen::MatrixXd signs = random_matrix(6, 150, random).cwiseSign();
  append(results["clusters"], repcompare::flipped_maxima(view(terms), view(signs), rule, executor));
  const auto misfit =
      repcompare::map_misfit(terms.topLeftCorner(5, 2), terms.bottomRightCorner(5, 5));
  append(results["map"], misfit.gradient);
}

Results run_case(unsigned seed) {
  std::mt19937 random(seed);
  const Index size = seed < 18 ? seed + 1 : static_cast<Index>(1 + random() % 140);
  const auto kernels = random_kernels(size, random);
  repcompare::Comparison comparison{
      {{}, {{0, 1}, {0, 2}, {1, 3}, {3, 2}, {2, 2}}, {false, false, false, true}},
      static_cast<repcompare::Method>(seed % 3),
      300,
      seed % 4 == 0 ? 3 : 1};
  Results results;
  repcompare::Executor executor(3, [](double /*done*/) {});
  for (const Eigen::MatrixXd& kernel : kernels) {
    comparison.kernels.push_back(view(kernel));
    const auto facts = repcompare::inspect_kernel(
        comparison.kernels.back(),
        seed % 2 == 0 ? repcompare::Definiteness::kLowest : repcompare::Definiteness::kCheck,
        executor);
    results["inspection"].push_back(facts.lowest_eigenvalue);
  }

  const repcompare::Readout readout{seed % 5 == 0 ? 1e-4 : 0.4, static_cast<double>(size), false};
  run_comparison(comparison, readout, executor, results);
  const repcompare::Array contrasts =
      repcompare::contrasts({comparison.kernels[0], readout, executor},
                            {comparison.kernels[2], readout, executor}, std::nullopt, executor);
  append(results["gradient"], repcompare::exact_tvd_gradient(contrasts, 1));
  append(results["gradient"], repcompare::exact_divergence_gradient(contrasts, 2));
  append(results["gradient"],
         repcompare::sample_gradient(contrasts, {seed % 2 == 0, 300, 1, 7}, seed % 3 == 0));
  const Eigen::MatrixXd shifted =
      kernels[0] + kernels[0].norm() * Eigen::MatrixXd::Identity(size, size);
  const auto axes =
      repcompare::contrast_eigensystem(view(shifted), comparison.kernels[0], executor);
  results["eigensystem"].push_back(axes.values.sum());
  results["eigensystem"].push_back(
      repcompare::eigensystem(comparison.kernels[2], executor).vectors.norm());
  run_products(size, random, executor, results);
  // Once large enough for the blocked routes, and for threads to share them.
  run_factors(seed == 0 ? 410 : size, random, executor, results);
  if (seed == 1) run_large_pair(random, executor, results);
  run_sites(seed, random, executor, results);
  run_clusters_and_map(random, executor, results);
  return results;
}

bool agree(double first, double second) {
  if (std::isnan(first) || std::isnan(second)) return std::isnan(first) && std::isnan(second);
  return std::abs(first - second) <= 1e-8 * (1 + std::abs(first));
}

// Gives the results of the fastest, which users get.
Results run_with_every_instruction_set(unsigned seed) {
  Results expected;
  for (const std::string& name : repcompare::tuned::instruction_sets()) {
    repcompare::tuned::use_instruction_set(name);
    const Results found = run_case(seed);
    if (expected.empty()) expected = found;
    for (const auto& [part, values] : found) {
      const std::vector<double>& wanted = expected[part];
      if (std::equal(wanted.begin(), wanted.end(), values.begin(), values.end(), agree)) continue;
      std::ostringstream message;
      message << name << " disagrees on " << part << " in case " << seed;
      throw std::runtime_error(message.str());
    }
  }
  return expected;
}

void print(unsigned seed, const Results& results) {
  std::cout.precision(17);
  for (const auto& [part, values] : results) {
    for (const double value : values) std::cout << seed << '\t' << part << '\t' << value << '\n';
  }
}

// An exception from `poll` or from a task must stop the other tasks and reach the caller.
bool cancels(bool from_task) {
  repcompare::Executor executor(3, [=](double /*done*/) {
    if (!from_task) throw std::domain_error("poll");
  });
  try {
    executor.for_each(5, [=](Index task) {
      if (from_task && task == 2) throw std::domain_error("task");
      while (true) repcompare::throw_if_cancelled();
    });
  } catch (const std::domain_error&) {
    return true;
  }
  return false;
}

}  // namespace

int main(int /*count*/, char** arguments) try {
  for (unsigned seed = 0; seed < std::stoul(arguments[1]); ++seed) {
    print(seed, run_with_every_instruction_set(seed));
  }
  if (!cancels(false) || !cancels(true)) throw std::runtime_error("A failure was swallowed.");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
} catch (...) {
  return 1;
}
