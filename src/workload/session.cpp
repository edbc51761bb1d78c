#include "workload/session.h"

#include <algorithm>
#include <array>
#include <sched.h>

namespace ucxkit::workload {
namespace {

constexpr ucp_tag_t data_tag = 1;
constexpr ucp_tag_t barrier_tag = 2;
constexpr ucp_tag_t whole_tag = ~ucp_tag_t{0};
constexpr size_t max_window = 32;
constexpr size_t request_room = 1024;

void on_sent(void * /*request*/, ucs_status_t /*status*/, void * /*data*/) {}
void on_sent_legacy(void * /*request*/, ucs_status_t /*status*/) {}
void on_received(void * /*request*/, ucs_status_t /*status*/, const ucp_tag_recv_info_t * /*info*/,
                 void * /*data*/)
{
}
void on_received_legacy(void * /*request*/, ucs_status_t /*status*/, ucp_tag_recv_info_t * /*info*/) {}

/// How a request is passed and completed: each MPI has its own way.
enum class Style { plain, callback, own_request, legacy };

class Session {
public:
    Session(Peer *sender, Peer *receiver)
        : sender_(sender), receiver_(receiver), own_requests_((2 * max_window + 8) * request_room)
    {
        probe::require((sender != nullptr ? sender : receiver)->context->request_size <= request_room,
                       "making room for requests");
        if (receiver_ != nullptr) {
            ucp_am_handler_param_t handler{};
            handler.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                                 UCP_AM_HANDLER_PARAM_FIELD_ARG | UCP_AM_HANDLER_PARAM_FIELD_FLAGS;
            handler.flags = UCP_AM_FLAG_WHOLE_MSG;
            handler.cb = on_message;
            handler.arg = this;
            probe::require_ok(ucp_worker_set_am_recv_handler(receiver_->worker.handle, &handler),
                              "setting the message handler");
        }
    }

    void run(size_t weight)
    {
        struct Step {
            void (Session::*run)();
            size_t rarity;
        };
        constexpr std::array<Step, 9> steps = {{{&Session::tag_expected, 1},
                                                {&Session::tag_unexpected, 1},
                                                {&Session::active_messages, 1},
                                                {&Session::put, 1},
                                                {&Session::get, 1},
                                                {&Session::atomics, 1},
                                                {&Session::stream, 4},
                                                {&Session::tag_probed, 8},
                                                {&Session::tag_synchronous, 16}}};
        // Small messages are where UCX's own cost shows, and most messages are small.
        constexpr std::array<std::pair<size_t, size_t>, 9> sizes = {{{8, 1},
                                                                     {24, 4},
                                                                     {64, 4},
                                                                     {512, 8},
                                                                     {4096, 16},
                                                                     {16384, 64},
                                                                     {65536, 256},
                                                                     {524288, 2048},
                                                                     {max_message, 16384}}};
        barrier();
        for (const auto &[size, rarity] : sizes) {
            size_ = size;
            for (const Step &step : steps) {
                const size_t operations = std::max<size_t>(weight / rarity / step.rarity, 4);
                // Half of the operations go one at a time, as for latency; half in windows, as for rate.
                for (const size_t window : {size_t{1}, std::clamp<size_t>(operations / 8, 2, max_window)}) {
                    window_ = window;
                    for (size_t round = 0; round * window * 2 < operations; round++) {
                        style_ = static_cast<Style>(round % 4);
                        (this->*step.run)();
                        finish_requests();
                    }
                    flush();
                    barrier();
                }
            }
        }
    }

private:
    ucp_request_param_t parameters()
    {
        ucp_request_param_t params{};
        if (style_ == Style::callback) {
            params.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA;
            params.cb.send = on_sent;
        } else if (style_ == Style::own_request) {
            params.op_attr_mask = UCP_OP_ATTR_FIELD_REQUEST | UCP_OP_ATTR_FIELD_DATATYPE;
            params.datatype = ucp_dt_make_contig(1);
            params.request = &own_requests_.at(++own_requests_used_ * request_room);
        }
        return params;
    }

    void track(ucs_status_ptr_t request)
    {
        if (UCS_PTR_IS_PTR(request)) {
            pending_.push_back(request);
        } else {
            probe::require_ok(UCS_PTR_STATUS(request), "an operation");
        }
    }

    void progress()
    {
        unsigned events = receiver_ != nullptr ? ucp_worker_progress(receiver_->worker.handle) : 0;
        if (events == 0 && sender_ != nullptr && sender_ != receiver_) {
            events = ucp_worker_progress(sender_->worker.handle);
        }
        // The other process may be waiting for this core.
        if (events == 0 && (sender_ == nullptr || receiver_ == nullptr)) {
            sched_yield();
        }
    }

    void finish_requests()
    {
        while (!pending_.empty()) {
            void *request = pending_.back();
            pending_.pop_back();
            ucs_status_t status = UCS_OK;
            while ((status = ucp_request_check_status(request)) == UCS_INPROGRESS) {
                progress();
            }
            probe::require_ok(status, "a request");
            if (request < own_requests_.data() || request > &own_requests_.back()) {
                ucp_request_free(request);
            }
        }
        own_requests_used_ = 0;
    }

    /// Sends a whole window.
    void send_tagged()
    {
        for (size_t i = 0; sender_ != nullptr && i < window_; i++) {
            if (style_ == Style::legacy) {
                track(ucp_tag_send_nb(sender_->endpoint, sender_->buffer.data(), size_, ucp_dt_make_contig(1),
                                      data_tag, on_sent_legacy));
            } else {
                const ucp_request_param_t params = parameters();
                track(ucp_tag_send_nbx(sender_->endpoint, sender_->buffer.data(), size_, data_tag, &params));
            }
        }
    }

    void receive_one_tagged()
    {
        Peer &to = *receiver_;
        if (style_ == Style::legacy) {
            return track(ucp_tag_recv_nb(to.worker.handle, to.buffer.data(), size_, ucp_dt_make_contig(1),
                                         data_tag, whole_tag, on_received_legacy));
        }
        ucp_request_param_t params = parameters();
        params.cb.recv = on_received;
        track(ucp_tag_recv_nbx(to.worker.handle, to.buffer.data(), size_, data_tag, whole_tag, &params));
    }

    void barrier()
    {
        const ucp_request_param_t params{};
        for (Peer *peer : {sender_, receiver_}) {
            if (peer != nullptr) {
                track(ucp_tag_recv_nbx(peer->worker.handle, nullptr, 0, barrier_tag, whole_tag, &params));
                track(ucp_tag_send_nbx(peer->endpoint, nullptr, 0, barrier_tag, &params));
            }
        }
        finish_requests();
    }

    void flush()
    {
        const ucp_request_param_t params{};
        if (sender_ != nullptr) {
            track(window_ == 1 ? ucp_ep_flush_nbx(sender_->endpoint, &params)
                               : ucp_worker_flush_nbx(sender_->worker.handle, &params));
            finish_requests();
        }
    }

    void tag_expected()
    {
        for (size_t i = 0; receiver_ != nullptr && i < window_; i++) {
            receive_one_tagged();
        }
        send_tagged();
    }

    void tag_unexpected()
    {
        send_tagged();
        for (size_t i = 0; receiver_ != nullptr && i < window_; i++) {
            progress();
            receive_one_tagged();
        }
    }

    void tag_probed()
    {
        send_tagged();
        for (size_t i = 0; receiver_ != nullptr && i < window_; i++) {
            ucp_tag_recv_info_t info;
            ucp_tag_message_h message = nullptr;
            while ((message = ucp_tag_probe_nb(receiver_->worker.handle, data_tag, whole_tag, 1, &info)) ==
                   nullptr) {
                progress();
            }
            const ucp_request_param_t params{};
            track(ucp_tag_msg_recv_nbx(receiver_->worker.handle, receiver_->buffer.data(), info.length,
                                       message, &params));
        }
    }

    void tag_synchronous()
    {
        for (size_t i = 0; i < window_; i++) {
            if (sender_ != nullptr) {
                const ucp_request_param_t params = parameters();
                track(ucp_tag_send_sync_nbx(sender_->endpoint, sender_->buffer.data(), size_, data_tag,
                                            &params));
            }
            if (receiver_ != nullptr) {
                receive_one_tagged();
            }
        }
    }

    static ucs_status_t on_message(void *self, const void * /*header*/, size_t /*header_size*/, void *data,
                                   size_t size, const ucp_am_recv_param_t *about)
    {
        Session &session = *static_cast<Session *>(self);
        session.messages_received_++;
        if ((about->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV) != 0) {
            const ucp_request_param_t params{};
            session.track(ucp_am_recv_data_nbx(session.receiver_->worker.handle, data,
                                               session.receiver_->buffer.data(), size, &params));
            return UCS_INPROGRESS;
        }
        return UCS_OK;
    }

    void active_messages()
    {
        for (size_t i = 0; sender_ != nullptr && i < window_; i++) {
            const ucp_request_param_t params = parameters();
            const size_t header_size = style_ == Style::callback ? sizeof fetched_ : 0;
            track(ucp_am_send_nbx(sender_->endpoint, 0, &fetched_, header_size, sender_->buffer.data(), size_,
                                  &params));
        }
        messages_expected_ += window_;
        while (receiver_ != nullptr && messages_received_ < messages_expected_) {
            progress();
        }
    }

    void stream()
    {
        for (size_t i = 0; i < window_; i++) {
            ucp_request_param_t params{};
            if (sender_ != nullptr) {
                track(ucp_stream_send_nbx(sender_->endpoint, sender_->buffer.data(), size_, &params));
            }
            if (receiver_ != nullptr) {
                params.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS;
                params.flags = UCP_STREAM_RECV_FLAG_WAITALL;
                track(ucp_stream_recv_nbx(receiver_->endpoint, receiver_->buffer.data(), size_, &streamed_,
                                          &params));
            }
        }
    }

    void put()
    {
        for (size_t i = 0; sender_ != nullptr && i < window_; i++) {
            const ucp_request_param_t params = parameters();
            track(ucp_put_nbx(sender_->endpoint, sender_->buffer.data(), size_, sender_->remote_window,
                              sender_->remote_key, &params));
        }
        finish_requests();
        if (style_ == Style::callback) {
            flush();
        }
    }

    void get()
    {
        for (size_t i = 0; sender_ != nullptr && i < window_; i++) {
            const ucp_request_param_t params = parameters();
            track(ucp_get_nbx(sender_->endpoint, sender_->buffer.data(), size_, sender_->remote_window,
                              sender_->remote_key, &params));
        }
    }

    void atomics()
    {
        for (size_t i = 0; sender_ != nullptr && size_ <= 64 && i < window_; i++) {
            const bool fetches = style_ == Style::callback || style_ == Style::legacy;
            ucp_request_param_t params{};
            params.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE | (fetches ? UCP_OP_ATTR_FIELD_REPLY_BUFFER : 0);
            params.datatype = ucp_dt_make_contig(size_ == 64 ? 4 : 8);
            params.reply_buffer = &fetched_;
            track(ucp_atomic_op_nbx(
                sender_->endpoint, style_ == Style::legacy ? UCP_ATOMIC_OP_CSWAP : UCP_ATOMIC_OP_ADD,
                sender_->buffer.data(), 1, sender_->remote_window, sender_->remote_key, &params));
        }
    }

    Peer *sender_;
    Peer *receiver_;
    size_t size_ = 0;
    size_t window_ = 1;
    Style style_ = Style::plain;
    std::vector<void *> pending_;
    std::vector<char> own_requests_;
    size_t own_requests_used_ = 0;
    size_t messages_received_ = 0;
    size_t messages_expected_ = 0;
    size_t streamed_ = 0;
    uint64_t fetched_ = 0;
};

} // namespace

void run_session(Peer *sender, Peer *receiver, size_t weight)
{
    Session(sender, receiver).run(weight);
}

} // namespace ucxkit::workload
