#ifndef STAND_IN_H
#define STAND_IN_H

#include "config.h"

#define UCS_LOG_LEVEL_WARN 2
#define UCS_LOG_LEVEL_DIAG 3
#define UCS_LOG_LEVEL_INFO 4
#define UCS_LOG_LEVEL_DEBUG 5
#define UCS_LOG_LEVEL_TRACE_POLL 11

#ifdef __cplusplus
extern "C" {
#endif

/* `list` is as ":ib:cma". */
void ucs_load_modules(const char *framework, const char *list);
/* Prints a module's name. */
void ucs_announce(const char *name);

void ucm_init(void);
void ucs_init(void);
void uct_init(void);

#ifdef __cplusplus
}
#endif

#endif
