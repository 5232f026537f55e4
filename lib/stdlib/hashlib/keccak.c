/* The sponge of FIPS 202. The lane at column x and row y is lanes[x + 5 * y]. */
#include "stdlib/hashlib/digests.h"

enum { ROUNDS = 24 };

static uint64_t rotate_left(uint64_t lane, unsigned bits)
{
    return lane << (bits & 63) | lane >> (-bits & 63);
}

static void theta(uint64_t *lanes)
{
    uint64_t parity[5];
    for (size_t x = 0; x < 5; x++)
        parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
    for (size_t x = 0; x < 5; x++) {
        uint64_t change = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
        for (size_t row = 0; row < 25; row += 5)
            lanes[row + x] ^= change;
    }
}

/* Both steps follow one path through all the lanes but the first. */
static void rho_and_pi(uint64_t *lanes)
{
    uint64_t moving = lanes[1];
    for (unsigned step = 1, x = 1, y = 0; step < 25; step++) {
        unsigned next_y = (2 * x + 3 * y) % 5;
        x = y;
        y = next_y;
        uint64_t displaced = lanes[x + 5 * y];
        lanes[x + 5 * y] = rotate_left(moving, step * (step + 1) / 2);
        moving = displaced;
    }
}

static void chi(uint64_t *lanes)
{
    for (uint64_t *row = lanes; row < lanes + 25; row += 5) {
        uint64_t old[5];
        memcpy(old, row, sizeof old);
        for (size_t x = 0; x < 5; x++)
            row[x] ^= ~old[(x + 1) % 5] & old[(x + 2) % 5];
    }
}

/* The round's constant comes from a shift register, whose next state this returns. */
static uint8_t iota(uint64_t *lanes, uint8_t bits)
{
    for (unsigned j = 0; j < 7; j++) {
        lanes[0] ^= (uint64_t)(bits & 1) << ((1U << j) - 1);
        bits = (uint8_t)(bits << 1 ^ (bits >> 7) * 0x71);
    }
    return bits;
}

static void permute(mpy__keccak *state)
{
    uint8_t bits = 1;
    for (int round = 0; round < ROUNDS; round++) {
        theta(state->lanes);
        rho_and_pi(state->lanes);
        chi(state->lanes);
        bits = iota(state->lanes, bits);
    }
    state->used = 0;
}

static void mix_in(mpy__keccak *state, size_t place, uint8_t byte)
{
    state->lanes[place / 8] ^= (uint64_t)byte << place % 8 * 8;
}

void mpy__keccak_update(mpy__keccak *state, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        mix_in(state, state->used++, bytes[i]);
        if (state->used == state->rate)
            permute(state);
    }
}

void mpy__keccak_finish(mpy__keccak *state)
{
    mix_in(state, state->used, state->suffix);
    mix_in(state, state->rate - 1, 0x80);
    permute(state);
}

void mpy__keccak_squeeze(mpy__keccak *state, uint8_t *output, size_t size)
{
    for (size_t i = 0; i < size; i++, state->used++) {
        if (state->used == state->rate)
            permute(state);
        output[i] = (uint8_t)(state->lanes[state->used / 8] >> state->used % 8 * 8);
    }
}
