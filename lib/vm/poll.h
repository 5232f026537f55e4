/* The heap's side of mpy__poll(). */
#pragma once

#include "runtime/services.h"

/* The `wants_finaliser` hook: has an object's __del__ called soon, unless its type releases it. */
bool mpy__wants_finaliser(void *vm, void *block);

/* The `release` hook. */
void mpy__release_object(void *vm, void *block);
