#include "executor.h"

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace repcompare {
namespace {

constexpr std::chrono::milliseconds kPollInterval(100);

// About a third of a millisecond.
constexpr double kOperationsWorthThreads = 1e7;

struct Cancelled {};

// Null outside worker threads.
thread_local const std::atomic<bool>* stop_flag = nullptr;

}  // namespace

void throw_if_cancelled() {
  if (stop_flag != nullptr && stop_flag->load(std::memory_order_relaxed)) throw Cancelled();
}

void wait_for(const std::atomic<std::ptrdiff_t>& counter, std::ptrdiff_t value) {
  while (counter.load(std::memory_order_acquire) < value) {
    throw_if_cancelled();
    std::this_thread::yield();
  }
}

void Executor::poll_if_due() {
  if (std::chrono::steady_clock::now() < last_poll_ + kPollInterval) return;
  poll_(done_);
  last_poll_ = std::chrono::steady_clock::now();
}

void Executor::share(double operations, std::ptrdiff_t count,
                     const std::function<void(std::ptrdiff_t)>& task) {
  if (stop_flag != nullptr || operations > kOperationsWorthThreads) return for_each(count, task);
  for (std::ptrdiff_t index = 0; index < count; ++index) task(index);
  poll_if_due();
}

void Executor::for_each_matrix(double size, std::ptrdiff_t count,
                               const std::function<void(std::ptrdiff_t)>& task) {
  if (!shares_threads(size, count)) return share(size * size * (size + 100) * count, count, task);
  for (std::ptrdiff_t index = 0; index < count; ++index) task(index);
}

bool Executor::shares_threads(double size, std::ptrdiff_t count) const {
  return size > 3000 || (size > 600 && 2 * count <= threads());
}

int Executor::threads() const { return stop_flag == nullptr ? threads_ : 1; }

void Executor::for_each(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& task) {
  std::atomic<std::ptrdiff_t> next{0};
  const auto take_tasks = [&] {
    for (std::ptrdiff_t index = next++; index < count; index = next++) {
      throw_if_cancelled();
      task(index);
    }
  };
  if (stop_flag != nullptr) return take_tasks();

  std::atomic<bool> stop{false};
  const auto work = [&] {
    stop_flag = &stop;
    try {
      take_tasks();
    } catch (const Cancelled&) {
      // Whoever raised the flag carries the cause.
    } catch (...) {
      stop = true;
      stop_flag = nullptr;
      throw;
    }
    stop_flag = nullptr;
  };

  std::vector<std::future<void>> workers;  // Their destructors join the threads.
  workers.reserve(static_cast<std::size_t>(std::min<std::ptrdiff_t>(threads_, count)));
  try {
    for (int worker = 0; worker < threads_ && worker < count; ++worker) {
      workers.push_back(std::async(std::launch::async, work));
    }
    for (auto& worker : workers) {
      bool finished = false;
      while (!finished) {
        finished = worker.wait_until(last_poll_ + kPollInterval) == std::future_status::ready;
        poll_if_due();
      }
      worker.get();
    }
  } catch (...) {
    stop = true;
    throw;
  }
}

}  // namespace repcompare
