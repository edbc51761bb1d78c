/* Preloaded into ucx-tune, it lets real UCX run by a made-up clock, so that the answer is the same
 * on any machine under any load. Messages from 8 KiB are twice as fast below UCX_RNDV_THRESH, up
 * to 32 KiB, and larger ones are slower there. A send that does not block takes twice as long.
 * A trial that sets UCX_ZCOPY_THRESH crashes, and one that
 * sets UCX_MM_SEG_SIZE hangs. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Only a trial sends, so it stays 0 in ucx-tune itself. */
static uint64_t nanoseconds;
static _Atomic uint64_t first_look;

static size_t threshold(void)
{
    const char *value = getenv("UCX_RNDV_THRESH");
    char *unit = NULL;
    if (value == NULL) {
        return 0;
    }
    const size_t number = strtoul(value[0] == 'i' ? value + sizeof "intra" : value, &unit, 10);
    return number << (*unit == 'K' ? 10 : 20);
}

void *ucp_tag_send_nbx(void *endpoint, const void *data, size_t size, uint64_t tag, const void *options)
{
    static void *(*send)(void *, const void *, size_t, uint64_t, const void *);
    static size_t eager_below;
    if (send == NULL) {
        send = dlsym(dlopen("libucp.so.0", RTLD_NOW | RTLD_NOLOAD), __func__);
        eager_below = threshold();
        if (getenv("UCX_ZCOPY_THRESH") != NULL) {
            abort();
        }
        while (getenv("UCX_MM_SEG_SIZE") != NULL) {
            pause();
        }
    }
    const uint64_t cost = size < 8192 || size >= eager_below ? 2000 : size <= 32768 ? 1000 : 3000;
    /* The options start with their mask, where this is UCP_OP_ATTR_FLAG_FAST_CMPL. */
    const int is_blocking = *(const uint32_t *)options >> 17 & 1;
    nanoseconds += size == 0 ? 1 : is_blocking ? cost : 2 * cost;
    return send(endpoint, data, size, tag, options);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    uint64_t now = nanoseconds;
    if (now == 0) {
        if (clock != CLOCK_MONOTONIC && clock != CLOCK_THREAD_CPUTIME_ID) {
            return (int)syscall(SYS_clock_gettime, clock, time);
        }
        /* A thread seems to have had its core all the time. */
        syscall(SYS_clock_gettime, CLOCK_MONOTONIC, time);
        now = time->tv_sec * UINT64_C(1000000000) + time->tv_nsec;
        /* From its first look at the cores, time runs ten times as fast, so the search need not linger. */
        if (clock == CLOCK_THREAD_CPUTIME_ID && first_look == 0) {
            first_look = now;
        }
        const uint64_t since = first_look;
        now += since != 0 && now > since ? 9 * (now - since) : 0;
    }
    *time = (struct timespec){(time_t)(now / 1000000000), (long)(now % 1000000000)};
    return 0;
}
