#include <stddef.h>
#include <ucp/api/ucp.h>
#include <ucs/stand_in.h>

const char *const ucp_messages[] = {
#ifdef ENABLE_ASSERT
    "signal.tid == ",
#endif
#if !defined(ENABLE_MT) && UCS_MAX_LOG_LEVEL >= UCS_LOG_LEVEL_DIAG
    "without multi-thread support",
#endif
#ifdef HAVE_PROFILING
    "eager_only_match",
#endif
#if UCS_MAX_LOG_LEVEL >= UCS_LOG_LEVEL_INFO
    "TM_MAX_BB_SIZE value",
#endif
#if UCS_MAX_LOG_LEVEL >= UCS_LOG_LEVEL_DIAG
    "failed to open CM on",
#endif
    NULL};

void ucs_profile_record(void);

const char *ucp_get_version_string(void)
{
    return VERSION_STRING;
}

void ucp_global_init(void)
{
    ucs_profile_record();
    uct_init();
}
