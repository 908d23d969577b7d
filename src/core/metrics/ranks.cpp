// Rank correlations between RDMs.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "metrics/forms.h"

namespace repcompare::measures {
namespace {

using Position = std::uint32_t;  // Enough for the RDM of 90,000 stimuli.

struct Entry {
  double value;
  Position position;
};

// Calls step(0), ..., step(count - 1). An RDM can have a hundred million entries.
template <class Step>
void cancellable_loop(Index count, const Step& step) {
  for (Index i = 0; i < count; ++i) {
    if (i % 4096 == 0) throw_if_cancelled();
    step(i);
  }
}

// Deals the entries into buckets of equal width and sorts each. That is several times faster than
// one sort, and can be cancelled.
std::vector<Entry> sorted_entries(const Array& values) {
  const Index buckets = values.size() / 4 + 1;
  const double least = values.minCoeff();
  const double density = static_cast<double>(buckets - 1) / (values.maxCoeff() - least + kRounding);
  const auto bucket = [&](Index i) { return static_cast<Index>((values[i] - least) * density); };
  std::vector<Position> starts(buckets + 1);
  cancellable_loop(values.size(), [&](Index i) { ++starts[bucket(i)]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Entry> entries(values.size());
  cancellable_loop(values.size(), [&](Index i) {
    entries[--starts[bucket(i)]] = {values[i], static_cast<Position>(i)};
  });
  cancellable_loop(buckets, [&](Index b) {
    std::sort(entries.begin() + starts[b], entries.begin() + starts[b + 1],
              [](const Entry& left, const Entry& right) { return left.value < right.value; });
  });
  return entries;
}

// An RDM's entries in rising order, and where each run of tied ones ends. Entries that differ only
// by rounding tie, so that a categorical model's ties survive the way through its kernel.
struct Ranking {
  std::vector<Position> order, ends;

  explicit Ranking(const Input& input) {
    const std::vector<Entry> entries = sorted_entries(squared_distances(input));
    order.reserve(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      order.push_back(entries[i].position);
      if (i + 1 == entries.size() || entries[i + 1].value - entries[i].value > kRounding) {
        ends.push_back(static_cast<Position>(i + 1));
      }
    }
  }

  // Calls visit(begin, end) with each run's part of `order`.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    cancellable_loop(ends.size(),
                     [&](Index run) { visit(run == 0 ? 0 : ends[run - 1], ends[run]); });
  }
};

// Tied entries share their mean rank.
Array centred_ranks(const Input& input) {
  const Ranking ranking(input);
  Array ranks(ranking.order.size());
  ranking.for_each_run([&](Index begin, Index end) {
    const double rank = static_cast<double>(begin + end - ranks.size()) / 2;
    for (Index i = begin; i < end; ++i) ranks[ranking.order[i]] = rank;
  });
  return ranks;
}

class RhoA : public Summary {
 public:
  explicit RhoA(const Input& input) : ranks_(centred_ranks(input)) {}

  double distance(const Summary& other, Executor& /*executor*/) const override {
    const auto count = static_cast<double>(ranks_.size());
    const double product = (ranks_ * static_cast<const RhoA&>(other).ranks_).sum();
    return std::clamp(1 - 12 * product / (count * (count * count - 1)), 0.0, 2.0);
  }

 private:
  Array ranks_;
};

// Counts the levels added so far that lie below a given one, in logarithmic time (Fenwick's tree).
class Tally {
 public:
  explicit Tally(std::size_t levels) : equal_(levels), tree_(levels + 1) {}

  void add(Position level) {
    ++total_;
    ++equal_[level];
    for (std::size_t node = level + 1; node < tree_.size(); node += node & -node) ++tree_[node];
  }

  std::int64_t below_less_above(Position level) const {
    std::int64_t below = 0;
    for (std::size_t node = level; node > 0; node &= node - 1) below += tree_[node];
    return 2 * below + equal_[level] - total_;
  }

 private:
  std::vector<Position> equal_, tree_;
  std::int64_t total_ = 0;
};

class TauA : public Summary {
 public:
  explicit TauA(const Input& input) : ranking_(input), levels_(ranking_.order.size()) {
    Position level = 0;
    ranking_.for_each_run([&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) levels_[ranking_.order[i]] = level;
      ++level;
    });
  }

  // Goes up this RDM, and holds each entry of the other against those that came strictly before.
  double distance(const Summary& summary, Executor& /*executor*/) const override {
    const auto& other = static_cast<const TauA&>(summary);
    std::vector<Position> levels(levels_.size());
    cancellable_loop(levels.size(), [&](Index i) { levels[i] = other.levels_[ranking_.order[i]]; });
    Tally tally(other.ranking_.ends.size());
    std::int64_t agreement = 0;
    ranking_.for_each_run([&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) agreement += tally.below_less_above(levels[i]);
      for (Index i = begin; i < end; ++i) tally.add(levels[i]);
    });
    const auto count = static_cast<double>(levels.size());
    return 1 - static_cast<double>(agreement) / (count * (count - 1) / 2);
  }

 private:
  Ranking ranking_;
  std::vector<Position> levels_;  // Each entry's run.
};

}  // namespace

Prepared ranked_rdm_chord(const Input& input, Executor& /*executor*/) {
  return input.size() < 3 ? nullptr : as_direction(centred_ranks(input), 0);
}

Prepared rho_a(const Input& input, Executor& /*executor*/) {
  return input.size() < 3 ? nullptr : std::make_unique<RhoA>(input);
}

Prepared tau_a(const Input& input, Executor& /*executor*/) {
  return input.size() < 3 ? nullptr : std::make_unique<TauA>(input);
}

}  // namespace repcompare::measures
