#include <ucs/stand_in.h>

#ifdef ENABLE_PARAMS_CHECK
const char *const uct_message = "Invalid %s length";
#endif

void uct_init(void)
{
    ucs_init();
    ucs_load_modules("uct", uct_MODULES);
}
