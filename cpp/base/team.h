#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/views.h"

namespace cvsvm {

// The threads of one call into the engine, with its cancellation and progress.
//
// Threads start when work first needs them and end with the call, so a fork finds none. Loops
// nest: a thread with nothing to do joins any open loop. Items are claimed one at a time, so a
// thread that the system is not running holds nobody up unless it is inside an item.
class Team {
  public:
    // Told the fraction done every few hundredths of a second, on the thread that made the team.
    // It cancels the call by throwing.
    using Observer = std::function<void(double)>;

    enum class Threads { many, one };

    explicit Team(Observer observer, Threads threads = Threads::many);
    ~Team();

    // Calls body(i) for each i below count. `cycles` is a rough cost of the whole loop, which runs
    // on this thread alone when that is too small to share. The first exception is rethrown here.
    template <class Body>
    void for_each(size_t count, double cycles, const Body& body) {
        if (count > 1 && threads_for(cycles) > 1) return share(count, std::cref(body));
        for (size_t i = 0; i < count; ++i) {
            if (cycles > kCyclesBetweenChecks) checkpoint();
            body(i);
        }
    }

    // Calls body(first, last) on consecutive ranges of `step` items.
    template <class Body>
    void for_ranges(size_t count, size_t step, double cycles, const Body& body) {
        for_each(divide_up(count, step), cycles, [&](size_t i) {
            const size_t first = i * step;
            body(first, step < count - first ? first + step : count);
        });
    }

    // The same with as few ranges as keep every thread busy, each of at most `most` items and, but
    // for the last, a multiple of `unit`. No result may depend on where they end.
    template <class Body>
    void for_parts(size_t count, size_t unit, size_t most, double cycles, const Body& body) {
        const size_t threads = threads_for(cycles);
        const size_t parts = round_up(divide_up(count, most), threads > 1 ? 2 * threads : 1);
        if (count > 0) for_ranges(count, round_up(divide_up(count, parts), unit), cycles, body);
    }

    // How many threads a loop of this cost may have. No result may depend on it.
    size_t threads_for(double cycles);

    // Throws if the call has been cancelled, or has failed on another thread.
    void checkpoint();

    // Adds to the fraction of the call that is done.
    void advance(double fraction);

  private:
    struct Loop;
    using Clock = std::chrono::steady_clock;

    static constexpr double kCyclesBetweenChecks = 1e6;

    void share(size_t count, const std::function<void(size_t)>& body);
    void hire(size_t wanted);
    void serve();
    bool help(int least_depth);
    void work_on(Loop& loop);
    template <class Condition>
    void wait_until(const Condition& is_met);
    void wake_sleepers();
    std::unique_lock<std::mutex> lock();
    void observe();
    void fail(std::exception_ptr failure);

    const Observer observer_;
    const std::thread::id owner_ = std::this_thread::get_id();
    Clock::time_point next_observation_;
    std::atomic<int> size_;  // Zero until it is needed, as asking the system takes a while.
    std::atomic<std::int64_t> progress_{0};
    std::atomic<bool> hired_{false}, failed_{false}, dismissed_{false};
    std::atomic<unsigned> loops_opened_{0}, sleepers_{0};

    std::mutex mutex_;  // Guards all that follows.
    std::condition_variable changed_;
    std::vector<std::thread> workers_;
    std::vector<Loop*> open_loops_;
    std::exception_ptr failure_;
};

}  // namespace cvsvm
