// An error shows the macro and the include that lead to it.
// flags: -T ps_6_0
// fails
#include "include/broken.h"
