/* collections.deque. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(deque);
