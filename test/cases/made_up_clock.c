/* Preloaded into ucx-tune, it lets real UCX run by a made-up clock, so that the answer is the same
 * on any machine under any load. The node has three cores, of which the last is far. Messages from
 * 8 KiB are twice as fast below UCX_RNDV_THRESH, up to 32 KiB between near cores and 16 KiB between
 * far ones, and larger ones are slower there. A send that does not block takes twice as long.
 * Under any threshold, so do the first 8 MiB of such sends at each size from 256 KiB.
 * Something else has the cores for the first 50 looks at them.
 * A trial that sets UCX_ZCOPY_THRESH crashes, or with MADE_UP_HANG it hangs.
 * One also crashes if it sends a message after a larger one, or starts a ping-pong before a message
 * of that size has arrived early.
 * Each ping-pong that is timed adds its page faults to ./faults. The first in each trial also adds
 * the heap's layout and its place in the queue to ./luck. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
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
/* Each is a power of two, and so a bit. */
static size_t early_sizes;
static uintptr_t context_address;
static size_t all_sends;
/* Of those since the last look at the clock that carry data. */
static size_t blocking_sends, other_sends;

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

/* The home core is the first real one, and both the others are the second. */
int sched_setaffinity(pid_t process, size_t size, const cpu_set_t *cores)
{
    core = CPU_ISSET(home_core, cores) ? home_core : CPU_ISSET(near_core, cores) ? near_core : far_core;
    if (getpid() != tuner && core != home_core) {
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

static size_t threshold(void)
{
    const char *value = getenv("UCX_RNDV_THRESH");
    char *unit = NULL;
    if (value == NULL) {
        return 0;
    }
    const size_t number = strtoul(value, &unit, 10);
    return number << (*unit == 'K' ? 10 : 20);
}

/* The second process crashes and the first fails for lack of it, but the first is seen to end first. */
static void crash(void)
{
    if (core == home_core) {
        while (*partner != 0) {
            usleep(1000);
        }
        usleep(200000);
        _exit(1);
    }
    if (fork() == 0) {
        sleep(2);
        _exit(0);
    }
    *partner = 0;
    abort();
}

static void *in_ucx(const char *name)
{
    return dlsym(dlopen("libucp.so.0", RTLD_NOW | RTLD_NOLOAD), name);
}

int8_t ucp_worker_create(void *context, const void *options, void **worker)
{
    int8_t (*create)(void *, const void *, void **) = in_ucx(__func__);
    context_address = (uintptr_t)context;
    return create(context, options, worker);
}

void *ucp_tag_recv_nbx(void *worker, void *data, size_t size, uint64_t tag, uint64_t mask,
                       const void *options)
{
    static void *(*receive)(void *, void *, size_t, uint64_t, uint64_t, const void *);
    static void *(*probe)(void *, uint64_t, uint64_t, int, void *);
    if (receive == NULL) {
        receive = in_ucx(__func__);
        probe = in_ucx("ucp_tag_probe_nb");
    }
    uint64_t tag_and_length[2];
    if (probe(worker, tag, mask, 0, tag_and_length) != NULL) {
        early_sizes |= size;
    }
    return receive(worker, data, size, tag, mask, options);
}

void *ucp_tag_send_nbx(void *endpoint, const void *data, size_t size, uint64_t tag, const void *options)
{
    static void *(*send)(void *, const void *, size_t, uint64_t, const void *);
    static size_t eager_below;
    if (send == NULL) {
        send = in_ucx(__func__);
        eager_below = threshold();
        if (getenv("UCX_ZCOPY_THRESH") != NULL) {
            while (getenv("MADE_UP_HANG") != NULL) {
                pause();
            }
            crash();
        }
    }
    const size_t largest_gainer = *partner == far_core ? 16384 : 32768;
    const uint64_t cost = size < 8192 || size >= eager_below ? 2000 : size <= largest_gainer ? 1000 : 3000;
    /* The options start with their mask, where this is UCP_OP_ATTR_FLAG_FAST_CMPL. */
    const int is_blocking = *(const uint32_t *)options >> 17 & 1;
    static size_t largest_sent;
    if ((size != 0 && size < largest_sent) || (is_blocking && (early_sizes & size) == 0)) {
        abort();
    }
    static size_t flooded;
    flooded = (size > largest_sent ? 0 : flooded) + (is_blocking ? 0 : size);
    const int is_cold = eager_below != 0 && size >= 256 << 10 && flooded <= 8 << 20;
    largest_sent = size == 0 ? largest_sent : size;
    all_sends++;
    *(is_blocking ? &blocking_sends : &other_sends) += size != 0;
    nanoseconds += size == 0 ? 1 : is_blocking ? cost : is_cold ? 4 * cost : 2 * cost;
    return send(endpoint, data, size, tag, options);
}

static long page_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt;
}

static void note_luck(void)
{
    static int is_noted;
    if (!is_noted++) {
        FILE *luck = fopen("luck", "a");
        fprintf(luck, "%zu %zu\n", context_address % 4096, all_sends % 256);
        fclose(luck);
    }
}

static void note_timed_ping_pong(void)
{
    static long before;
    const long since = page_faults() - before;
    if (blocking_sends != 0 && other_sends == 0) {
        FILE *faults = fopen("faults", "a");
        fprintf(faults, "%ld\n", since);
        fclose(faults);
        note_luck();
    }
    blocking_sends = other_sends = 0;
    before = page_faults();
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
    if (getpid() != tuner && core == home_core) {
        note_timed_ping_pong();
    }
    const uint64_t now = looked + nanoseconds;
    if (now == 0) {
        return (int)syscall(SYS_clock_gettime, clock, time);
    }
    *time = (struct timespec){(time_t)(now / 1000000000), (long)(now % 1000000000)};
    return 0;
}
