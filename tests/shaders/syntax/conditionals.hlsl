// flags: -P -T ps_6_0
// check-not: wrong
// count 5: right
// count 1: right right$
#if -1 < 0u || 7 / 2 != 3 || (1 ? 2 : 1 / 0) != 2 || 0 && 1 / 0 || UNDEFINED || 'A' != 0x41
wrong
#elif 1 << 40 > 0 && true && __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL
right
#else
wrong
#endif

#if 0
don't stumble on "quotes or /* comments
#else
*/
#unknown directive
#if 1
#else
#endif
wrong
#else
right
#endif

#define HAS_FEATURE defined(FEATURE)
#define FEATURE
#if HAS_FEATURE && __has_include("include/guarded.h") && !__has_include(<nowhere.h>) && __has_include(<vk/spirv.h>)
right
#endif

#include "include/guarded.h"
#include "include/guarded.h"
#undef GUARDED
#define NAME "include/guarded.h"
#include NAME
#include "include/once.h"
#include "include/../include/once.h"
