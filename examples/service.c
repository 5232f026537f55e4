/*
 * A service that runs untrusted scripts at the same time, and gives them a slow tool. A timer
 * stands in for the network: each request is answered some ticks of the event loop later.
 */
#include <libmpy/libmpy.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REQUESTS = 64, SLICE = 10000, BUDGET = 1000000 };

typedef struct request {
    mpy_value promise; /* 0 once it is answered. */
    int64_t item;
    int due;
} request;

/* One VM for each client, so that they share nothing. */
typedef struct session {
    const char *source;
    mpy_vm *vm;
    mpy_value task;
    request requests[MOST_REQUESTS];
    size_t request_count;
    int tick;
} session;

static void check(mpy_status status)
{
    if (status != MPY_OK) {
        fprintf(stderr, "%s\n", mpy_status_text(status));
        exit(1);
    }
}

/* await price(item) */
static mpy_status price(void *userdata, mpy_vm *vm, const mpy_value *arguments, size_t count,
                        mpy_value keywords, mpy_value *result)
{
    (void)count, (void)keywords, (void)result;
    session *self = userdata;
    if (self->request_count == MOST_REQUESTS)
        return mpy_vm_raise(vm, "RuntimeError", "too many requests");
    request *made = &self->requests[self->request_count];
    made->due = self->tick + 3;
    mpy_status status = mpy_value_to_int(vm, arguments[0], &made->item, NULL);
    if (status == MPY_OK)
        status = mpy_vm_answer_later(vm, MPY_LATER_AWAITABLE, &made->promise, NULL);
    self->request_count += status == MPY_OK;
    return status;
}

/* The script may have filled its heap, so a failure here is only its own. */
static mpy_status answer(mpy_vm *vm, request *due)
{
    mpy_value handles[] = { 0, due->promise };
    bool is_known = due->item >= 0 && due->item < 100;
    mpy_status status =
        is_known ? mpy_value_new_int(vm, 10 * due->item, handles, NULL)
                 : mpy_value_new_exception(vm, "KeyError", "no such item", handles, NULL);
    if (status == MPY_OK)
        status = (is_known ? mpy_promise_resolve : mpy_promise_reject)(vm, due->promise, handles[0],
                                                                       NULL);
    mpy_value_release_all(vm, handles, 2);
    due->promise = 0;
    return status;
}

static void open_session(session *self)
{
    mpy_vm_options options = { .size = sizeof options,
                               .heap_limit = 4 << 20,
                               .dialect = MPY_DIALECT_PYTHON };
    mpy_value body;
    check(mpy_vm_new(&options, &self->vm, NULL));
    check(mpy_vm_set_steps(self->vm, BUDGET, NULL));
    check(mpy_vm_define_function(self->vm, 0, "price", 1, price, self, NULL));
    check(mpy_vm_compile(self->vm, self->source, strlen(self->source), "client.py",
                         MPY_SOURCE_ASYNC_FILE, &body, NULL));
    check(mpy_task_new(self->vm, body, NULL, 0, 0, &self->task, NULL));
}

static void finish(session *self, const mpy_error *error)
{
    mpy_value value;
    const char *text = mpy_error_message(error);
    if (!error && (mpy_vm_get_global(self->vm, "reply", &value, NULL) ||
                   mpy_value_to_text(self->vm, value, &text, NULL, NULL)))
        text = "no reply";
    printf("tick %d: %s\n", self->tick, text);
    mpy_vm_free(self->vm);
    self->vm = NULL;
}

/* One turn of the event loop. */
static void advance(session *self)
{
    mpy_task_state state = MPY_TASK_FAILED;
    mpy_error *error = NULL;
    mpy_status status = MPY_OK;
    self->tick++;
    for (request *each = self->requests; each < self->requests + self->request_count; each++)
        if (status == MPY_OK && each->promise && each->due <= self->tick)
            status = answer(self->vm, each);
    if (status == MPY_OK)
        status = mpy_task_resume(self->vm, self->task, 0, SLICE, &state, NULL, &error);
    if (status != MPY_OK || state == MPY_TASK_FINISHED)
        finish(self, error);
    mpy_error_free(error);
}

int main(void)
{
    static session sessions[] = {
        { .source = "import asyncio\n"
                    "prices = await asyncio.gather(*map(price, range(1, 21)))\n"
                    "reply = f'20 items cost {sum(prices)}'" },
        { .source = "try:\n"
                    "    await price(-1)\n"
                    "except KeyError as error:\n"
                    "    reply = error.args[0]" },
        { .source = "open('secrets.txt')" },
        { .source = "while True: pass" },
    };
    size_t count = sizeof sessions / sizeof *sessions;
    for (size_t i = 0; i < count; i++)
        open_session(&sessions[i]);
    for (size_t open = count, i = 0; open != 0; i = (i + 1) % count) {
        if (sessions[i].vm) {
            advance(&sessions[i]);
            open -= !sessions[i].vm;
        }
    }
    return 0;
}
