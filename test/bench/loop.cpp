// UCX's own cost: 8-byte operations between two workers of one process, over
// shared memory. Prints "CASE NANOSECONDS". It takes no part in training.
#include "../../src/workload/peer.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_ZERO_STATS
#define CALLGRIND_DUMP_STATS_AT(name)
#endif

using workload::Peer;
using workload::require_ok;

namespace {

template <typename Operation> void measure(const char *name, long count, Operation operation)
{
    for (long i = 0; i < count / 10; i++) {
        operation();
    }
    // The best of several short stretches: noise only ever adds time.
    constexpr long stretches = 50;
    double best = 1e30;
    CALLGRIND_ZERO_STATS;
    for (long stretch = 0; stretch < stretches; stretch++) {
        const auto start = std::chrono::steady_clock::now();
        for (long i = 0; i < count / stretches; i++) {
            operation();
        }
        const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
        best = std::min(best, time.count() * stretches / static_cast<double>(count));
    }
    CALLGRIND_DUMP_STATS_AT(name);
    printf("%s %.3f\n", name, best);
}

ucs_status_t count_message(void *count, const void * /*header*/, size_t /*header_size*/, void * /*data*/,
                           size_t /*size*/, const ucp_am_recv_param_t * /*about*/)
{
    ++*static_cast<long *>(count);
    return UCS_OK;
}

} // namespace

int main(int argc, char **argv)
{
    const long count = argc > 1 ? strtol(argv[1], nullptr, 10) : 1000000;
    Peer a("self,sm", UCS_THREAD_MODE_SINGLE);
    Peer b("self,sm", UCS_THREAD_MODE_SINGLE);
    a.connect(b.card());
    b.connect(a.card());

    long sent = 0;
    long arrived = 0;
    ucp_am_handler_param_t handler{};
    handler.field_mask =
        UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG;
    handler.id = 3;
    handler.cb = count_message;
    handler.arg = &arrived;
    require_ok(ucp_worker_set_am_recv_handler(b.worker, &handler), "setting the handler");

    const auto wait = [&](ucs_status_ptr_t request) {
        if (!UCS_PTR_IS_PTR(request)) {
            return request == nullptr ? void() : require_ok(UCS_PTR_STATUS(request), "an operation");
        }
        while (ucp_request_check_status(request) == UCS_INPROGRESS) {
            if (ucp_worker_progress(b.worker) == 0) {
                ucp_worker_progress(a.worker);
            }
        }
        ucp_request_free(request);
    };
    const ucp_request_param_t plain{};
    ucp_request_param_t atomic{};
    atomic.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE;
    atomic.datatype = ucp_dt_make_contig(8);
    uint64_t out = 1;
    uint64_t in = 0;
    const ucp_tag_t tag = 77;
    const ucp_tag_t mask = ~ucp_tag_t{0};

    measure("tag_expected", count, [&] {
        void *receive = ucp_tag_recv_nbx(b.worker, &in, 8, tag, mask, &plain);
        wait(ucp_tag_send_nbx(a.endpoint, &out, 8, tag, &plain));
        wait(receive);
    });
    measure("tag_unexpected", count, [&] {
        wait(ucp_tag_send_nbx(a.endpoint, &out, 8, tag, &plain));
        ucp_worker_progress(b.worker);
        wait(ucp_tag_recv_nbx(b.worker, &in, 8, tag, mask, &plain));
    });
    measure("active_message", count, [&] {
        wait(ucp_am_send_nbx(a.endpoint, 3, nullptr, 0, &out, 8, &plain));
        for (sent++; arrived < sent;) {
            ucp_worker_progress(b.worker);
        }
    });
    measure("put", count,
            [&] { wait(ucp_put_nbx(a.endpoint, &out, 8, a.remote_window, a.remote_key, &plain)); });
    measure("get", count,
            [&] { wait(ucp_get_nbx(a.endpoint, &in, 8, a.remote_window, a.remote_key, &plain)); });
    measure("atomic_add", count, [&] {
        wait(ucp_atomic_op_nbx(a.endpoint, UCP_ATOMIC_OP_ADD, &out, 1, a.remote_window, a.remote_key,
                               &atomic));
    });
    return 0;
}
