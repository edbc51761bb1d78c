/* Starts UCP, which loads the modules of every framework, and prints what is then mapped. */
#include <stdio.h>
#include <ucp/api/ucp.h>

int main(void)
{
    ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES, .features = UCP_FEATURE_TAG};
    ucp_context_h context;
    if (ucp_init(&params, NULL, &context) != UCS_OK) {
        return 1;
    }
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int byte = getc(maps); byte != EOF; byte = getc(maps)) {
        putchar(byte);
    }
    return 0;
}
