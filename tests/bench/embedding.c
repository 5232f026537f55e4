/* What embedding costs, beside Lua 5.4. Prints lines of: name, unit, libmpy's figure, Lua's. */
#include <libmpy/libmpy.h>

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 7, LIFETIMES = 5000, CALLS = 1000000, TASKS = 100000 };

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition))
#define REQUIRE_OK(call) REQUIRE((call) == 0)

static void fail(const char *what)
{
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static void *allocate_and_count(void *total, void *block, size_t old_size, size_t new_size)
{
    *(size_t *)total += new_size - (block ? old_size : 0);
    if (new_size != 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

static mpy_vm *open_mpy(const char *source, size_t *total)
{
    mpy_vm_options options = { .size = sizeof options,
                               .allocate = allocate_and_count,
                               .allocate_userdata = total };
    mpy_vm *vm;
    REQUIRE_OK(mpy_vm_new(&options, &vm, NULL));
    REQUIRE_OK(mpy_vm_run(vm, source, strlen(source), NULL, NULL));
    return vm;
}

static lua_State *open_lua(const char *source, size_t *total)
{
    lua_State *lua = lua_newstate(allocate_and_count, total);
    luaL_openlibs(lua);
    REQUIRE_OK(luaL_dostring(lua, source));
    return lua;
}

static void lifetimes_mpy(void)
{
    size_t total = 0;
    for (int i = 0; i < LIFETIMES; i++)
        mpy_vm_free(open_mpy("x = 1", &total));
}

static void lifetimes_lua(void)
{
    size_t total = 0;
    for (int i = 0; i < LIFETIMES; i++)
        lua_close(open_lua("x = 1", &total));
}

static void calls_in_mpy(void)
{
    size_t total = 0;
    mpy_vm *vm = open_mpy("def successor(n): return n + 1", &total);
    mpy_value function, argument, result;
    REQUIRE_OK(mpy_vm_get_global(vm, "successor", &function, NULL));
    for (int64_t n = 0; n < CALLS;) {
        REQUIRE_OK(mpy_value_new_int(vm, n, &argument, NULL));
        REQUIRE_OK(mpy_value_call(vm, function, &argument, 1, 0, &result, NULL));
        REQUIRE_OK(mpy_value_to_int(vm, result, &n, NULL));
        mpy_value_release(vm, argument);
        mpy_value_release(vm, result);
    }
    mpy_vm_free(vm);
}

static void calls_in_lua(void)
{
    size_t total = 0;
    lua_State *lua = open_lua("function successor(n) return n + 1 end", &total);
    lua_getglobal(lua, "successor");
    int function = luaL_ref(lua, LUA_REGISTRYINDEX);
    for (lua_Integer n = 0; n < CALLS;) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
        lua_pushinteger(lua, n);
        REQUIRE_OK(lua_pcall(lua, 1, 1, 0));
        n = lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    lua_close(lua);
}

static mpy_status successor_mpy(void *userdata, mpy_vm *vm, const mpy_value *arguments,
                                size_t count, mpy_value keywords, mpy_value *result)
{
    int64_t n;
    mpy_status status = mpy_value_to_int(vm, arguments[0], &n, NULL);
    return status == MPY_OK ? mpy_value_new_int(vm, n + 1, result, NULL) : status;
}

static int successor_lua(lua_State *lua)
{
    lua_pushinteger(lua, luaL_checkinteger(lua, 1) + 1);
    return 1;
}

static void calls_out_mpy(void)
{
    size_t total = 0;
    mpy_vm *vm = open_mpy("def count(end):\n n = 0\n while n < end: n = successor(n)", &total);
    mpy_value function, end;
    REQUIRE_OK(mpy_vm_define_function(vm, 0, "successor", 1, successor_mpy, NULL, NULL));
    REQUIRE_OK(mpy_vm_get_global(vm, "count", &function, NULL));
    REQUIRE_OK(mpy_value_new_int(vm, CALLS, &end, NULL));
    REQUIRE_OK(mpy_value_call(vm, function, &end, 1, 0, NULL, NULL));
    mpy_vm_free(vm);
}

static void calls_out_lua(void)
{
    size_t total = 0;
    lua_State *lua =
        open_lua("function count(e) local n = 0 while n < e do n = successor(n) end end", &total);
    lua_register(lua, "successor", successor_lua);
    lua_getglobal(lua, "count");
    lua_pushinteger(lua, CALLS);
    REQUIRE_OK(lua_pcall(lua, 1, 0, 0));
    lua_close(lua);
}

static const char counting_mpy[] = "def count():\n n = 0\n while True:\n  n += 1\n  yield n";
static const char counting_lua[] =
    "function count() local n = 0 while true do n = n + 1 coroutine.yield(n) end end";
static const char waiting_mpy[] = "def count():\n n = 0\n while True:\n  n += 1\n  wait(n)";
static const char waiting_lua[] =
    "function count() local n = 0 while true do n = n + 1 wait(n) end end";

static mpy_value new_task(mpy_vm *vm)
{
    mpy_value function, task;
    REQUIRE_OK(mpy_vm_get_global(vm, "count", &function, NULL));
    REQUIRE_OK(mpy_task_new(vm, function, NULL, 0, 0, &task, NULL));
    mpy_value_release(vm, function);
    return task;
}

static lua_State *new_coroutine(lua_State *lua)
{
    lua_State *coroutine = lua_newthread(lua);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_getglobal(coroutine, "count");
    return coroutine;
}

static void resume_lua(lua_State *lua, lua_State *coroutine)
{
    int count;
    REQUIRE(lua_resume(coroutine, lua, 0, &count) == LUA_YIELD);
    lua_pop(coroutine, count);
}

static void yields_mpy(void)
{
    size_t total = 0;
    mpy_vm *vm = open_mpy(counting_mpy, &total);
    mpy_value task = new_task(vm), value;
    for (int i = 0; i < CALLS; i++) {
        REQUIRE_OK(mpy_task_resume(vm, task, 0, UINT64_MAX, NULL, &value, NULL));
        mpy_value_release(vm, value);
    }
    mpy_vm_free(vm);
}

static void yields_lua(void)
{
    size_t total = 0;
    lua_State *lua = open_lua(counting_lua, &total);
    lua_State *coroutine = new_coroutine(lua);
    for (int i = 0; i < CALLS; i++)
        resume_lua(lua, coroutine);
    lua_close(lua);
}

static mpy_status give_way(void *userdata, mpy_vm *vm, const mpy_value *arguments, size_t count,
                           mpy_value keywords, mpy_value *result)
{
    mpy_vm_end_slice(vm);
    return MPY_OK;
}

static mpy_status wait_mpy(void *promise, mpy_vm *vm, const mpy_value *arguments, size_t count,
                           mpy_value keywords, mpy_value *result)
{
    return mpy_vm_answer_later(vm, MPY_LATER_CALL, promise, NULL);
}

static int wait_lua(lua_State *lua)
{
    return lua_yield(lua, 0);
}

static void pauses_mpy(void)
{
    size_t total = 0;
    mpy_vm *vm = open_mpy(waiting_mpy, &total);
    REQUIRE_OK(mpy_vm_define_function(vm, 0, "wait", 1, give_way, NULL, NULL));
    mpy_value task = new_task(vm);
    for (int i = 0; i < CALLS; i++)
        REQUIRE_OK(mpy_task_resume(vm, task, 0, UINT64_MAX, NULL, NULL, NULL));
    mpy_vm_free(vm);
}

static void answers_mpy(void)
{
    size_t total = 0;
    mpy_value promise;
    mpy_vm *vm = open_mpy(waiting_mpy, &total);
    REQUIRE_OK(mpy_vm_define_function(vm, 0, "wait", 1, wait_mpy, &promise, NULL));
    mpy_value task = new_task(vm);
    for (int i = 0; i < CALLS; i++) {
        REQUIRE_OK(mpy_task_resume(vm, task, 0, UINT64_MAX, NULL, NULL, NULL));
        REQUIRE_OK(mpy_promise_resolve(vm, promise, 0, NULL));
        mpy_value_release(vm, promise);
    }
    mpy_vm_free(vm);
}

static void pauses_lua(void)
{
    size_t total = 0;
    lua_State *lua = open_lua(waiting_lua, &total);
    lua_register(lua, "wait", wait_lua);
    lua_State *coroutine = new_coroutine(lua);
    for (int i = 0; i < CALLS; i++)
        resume_lua(lua, coroutine);
    lua_close(lua);
}

/* All that the allocator has given, after a collection, for each of many that are waiting. */
static void compare_task_sizes(const char *name, const char *source_mpy, const char *source_lua)
{
    size_t ours = 0, theirs = 0;
    mpy_value promise;
    mpy_vm *vm = open_mpy(source_mpy, &ours);
    lua_State *lua = open_lua(source_lua, &theirs);
    REQUIRE_OK(mpy_vm_define_function(vm, 0, "wait", 1, wait_mpy, &promise, NULL));
    lua_register(lua, "wait", wait_lua);
    for (int i = 0; i < TASKS; i++) {
        REQUIRE_OK(mpy_task_resume(vm, new_task(vm), 0, UINT64_MAX, NULL, NULL, NULL));
        resume_lua(lua, new_coroutine(lua));
    }
    REQUIRE_OK(mpy_vm_collect(vm, NULL));
    lua_gc(lua, LUA_GCCOLLECT);
    printf("%s\tbytes\t%zu\t%zu\n", name, ours / TASKS, theirs / TASKS);
    mpy_vm_free(vm);
    lua_close(lua);
}

static double best_of(double best, void (*work)(void))
{
    clock_t start = clock();
    work();
    double nanoseconds = (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC;
    return best == 0 || nanoseconds < best ? nanoseconds : best;
}

static void compare(const char *name, int count, void (*ours)(void), void (*theirs)(void))
{
    double our_best = 0, their_best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        our_best = best_of(our_best, ours);
        their_best = best_of(their_best, theirs);
    }
    printf("%s\tns\t%f\t%f\n", name, our_best / count, their_best / count);
}

int main(void)
{
    compare("create, run x = 1, free", LIFETIMES, lifetimes_mpy, lifetimes_lua);
    compare("host calls script", CALLS, calls_in_mpy, calls_in_lua);
    compare("script calls host", CALLS, calls_out_mpy, calls_out_lua);
    compare("resume, to a yield", CALLS, yields_mpy, yields_lua);
    compare("resume, to a host function that pauses", CALLS, pauses_mpy, pauses_lua);
    compare("resume, and answer a promise", CALLS, answers_mpy, pauses_lua);
    compare_task_sizes("task at a yield", counting_mpy, counting_lua);
    compare_task_sizes("task that waits for the host", waiting_mpy, waiting_lua);

    size_t ours = 0, theirs = 0;
    mpy_vm *vm = open_mpy("x = 1", &ours);
    lua_State *lua = open_lua("x = 1", &theirs);
    printf("idle VM\tbytes\t%zu\t%zu\n", ours, theirs);
    mpy_vm_free(vm);
    lua_close(lua);
    return 0;
}
