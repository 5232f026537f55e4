/* What other modules need of the environment, of which each VM has its own copy. */
#pragma once

#include "stdlib/support.h"

/* The variable TZ as a str, if the script has made it differ from the process's. Or MPY__NULL. */
mpy__obj mpy__changed_time_zone(mpy_vm *vm);
