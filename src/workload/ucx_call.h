#pragma once

#include <ucp/api/ucp.h>

namespace ucxkit::workload {

/// A function of the UCX in this process. Ends the program if there is none of that name.
void *find_in_ucx(const char *name);

} // namespace ucxkit::workload

/// Stands for a function of UCX, and needs no UCX at link time: ucx-tune picks one when it runs.
#define UCX_CALL(name)                                                                                       \
    ([] {                                                                                                    \
        static const auto function = reinterpret_cast<decltype(&(name))>(workload::find_in_ucx(#name));      \
        return function;                                                                                     \
    }())
