#include "base/team.h"

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "base/thread_count.h"

namespace cvsvm {
namespace {

using namespace std::chrono_literals;

constexpr auto kObservationInterval = 40ms;
constexpr auto kSpinTime = 2ms;  // Outlasts the serial part of a solver's round.
constexpr int kLockTries = 50;
constexpr double kCyclesToHire = 1e6;
constexpr double kCyclesToShare = 4e4;
constexpr double kProgressUnit = 1e-15;

thread_local int loop_depth = 0;

// A thread's own variables, and its exception state, are allocated on first use, and the process
// aborts if that fails. So the first use must not be left until memory has run out.
void claim_thread_storage() {
    [[maybe_unused]] const volatile int used = std::uncaught_exceptions() + loop_depth;
}

// By malloc, since even a `new` that returns null throws on the way.
bool has_spare_memory() {
    void* const volatile block = std::malloc(size_t{64} << 10);
    const bool has_some = block != nullptr;
    std::free(block);
    return has_some;
}

}  // namespace

struct Team::Loop {
    const std::function<void(size_t)>& body;
    const size_t count;
    const int depth;
    std::atomic<size_t> next{0};
    std::atomic<int> helpers{0};
};

Team::Team(Observer observer, Threads threads)
    : observer_(std::move(observer)), size_(threads == Threads::one ? 1 : 0) {
    claim_thread_storage();
}

Team::~Team() {
    if (workers_.empty()) return;
    dismissed_ = true;
    wake_sleepers();
    for (std::thread& worker : workers_) worker.join();
}

void Team::checkpoint() {
    observe();
    if (failed_) std::rethrow_exception(failure_);
}

void Team::advance(double fraction) {
    progress_ += static_cast<std::int64_t>(fraction / kProgressUnit);
}

size_t Team::threads_for(double cycles) {
    if (cycles < (hired_ ? kCyclesToShare : kCyclesToHire)) return 1;
    if (size_ == 0) size_ = thread_count();
    return static_cast<size_t>(size_);
}

void Team::share(size_t count, const std::function<void(size_t)>& body) {
    Loop loop{body, count, loop_depth + 1};
    {
        const auto held = lock();
        hire(std::min<size_t>(count, size_) - 1);
        open_loops_.push_back(&loop);
    }
    ++loops_opened_;
    wake_sleepers();
    work_on(loop);
    {
        const auto held = lock();
        open_loops_.erase(std::find(open_loops_.begin(), open_loops_.end(), &loop));
    }
    // Only deeper loops are helped meanwhile: an item of a shallower one could take far longer
    // than the wait.
    for (unsigned seen = loops_opened_; loop.helpers > 0; seen = loops_opened_) {
        if (!help(loop.depth + 1))
            wait_until([&] { return loop.helpers == 0 || loops_opened_ != seen; });
        observe();
    }
    checkpoint();
}

void Team::hire(size_t wanted) {
    hired_ = true;
    try {
        while (workers_.size() < wanted) workers_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
        size_ = static_cast<int>(workers_.size()) + 1;  // The system has no more; make do.
    }
}

void Team::serve() {
    if (!has_spare_memory()) return;  // The others take its share of the items.
    claim_thread_storage();
    for (unsigned seen = loops_opened_; !dismissed_; seen = loops_opened_) {
        if (!help(0)) wait_until([&] { return dismissed_ || loops_opened_ != seen; });
    }
}

bool Team::help(int least_depth) {
    Loop* loop = nullptr;
    {
        const auto held = lock();
        const auto found = std::find_if(open_loops_.begin(), open_loops_.end(), [&](Loop* open) {
            return open->depth >= least_depth && open->next < open->count;
        });
        if (found == open_loops_.end()) return false;
        loop = *found;
        ++loop->helpers;
    }
    work_on(*loop);
    if (--loop->helpers == 0) wake_sleepers();
    return true;
}

void Team::work_on(Loop& loop) {
    const int outer_depth = std::exchange(loop_depth, loop.depth);
    try {
        for (size_t i; (i = loop.next++) < loop.count;) {
            checkpoint();
            loop.body(i);
        }
    } catch (...) {
        loop.next = loop.count;
        fail(std::current_exception());
    }
    loop_depth = outer_depth;
}

// Spins by yielding, so that the core goes to any thread that has real work. It may return early.
template <class Condition>
void Team::wait_until(const Condition& is_met) {
    for (const auto end = Clock::now() + kSpinTime; Clock::now() < end;) {
        if (is_met()) return;
        std::this_thread::yield();
    }
    auto held = lock();
    ++sleepers_;
    changed_.wait_for(held, kObservationInterval, is_met);
    --sleepers_;
}

void Team::wake_sleepers() {
    if (sleepers_ == 0) return;
    const auto held = lock();  // One that has just counted itself is asleep once this is free.
    changed_.notify_all();
}

// The mutex is held for far less time than a sleeping thread takes to wake.
std::unique_lock<std::mutex> Team::lock() {
    for (int tries = 0; tries < kLockTries; ++tries) {
        if (mutex_.try_lock()) return {mutex_, std::adopt_lock};
        std::this_thread::yield();
    }
    return std::unique_lock(mutex_);
}

void Team::observe() {
    if (!observer_ || failed_ || std::this_thread::get_id() != owner_) return;
    const auto now = Clock::now();
    if (now < next_observation_) return;
    const bool is_first = next_observation_ == Clock::time_point{};
    next_observation_ = now + kObservationInterval;
    if (is_first) return;
    try {
        observer_(std::min(1.0, static_cast<double>(progress_) * kProgressUnit));
    } catch (...) {
        fail(std::current_exception());
    }
}

void Team::fail(std::exception_ptr failure) {
    const auto held = lock();
    if (failed_) return;
    failure_ = std::move(failure);
    failed_ = true;
}

}  // namespace cvsvm
