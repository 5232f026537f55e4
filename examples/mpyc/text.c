/* Memory and strings, for a program that ends if it runs out of memory. */
#include "mpyc.h"

#include <stdlib.h>
#include <string.h>

void *checked(void *block)
{
    if (!block) {
        print_problem(PROGRAM, NULL, "out of memory");
        exit(EXIT_FAILURE);
    }
    return block;
}

char *copy_of(const char *text, size_t size)
{
    char *copy = checked(calloc(size + 1, 1));
    return size != 0 ? memcpy(copy, text, size) : copy;
}

void replace_all(char *text, char old, char replacement)
{
    while ((text = strchr(text, old)))
        *text = replacement;
}
