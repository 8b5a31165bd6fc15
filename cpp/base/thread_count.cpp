#include "base/thread_count.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace cvsvm {
namespace {

constexpr long kMostThreads = 1024;

std::atomic<int> chosen_count{-1};

long default_count() {
    static const long from_environment = [] {
        const char* text = std::getenv("OMP_NUM_THREADS");
        return text ? std::strtol(text, nullptr, 10) : 0;
    }();
    if (from_environment > 0) return from_environment;
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return static_cast<long>(std::thread::hardware_concurrency());
}

}  // namespace

int thread_count() {
    const long chosen = chosen_count;
    return static_cast<int>(std::clamp(chosen < 0 ? default_count() : chosen, 1L, kMostThreads));
}

void set_thread_count(int count) { chosen_count = count; }

}  // namespace cvsvm
