/*
 * Two processes exchange tagged messages of 8 bytes to 1 MiB over UCX, and
 * check every byte. With any argument, it first lists the transports.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <ucp/api/ucp.h>
#include <unistd.h>

#ifndef MAX_SECONDS
#define MAX_SECONDS 100
#endif

enum { max_address = 65536, max_message = 1 << 20 };

static ucp_worker_h worker;

static void require(int ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "ping: %s failed\n", what);
        exit(1);
    }
}

static void finish(ucs_status_ptr_t request, const char *what)
{
    ucs_status_t status = UCS_PTR_STATUS(request);
    if (UCS_PTR_IS_PTR(request)) {
        while ((status = ucp_request_check_status(request)) == UCS_INPROGRESS) {
            ucp_worker_progress(worker);
        }
        ucp_request_free(request);
    }
    require(status == UCS_OK, what);
}

static ucp_ep_h connect_to_peer(int channel)
{
    static char peer[max_address];
    ucp_ep_params_t params = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS};
    ucp_address_t *address;
    size_t length;
    ucp_ep_h endpoint;

    require(ucp_worker_get_address(worker, &address, &length) == UCS_OK, "ucp_worker_get_address");
    require(write(channel, address, length) > 0 && read(channel, peer, sizeof peer) > 0,
            "the exchange of addresses");
    ucp_worker_release_address(worker, address);
    params.address = (ucp_address_t *)peer;
    require(ucp_ep_create(worker, &params, &endpoint) == UCS_OK, "ucp_ep_create");
    return endpoint;
}

static int exchange_messages(ucp_ep_h endpoint)
{
    static unsigned char sent[max_message], received[max_message];
    ucp_request_param_t params = {0};
    int count = 0;

    for (size_t size = 8; size <= max_message; size *= 2, count++) {
        for (size_t i = 0; i < size; i++) {
            sent[i] = (unsigned char)(i * 7 + count + 1);
        }
        ucs_status_ptr_t receive = ucp_tag_recv_nbx(worker, received, size, size, -1, &params);
        finish(ucp_tag_send_nbx(endpoint, sent, size, size, &params), "a send");
        finish(receive, "a receive");
        require(memcmp(sent, received, size) == 0, "the comparison of a message");
    }
    return count;
}

int main(int argc, char **argv)
{
    ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES, .features = UCP_FEATURE_TAG};
    ucp_worker_params_t worker_params = {0};
    ucp_context_h context;
    int channels[2], status;
    char done = 0;

    (void)argv;
    require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, channels) == 0, "socketpair");
    pid_t child = fork();
    require(child >= 0, "fork");
    int channel = channels[child == 0];
    close(channels[child != 0]);
    alarm(MAX_SECONDS); /* Ends this process if the other one dies. */

    require(ucp_init(&params, NULL, &context) == UCS_OK, "ucp_init");
    require(ucp_worker_create(context, &worker_params, &worker) == UCS_OK, "ucp_worker_create");
    if (argc > 1 && child != 0) {
        ucp_context_print_info(context, stdout);
    }
    int count = exchange_messages(connect_to_peer(channel));

    /* The peer may need this worker until it has finished too. */
    require(write(channel, &done, 1) == 1, "the farewell");
    while (recv(channel, &done, 1, MSG_DONTWAIT) < 0) {
        ucp_worker_progress(worker);
    }
    ucp_worker_destroy(worker);
    ucp_cleanup(context);
    if (child != 0) {
        require(wait(&status) == child && status == 0, "the other process");
        printf("UCX %s: %d messages each way, all intact\n", ucp_get_version_string(), count);
    }
    return 0;
}
