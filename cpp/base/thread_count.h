#pragma once

namespace cvsvm {

// How many threads a call may use. The default is OMP_NUM_THREADS, or else the number of
// processors that this process may run on.
int thread_count();

// As cv::setNumThreads: 0 turns threading off and a negative count restores the default.
void set_thread_count(int count);

}  // namespace cvsvm
