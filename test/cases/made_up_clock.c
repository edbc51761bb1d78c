/* Preloaded into ucx-tune, it lets real UCX run by a made-up clock, so that the answer is the same
 * on any machine under any load. The node has three cores, of which the last is in another socket.
 * With MADE_UP_VM it is a virtual machine, whose host keeps them all on one cache.
 * Something else has the cores for the first 50 looks at them. cost_of() tells what the settings gain.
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
#include <string.h>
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
static int avoids_cma;
static int bypasses_caches;
/* The link that is to hold the time of the cell that is being run, or "". */
static char awaited_time[4096];

__attribute__((constructor)) static void start(void)
{
    tuner = getpid();
    /* UCX would derive it from the cache of a made-up core. */
    setenv("UCX_NT_BUFFER_TRANSFER_MIN", "inf", 1);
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

static void *in_ucx(const char *function)
{
    return dlsym(dlopen("libucp.so.0", RTLD_NOW | RTLD_NOLOAD), function);
}

/* std::ifstream calls one of these two. UCX, which is loaded later, needs the real /proc/cpuinfo. */
FILE *fopen(const char *path, const char *mode)
{
    static int looks_at_processor;
    const int is_virtual = getenv("MADE_UP_VM") != NULL;
    const char *text = NULL;
    if (strcmp(path, "/proc/cpuinfo") == 0 && looks_at_processor++ == 0) {
        text = is_virtual ? "flags : fpu hypervisor\n" : "flags : fpu\n";
    } else if (strstr(path, "/cpu1023/topology/physical_package_id") != NULL && !is_virtual) {
        text = "1\n";
    } else {
        return ((FILE * (*)(const char *, const char *)) dlsym(RTLD_NEXT, __func__))(path, mode);
    }
    FILE *file = tmpfile();
    fputs(text, file);
    rewind(file);
    return file;
}

FILE *fopen64(const char *path, const char *mode)
{
    return fopen(path, mode);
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
    avoids_cma = getenv("UCX_CMA_BW") != NULL;
    /* UCX has read this one from the environment long before. */
    char least[32] = "";
    int8_t (*get_option)(const char *, char *, size_t) = in_ucx("ucs_global_opts_get_value");
    bypasses_caches = get_option("NT_BUFFER_TRANSFER_MIN", least, sizeof least) == 0 && strcmp(least, "0") == 0;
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
        if (getpid() == tuner || core == 0 || size <= 0 || size > 16) {
            return size;
        }
        snprintf(awaited_time, sizeof awaited_time, "%s/%d %d %zu %d %d %.*s", getenv("MADE_UP_TIMES"), core,
                 *partner, threshold, avoids_cma, bypasses_caches, (int)size, (char *)packet);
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

/* Of a send that blocks. One that does not takes twice as long. */
static uint64_t cost_of(size_t size)
{
    const int is_far = *partner == far_core;
    if (size < 8192) {
        return 2000;
    }
    if (avoids_cma) {
        return is_far ? (bypasses_caches ? 1200 : 1600) : size < 4 << 20 ? 1000 : 2100;
    }
    return size >= threshold ? 2000 : size <= (is_far ? 16384 : 32768) ? 1000 : 3000;
}

/* Beside other tests, the peer may be waiting for a core.
 * A yield would cost a time slice for each message. */
unsigned ucp_worker_progress(void *worker)
{
    static unsigned (*progress)(void *);
    if (progress == NULL) {
        progress = in_ucx(__func__);
    }
    const unsigned events = progress(worker);
    static int idle_turns;
    idle_turns = events == 0 ? idle_turns + 1 : 0;
    if (idle_turns > 2000) {
        usleep(1);
    }
    return events;
}

void *ucp_tag_send_nbx(void *endpoint, const void *data, size_t size, uint64_t tag, const void *options)
{
    static void *(*send_in_ucx)(void *, const void *, size_t, uint64_t, const void *);
    if (send_in_ucx == NULL) {
        send_in_ucx = in_ucx(__func__);
    }
    const uint64_t cost = cost_of(size);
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
        looked += core == far_core && getenv("MADE_UP_VM") == NULL ? 100000 : 10000;
    }
    const uint64_t now = looked + nanoseconds;
    if (now == 0) {
        return (int)syscall(SYS_clock_gettime, clock, time);
    }
    *time = (struct timespec){(time_t)(now / 1000000000), (long)(now % 1000000000)};
    return 0;
}
