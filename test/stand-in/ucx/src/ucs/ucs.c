#include <stdio.h>
#include <ucs/stand_in.h>

const char *const ucs_messages[] = {
#ifdef ENABLE_DEBUG_DATA
    "MPOOL_FIFO",
#endif
#ifdef ENABLE_STATS
    "STATS_TRIGGER",
#endif
#if UCS_MAX_LOG_LEVEL >= UCS_LOG_LEVEL_DEBUG
    "added async handler",
#endif
#if UCS_MAX_LOG_LEVEL >= UCS_LOG_LEVEL_TRACE_POLL
    "dispatch result: %d",
#endif
    NULL};

/* Its name only looks like one of libnuma's. */
int ucs_numa_node_to_cpus(void)
{
#ifdef HAVE_NUMA
    extern int numa_node_to_cpus(int node, void *mask);
    return numa_node_to_cpus(0, NULL);
#else
    return 0;
#endif
}

#ifdef HAVE_DETAILED_BACKTRACE
void bfd_openr(void);
void (*const ucs_backtrace)(void) = bfd_openr;
#endif

/* Its instructions show whether it was compiled for AVX. */
double ucs_scale(double value, double factor)
{
    return value * factor;
}

void ucs_profile_record(void) {}

void ucs_announce(const char *name)
{
    puts(name);
}

void ucs_init(void)
{
    ucm_init();
    ucs_load_modules("ucs", ucs_MODULES);
}
