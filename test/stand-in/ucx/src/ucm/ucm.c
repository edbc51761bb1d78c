#include <stdio.h>
#include <ucs/stand_in.h>

/* Calls libucs without linking it, so that the two archives need each other. */
void ucm_init(void)
{
    ucs_load_modules("ucm", ucm_MODULES);
    /* rpmlint refuses a library that needs no other, not even libc. */
    fflush(stdout);
}
