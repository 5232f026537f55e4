/* The functions behind LOAD_INTRINSIC. */
#pragma once

#include "format/intrinsic.h"
#include "runtime/type.h"

extern const mpy__builtin mpy__intrinsics[MPY__INTRINSIC_COUNT];
