/* Integers of 128 bits. They are an extension of GCC and Clang, which only this header names. */
#pragma once

__extension__ typedef __int128 mpy__int128;
__extension__ typedef unsigned __int128 mpy__uint128;
