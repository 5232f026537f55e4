/* The numbers that x64_crossings.S shares with C. x64.c checks them. */
#pragma once

#define MPY__THUNK_COUNT 50
#define MPY__THUNK_SIZE 32
#define MPY__PUSH_CATCH 32      /* The entry of the table that starts a `try` block. */
#define MPY__SAVED_REGISTERS 48 /* Their offset in mpy__native_catch. */
