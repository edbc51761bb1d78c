// UCX's own cost: operations between two workers of one process, over shared memory.
// Prints "CASE NANOSECONDS". It takes no part in training.
//   loop [COUNT]  each operation at 8 bytes
//   loop sizes    each that carries data, from 8 bytes to 64 KiB
#include "probe/peer.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ucp/api/ucp.h>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_ZERO_STATS
#define CALLGRIND_DUMP_STATS_AT(name)
#endif

using ucxkit::probe::Peer;
using ucxkit::probe::require_ok;

namespace {

template <typename Operation> void measure(const std::string &name, long count, Operation operation)
{
    for (long i = 0; i < count / 10; i++) {
        operation();
    }
    // The best of several short stretches: noise only ever adds time.
    constexpr long stretches = 50;
    const long length = count / stretches;
    double best = 1e30;
    CALLGRIND_ZERO_STATS;
    for (long stretch = 0; stretch < stretches; stretch++) {
        const auto start = std::chrono::steady_clock::now();
        for (long i = 0; i < length; i++) {
            operation();
        }
        const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
        best = std::min(best, time.count() / static_cast<double>(length));
    }
    CALLGRIND_DUMP_STATS_AT(name.c_str());
    printf("%s %.3f\n", name.c_str(), best);
}

class Loop {
public:
    Loop()
    {
        a_.connect(b_.card());
        b_.connect(a_.card());
        ucp_am_handler_param_t handler{};
        handler.field_mask =
            UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG;
        handler.id = message_id;
        handler.cb = count_message;
        handler.arg = &arrived_;
        require_ok(ucp_worker_set_am_recv_handler(b_.worker.handle, &handler), "setting the handler");
    }

    void measure_transfers(size_t size, long count, const std::string &suffix)
    {
        void *out = a_.buffer.data();
        void *in = b_.buffer.data();
        const ucp_request_param_t plain{};
        // The handler would drop the data of a rendezvous.
        ucp_request_param_t eager{};
        eager.op_attr_mask = size > 1024 ? UCP_OP_ATTR_FIELD_FLAGS : 0;
        eager.flags = UCP_AM_SEND_FLAG_EAGER;

        measure("tag_expected" + suffix, count, [&] {
            void *receive = ucp_tag_recv_nbx(b_.worker.handle, in, size, tag, mask, &plain);
            wait(ucp_tag_send_nbx(a_.endpoint, out, size, tag, &plain));
            wait(receive);
        });
        measure("tag_unexpected" + suffix, count, [&] {
            void *send = ucp_tag_send_nbx(a_.endpoint, out, size, tag, &plain);
            ucp_worker_progress(b_.worker.handle);
            wait(ucp_tag_recv_nbx(b_.worker.handle, in, size, tag, mask, &plain));
            wait(send);
        });
        measure("active_message" + suffix, count, [&] {
            wait(ucp_am_send_nbx(a_.endpoint, message_id, nullptr, 0, out, size, &eager));
            for (sent_++; arrived_ < sent_;) {
                ucp_worker_progress(b_.worker.handle);
            }
        });
        measure("put" + suffix, count,
                [&] { wait(ucp_put_nbx(a_.endpoint, out, size, a_.remote_window, a_.remote_key, &plain)); });
        measure("get" + suffix, count,
                [&] { wait(ucp_get_nbx(a_.endpoint, in, size, a_.remote_window, a_.remote_key, &plain)); });
    }

    void measure_atomics(long count)
    {
        const uint64_t one = 1;
        ucp_request_param_t atomic{};
        atomic.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE;
        atomic.datatype = ucp_dt_make_contig(8);
        measure("atomic_add", count, [&] {
            wait(ucp_atomic_op_nbx(a_.endpoint, UCP_ATOMIC_OP_ADD, &one, 1, a_.remote_window, a_.remote_key,
                                   &atomic));
        });
    }

private:
    static constexpr size_t capacity = 4UL << 20U;
    static constexpr unsigned message_id = 3;
    static constexpr ucp_tag_t tag = 77;
    static constexpr ucp_tag_t mask = ~ucp_tag_t{0};

    static ucs_status_t count_message(void *count, const void * /*header*/, size_t /*header_size*/,
                                      void * /*data*/, size_t /*size*/, const ucp_am_recv_param_t * /*about*/)
    {
        ++*static_cast<long *>(count);
        return UCS_OK;
    }

    void wait(ucs_status_ptr_t request) const
    {
        if (!UCS_PTR_IS_PTR(request)) {
            return request == nullptr ? void() : require_ok(UCS_PTR_STATUS(request), "an operation");
        }
        while (ucp_request_check_status(request) == UCS_INPROGRESS) {
            if (ucp_worker_progress(b_.worker.handle) == 0) {
                ucp_worker_progress(a_.worker.handle);
            }
        }
        ucp_request_free(request);
    }

    Peer a_{"self,sm", ucxkit::probe::Threads::single, capacity};
    Peer b_{"self,sm", ucxkit::probe::Threads::single, capacity};
    long sent_ = 0;
    long arrived_ = 0;
};

} // namespace

int main(int argc, char **argv)
{
    const std::string argument = argc > 1 ? argv[1] : "1000000";
    Loop loop;
    if (argument == "sizes") {
        // Closely spaced where a compiler's ways of copying, and UCX's protocols, take over from each other.
        for (const long size :
             {8, 16, 24, 32, 48, 64, 80, 96, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 65536}) {
            loop.measure_transfers(size, 100'000'000 / (size + 500), "_" + std::to_string(size) + "B");
        }
    } else {
        loop.measure_transfers(8, std::stol(argument), "");
        loop.measure_atomics(std::stol(argument));
    }
    return 0;
}
