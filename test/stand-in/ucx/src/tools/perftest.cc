#include <ucs/stand_in.h>

int main()
{
#ifdef FROM_CXXFLAGS
    ucs_announce("CXXFLAGS came through");
#endif
    ucs_load_modules("ucx_perftest", ucx_perftest_MODULES);
}
