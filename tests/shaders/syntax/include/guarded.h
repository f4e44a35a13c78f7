#ifndef GUARDED
#define GUARDED
right
#endif
