/*
 * Sorts integers by distributing them into buckets that divide up their range, and again within
 * each large bucket. A level narrows the range by at least five bits, which bounds the depth.
 */
#include "object/container/sort.h"

enum { MAX_INSERTION = 24, MAX_BUCKET_BITS = 9 };

static void insertion_sort(int64_t *words, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        int64_t word = words[i];
        size_t place = i;
        for (; place > 0 && words[place - 1] > word; place--)
            words[place] = words[place - 1];
        words[place] = word;
    }
}

typedef struct survey {
    int64_t min;
    int64_t max;
    size_t descents;
} survey;

static survey survey_words(const int64_t *words, size_t count)
{
    survey result = { words[0], words[0], 0 };
    for (size_t i = 1; i < count; i++) {
        result.min = MPY__MIN(result.min, words[i]);
        result.max = MPY__MAX(result.max, words[i]);
        result.descents += words[i] < words[i - 1];
    }
    return result;
}

static int bit_length(uint64_t number)
{
    return 64 - __builtin_clzll(number);
}

typedef struct buckets {
    uint64_t min;
    int shift;
    size_t count;
    uint32_t ends[1 << MAX_BUCKET_BITS];
} buckets;

static void distribute(buckets *b, int64_t *words, size_t count, int64_t *scratch)
{
    uint64_t min = b->min;
    int shift = b->shift;
    memset(b->ends, 0, b->count * sizeof *b->ends);
    for (size_t i = 0; i < count; i++)
        b->ends[((uint64_t)words[i] - min) >> shift]++;
    uint32_t start = 0;
    for (size_t i = 0; i < b->count; i++) {
        uint32_t size = b->ends[i];
        b->ends[i] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        scratch[b->ends[((uint64_t)words[i] - min) >> shift]++] = words[i];
    memcpy(words, scratch, count * sizeof *words);
}

/* Leaves each word within MAX_INSERTION places of where it belongs. */
static void sort_roughly(int64_t *words, size_t count, int64_t *scratch)
{
    survey found = survey_words(words, count);
    if (found.descents == 0)
        return;
    uint64_t range = (uint64_t)found.max - (uint64_t)found.min;
    int bits = MPY__MIN(bit_length(count), MAX_BUCKET_BITS);
    buckets b;
    b.min = (uint64_t)found.min;
    b.shift = MPY__MAX(bit_length(range) - bits, 0);
    b.count = (range >> b.shift) + 1;
    distribute(&b, words, count, scratch);
    for (size_t i = 0, start = 0; i < b.count; start = b.ends[i++]) {
        if (b.ends[i] - start > MAX_INSERTION)
            sort_roughly(words + start, b.ends[i] - start, scratch);
    }
}

void mpy__radix_sort(int64_t *words, size_t count, int64_t *scratch)
{
    if (count > MAX_INSERTION)
        sort_roughly(words, count, scratch);
    insertion_sort(words, count);
}
