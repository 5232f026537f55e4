/*
 * The collector's pauses with 100 MB alive and changing, as a game would see them: the processor
 * time of each short call. Prints lines of: name, unit, figure.
 *
 * With the argument `whole`, no collection is done in steps. That takes a process of its own, since
 * a second VM would get memory from malloc() that the first had paid for.
 */
#include <libmpy/libmpy.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CALLS = 40000 };

#define REQUIRE_OK(call) ((call) == MPY_OK ? (void)0 : fail(#call))

static void fail(const char *what)
{
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static const char world[] = "class Node:\n"
                            "    def __init__(self, n):\n"
                            "        self.name, self.links, self.data = f'n{n}', [], {'n': n}\n"
                            "nodes = [Node(n) for n in range(330000)]\n"
                            "seed = 1\n"
                            "def tick():\n"
                            "    global seed\n"
                            "    for k in range(100):\n"
                            "        seed = seed * 48271 % 0x7FFFFFFF\n"
                            "        node = nodes[seed % len(nodes)] = Node(seed)\n"
                            "        node.links.append((seed, k))\n";

/* A threshold, however high, makes every collection whole. */
static const char in_whole_collections[] = "import gc\ngc.threshold(1 << 30)";

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int by_length(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

typedef struct figures {
    double longest, percentile, total, live, peak;
} figures;

static figures measure(const char *set_up)
{
    static double lengths[CALLS];
    figures seen = { 0 };
    mpy_vm *vm;
    mpy_value tick;
    REQUIRE_OK(mpy_vm_new(NULL, &vm, NULL));
    REQUIRE_OK(mpy_vm_run(vm, set_up, strlen(set_up), NULL, NULL));
    REQUIRE_OK(mpy_vm_run(vm, world, strlen(world), NULL, NULL));
    REQUIRE_OK(mpy_vm_get_global(vm, "tick", &tick, NULL));
    for (size_t i = 0; i < CALLS; i++) {
        double start = milliseconds();
        REQUIRE_OK(mpy_value_call(vm, tick, NULL, 0, 0, NULL, NULL));
        seen.total += lengths[i] = milliseconds() - start;
        double held = (double)mpy_vm_get_stat(vm, MPY_VM_STAT_HELD_BYTES) / 1e6;
        seen.peak = held > seen.peak ? held : seen.peak;
    }
    REQUIRE_OK(mpy_vm_collect(vm, NULL));
    seen.live = (double)mpy_vm_get_stat(vm, MPY_VM_STAT_LIVE_BYTES) / 1e6;
    qsort(lengths, CALLS, sizeof *lengths, by_length);
    seen.longest = lengths[CALLS - 1];
    seen.percentile = lengths[CALLS - CALLS / 1000];
    mpy_vm_free(vm);
    return seen;
}

int main(int argc, char **argv)
{
    figures seen = measure(argc > 1 && strcmp(argv[1], "whole") == 0 ? in_whole_collections : "");
    printf("longest call\tms\t%.2f\n", seen.longest);
    printf("99.9th percentile\tms\t%.2f\n", seen.percentile);
    printf("all calls\tms\t%.0f\n", seen.total);
    printf("alive\tMB\t%.0f\n", seen.live);
    printf("held at most\tMB\t%.0f\n", seen.peak);
    return 0;
}
