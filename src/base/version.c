#include <swathe/core.h>

const char *swathe_version(void) { return SWATHE_BUILD_VERSION; }
