#include <uct/api/version.h>
