/* Preloaded into ucx-tune, it lets real UCX run by a made-up clock, so that the answer is the same
 * on any machine under any load. The node has three cores, of which the last is far. Messages from
 * 8 KiB are twice as fast below UCX_RNDV_THRESH, up to 32 KiB between cores that share a cache and 16 KiB between
 * far ones, and larger ones are slower there. A send that does not block takes twice as long.
 * Something else has the cores for the first 50 looks at them.
 * A trial that sets UCX_ZCOPY_THRESH crashes, or with MADE_UP_HANG it hangs.
 *
 * By this clock each round gives the same times. So UCX runs each cell once for each setting, and
 * later rounds get that time from the directory MADE_UP_TIMES. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* No real core has these numbers, so /sys gives them no siblings. */
enum { home_core = 1021, near_core, far_core };

static pid_t tuner;
static cpu_set_t real_cores;
/* The one that this thread is pinned to, or 0. */
static _Thread_local int core;
/* That of the latest trial's second process, which its first must know. */
static volatile int *partner;
/* Only a trial sends, so it stays 0 in ucx-tune itself. */
static uint64_t nanoseconds;
static size_t threshold;
/* The link that is to hold the time of the cell that is being run, or "". */
static char awaited_time[4096];

__attribute__((constructor)) static void start(void)
{
    tuner = getpid();
    syscall(SYS_sched_getaffinity, 0, sizeof real_cores, &real_cores);
    partner = mmap(NULL, sizeof *partner, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *cores)
{
    CPU_ZERO_S(size, cores);
    if (getpid() != tuner) {
        return syscall(SYS_sched_getaffinity, process, size, cores) < 0 ? -1 : 0;
    }
    for (int made_up = home_core; made_up <= far_core; made_up++) {
        CPU_SET_S(made_up, size, cores);
    }
    return 0;
}

/* A trial calls it once it has its settings. Its home core is the first real one, and the others are the second. */
int sched_setaffinity(pid_t process, size_t size, const cpu_set_t *cores)
{
    core = CPU_ISSET(home_core, cores) ? home_core : CPU_ISSET(near_core, cores) ? near_core : far_core;
    if (getpid() == tuner) {
        return 0;
    }
    if (getenv("UCX_ZCOPY_THRESH") != NULL) {
        while (getenv("MADE_UP_HANG") != NULL) {
            pause();
        }
        abort();
    }
    if (getenv("UCX_RNDV_THRESH") != NULL) {
        char *unit = NULL;
        threshold = strtoul(getenv("UCX_RNDV_THRESH"), &unit, 10);
        threshold <<= *unit == 'K' ? 10 : 20;
    }
    if (core != home_core) {
        *partner = core;
    }
    cpu_set_t only;
    CPU_ZERO(&only);
    for (int real = 0, skipped = core == home_core; CPU_COUNT(&only) == 0; real++) {
        if (CPU_ISSET(real, &real_cores) && skipped++) {
            CPU_SET(real, &only);
        }
    }
    return (int)syscall(SYS_sched_setaffinity, process, size, &only);
}

/* The short packets that a trial gets are the cells to time. */
ssize_t recv(int socket, void *packet, size_t room, int flags)
{
    while (1) {
        const ssize_t size = recvfrom(socket, packet, room, flags, NULL, NULL);
        if (getpid() == tuner || size <= 0 || size > 16) {
            return size;
        }
        snprintf(awaited_time, sizeof awaited_time, "%s/%d %d %zu %.*s", getenv("MADE_UP_TIMES"), core, *partner,
                 threshold, (int)size, (char *)packet);
        const ssize_t time_size = readlink(awaited_time, packet, room);
        if (time_size < 0) {
            return size;
        }
        sendto(socket, packet, time_size, 0, NULL, 0);
    }
}

ssize_t send(int socket, const void *packet, size_t size, int flags)
{
    char time[64];
    snprintf(time, sizeof time, "%.*s", (int)size, (const char *)packet);
    if (*awaited_time != '\0' && symlink(time, awaited_time) != 0) {
        abort();
    }
    *awaited_time = '\0';
    return sendto(socket, packet, size, flags, NULL, 0);
}

void *ucp_tag_send_nbx(void *endpoint, const void *data, size_t size, uint64_t tag, const void *options)
{
    static void *(*send_in_ucx)(void *, const void *, size_t, uint64_t, const void *);
    if (send_in_ucx == NULL) {
        send_in_ucx = dlsym(dlopen("libucp.so.0", RTLD_NOW | RTLD_NOLOAD), __func__);
    }
    const size_t largest_gainer = *partner == far_core ? 16384 : 32768;
    const uint64_t cost = size < 8192 || size >= threshold ? 2000 : size <= largest_gainer ? 1000 : 3000;
    /* The options start with their mask, where this is UCP_OP_ATTR_FLAG_FAST_CMPL. */
    const int is_blocking = *(const uint32_t *)options >> 17 & 1;
    nanoseconds += size == 0 ? 1 : is_blocking ? cost : 2 * cost;
    return send_in_ucx(endpoint, data, size, tag, options);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    /* In the threads that look at the cores, each look takes a fixed time, and longer on the far one. */
    static _Thread_local uint64_t looked;
    /* A look at a pair asks twice on each core how long it has run. */
    static _Atomic int questions;
    if (clock == CLOCK_THREAD_CPUTIME_ID && ++questions <= 4 * 50) {
        *time = (struct timespec){0, 0};
        return 0;
    }
    if (getpid() == tuner && core != 0) {
        looked += core == far_core ? 100000 : 10000;
    }
    const uint64_t now = looked + nanoseconds;
    if (now == 0) {
        return (int)syscall(SYS_clock_gettime, clock, time);
    }
    *time = (struct timespec){(time_t)(now / 1000000000), (long)(now % 1000000000)};
    return 0;
}
