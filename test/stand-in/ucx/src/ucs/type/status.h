#pragma once

typedef enum { UCS_OK = 0, UCS_ERR_UNSUPPORTED = -22 } ucs_status_t;
