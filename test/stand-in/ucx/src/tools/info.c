#include "config.h"
#include <stdio.h>
#include <string.h>
#include <ucp/api/ucp.h>

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "-d") == 0) {
        ucp_global_init();
    } else {
        puts(ucp_get_version_string());
        puts("\"" UCX_CONFIGURE_FLAGS "\"");
    }
    return 0;
}
