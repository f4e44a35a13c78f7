// flags: -T ps_6_0
// fails
#define PAIR(a, b) a + b
#define PAIR(a, b) a - b
#frobnicate
#if 1 +
#endif
#else
#error stop here
PAIR(1)
#include "nowhere.h"
