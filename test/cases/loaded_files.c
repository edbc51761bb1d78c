/* Has libuct load its modules, and prints what is then mapped. The stand-in and real UCX differ in the call. */
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    void *uct = dlopen("libuct.so.0", RTLD_NOW | RTLD_GLOBAL);
    if (uct == NULL) {
        puts(dlerror());
        return 1;
    }
    void (*query)(void **, unsigned *) = dlsym(uct, "uct_query_components");
    void (*init)(void) = dlsym(uct, "uct_init");
    void *components;
    unsigned count;
    if (query != NULL) {
        query(&components, &count);
    } else {
        init();
    }
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int byte = getc(maps); byte != EOF; byte = getc(maps)) {
        putchar(byte);
    }
    return 0;
}
