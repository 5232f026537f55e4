/* BLAKE2 (RFC 7693). Both variants compute in 64 bits, and BLAKE2s masks its words to 32. */
#include "stdlib/hashlib/digests.h"

/* The fractions of the square roots of the first primes. BLAKE2s takes their upper halves. */
static const uint64_t initial_words[8] = {
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
};

/* The order in which each round takes the words of a block: a digit for each, from the left. */
static const uint64_t schedules[10] = {
    0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
    0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
    0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0,
};

static uint64_t word_at(const uint8_t *bytes, size_t word_size, size_t index)
{
    uint64_t word = 0;
    for (size_t i = word_size; i-- > 0;)
        word = word << 8 | bytes[index * word_size + i];
    return word;
}

/* Half of the function G, on four of the sixteen words of the working state. */
MPY__INLINE void mix(uint64_t *const cells[4], uint64_t message, unsigned width, bool is_second)
{
    static const uint8_t rotations[2][4] = { { 16, 12, 8, 7 }, { 32, 24, 16, 63 } };
    uint64_t mask = UINT64_MAX >> (64 - width);
    for (size_t pair = 0; pair < 2; pair++, message = 0) {
        uint64_t *sum = cells[2 * pair];
        uint64_t *rotated = cells[(2 * pair + 3) % 4];
        unsigned bits = rotations[width == 64][2 * (size_t)is_second + pair];
        *sum = (*sum + *cells[2 * pair + 1] + message) & mask;
        uint64_t word = *rotated ^ *sum;
        *rotated = (word >> bits | word << (width - bits)) & mask;
    }
}

/* It mixes the four columns of the working state, and then its four diagonals. */
static void run_round(uint64_t *work, const uint64_t *message, uint64_t schedule, unsigned width)
{
    for (size_t turn = 0; turn < 8; turn++, schedule <<= 8) {
        uint64_t *cells[4];
        for (size_t row = 0; row < 4; row++)
            cells[row] = &work[4 * row + (turn + turn / 4 * row) % 4];
        mix(cells, message[schedule >> 60], width, false);
        mix(cells, message[schedule >> 56 & 15], width, true);
    }
}

static void compress(mpy__blake2 *state, bool is_last)
{
    unsigned width = state->word_size == 8 ? 64 : 32;
    uint64_t mask = UINT64_MAX >> (64 - width);
    uint64_t message[16];
    uint64_t work[16];
    for (size_t i = 0; i < 16; i++) {
        message[i] = word_at(state->block, state->word_size, i);
        work[i] = i < 8 ? state->chain[i] : initial_words[i - 8] >> (64 - width);
    }
    work[12] ^= state->total & mask;
    work[13] ^= width == 32 ? state->total >> 32 : 0;
    work[14] ^= is_last ? mask : 0;
    work[15] ^= is_last && state->is_last_node ? mask : 0;
    for (size_t round = 0; round < (width == 64 ? 12U : 10U); round++)
        run_round(work, message, schedules[round % 10], width);
    for (size_t i = 0; i < 8; i++)
        state->chain[i] ^= work[i] ^ work[i + 8];
    state->used = 0;
}

void mpy__blake2_start(mpy__blake2 *state, size_t word_size, const uint8_t *parameters,
                       bool is_last_node)
{
    *state = (mpy__blake2){ .word_size = word_size, .is_last_node = is_last_node };
    for (size_t i = 0; i < 8; i++)
        state->chain[i] =
            initial_words[i] >> (word_size == 8 ? 0 : 32) ^ word_at(parameters, word_size, i);
}

void mpy__blake2_update(mpy__blake2 *state, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++, state->total++) {
        if (state->used == 16 * state->word_size)
            compress(state, false);
        state->block[state->used++] = bytes[i];
    }
}

void mpy__blake2_finish(mpy__blake2 *state, uint8_t *output)
{
    memset(state->block + state->used, 0, sizeof state->block - state->used);
    compress(state, true);
    for (size_t i = 0; i < 8; i++)
        for (size_t k = 0; k < state->word_size; k++)
            *output++ = (uint8_t)(state->chain[i] >> 8 * k);
}
