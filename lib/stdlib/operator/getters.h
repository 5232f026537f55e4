/* The callables that the operator module makes. */
#pragma once

#include "runtime/object.h"

MPY__DECLARE_TYPE(attrgetter);
MPY__DECLARE_TYPE(itemgetter);
MPY__DECLARE_TYPE(methodcaller);
