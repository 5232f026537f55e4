// A frame loop with plug-ins. Each has a name space of its own, moves its sprites in tasks, and
// gets a slice of every frame: one that hangs or fails does not stop the game.
#include <libmpy/libmpy.h>

#include <cstdio>
#include <deque>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace
{

constexpr uint64_t steps_per_frame = 2000;

struct Sprite {
    std::string name;
    double x = 0;
};

struct Game {
    std::deque<Sprite> sprites;
    std::vector<mpy_value> tasks;
};

Game &game_of(mpy_vm *vm)
{
    return *static_cast<Game *>(mpy_vm_get_userdata(vm));
}

void check(mpy_status status)
{
    if (status != MPY_OK)
        throw std::runtime_error(mpy_status_text(status));
}

const char sprite_tag = 0;

mpy_status sprite_of(mpy_vm *vm, mpy_value self, Sprite *&sprite)
{
    void *data = nullptr;
    mpy_status status = mpy_value_get_userdata(vm, self, &sprite_tag, &data, nullptr);
    sprite = static_cast<Sprite *>(data);
    return status;
}

// Sprite(name). A callback is noexcept, since no exception may pass through the library.
mpy_status sprite_init(void *, mpy_vm *vm, const mpy_value *arguments, size_t, mpy_value,
                       mpy_value *) noexcept
{
    const char *name = nullptr;
    if (mpy_status status = mpy_value_to_text(vm, arguments[1], &name, nullptr, nullptr))
        return status;
    Sprite &sprite = game_of(vm).sprites.emplace_back(Sprite{ name });
    return mpy_value_set_userdata(vm, arguments[0], &sprite_tag, &sprite, nullptr, nullptr);
}

mpy_status get_x(void *, mpy_vm *vm, const mpy_value *arguments, size_t, mpy_value,
                 mpy_value *result) noexcept
{
    Sprite *sprite = nullptr;
    mpy_status status = sprite_of(vm, arguments[0], sprite);
    return status ? status : mpy_value_new_float(vm, sprite->x, result, nullptr);
}

mpy_status set_x(void *, mpy_vm *vm, const mpy_value *arguments, size_t, mpy_value,
                 mpy_value *) noexcept
{
    Sprite *sprite = nullptr;
    mpy_status status = sprite_of(vm, arguments[0], sprite);
    return status ? status : mpy_value_to_float(vm, arguments[1], &sprite->x, nullptr);
}

// spawn(function, *arguments)
mpy_status spawn(void *, mpy_vm *vm, const mpy_value *arguments, size_t count, mpy_value,
                 mpy_value *) noexcept
{
    mpy_value task = 0;
    mpy_status status = mpy_task_new(vm, arguments[0], arguments + 1, count - 1, 0, &task, nullptr);
    if (status == MPY_OK)
        game_of(vm).tasks.push_back(task);
    return status;
}

mpy_status next_frame(void *, mpy_vm *vm, const mpy_value *, size_t, mpy_value,
                      mpy_value *) noexcept
{
    mpy_vm_end_slice(vm);
    return MPY_OK;
}

void define_engine(mpy_vm *vm)
{
    mpy_value handles[3] = {};
    auto &[engine, sprite, spawner] = handles;
    check(mpy_vm_define_module(vm, "engine", &engine, nullptr));
    check(mpy_vm_define_class(vm, engine, "Sprite", 0, &sprite, nullptr));
    check(mpy_vm_define_function(vm, sprite, "__init__", 2, sprite_init, nullptr, nullptr));
    check(mpy_vm_define_property(vm, sprite, "x", get_x, set_x, nullptr, nullptr));
    check(mpy_vm_seal_class(vm, sprite, MPY_SEAL_INSTANCES, nullptr));
    check(mpy_vm_define_function(vm, engine, "next_frame", 0, next_frame, nullptr, nullptr));
    mpy_function_options options{ sizeof options,       "spawn", spawn, nullptr, nullptr, 1,
                                  MPY_FUNCTION_VARIADIC };
    check(mpy_value_new_function(vm, &options, &spawner, nullptr));
    check(mpy_value_set_attr(vm, engine, "spawn", spawner, nullptr));
    check(mpy_value_release_all(vm, handles, std::size(handles)));
}

// Even a plug-in's top level runs as a task.
void load_plugin(mpy_vm *vm, const char *name, std::string_view source)
{
    mpy_value handles[3] = {};
    auto &[globals, compiled, body] = handles;
    check(mpy_vm_new_namespace(vm, name, &globals, nullptr));
    check(mpy_vm_compile(vm, source.data(), source.size(), name, MPY_SOURCE_FILE, &compiled,
                         nullptr));
    check(mpy_vm_bind(vm, compiled, globals, &body, nullptr));
    check(mpy_task_new(vm, body, nullptr, 0, 0, &game_of(vm).tasks.emplace_back(), nullptr));
    check(mpy_value_release_all(vm, handles, std::size(handles)));
}

void run_frame(mpy_vm *vm)
{
    Game &game = game_of(vm);
    std::vector<mpy_value> due;
    due.swap(game.tasks);
    for (mpy_value task : due) {
        mpy_task_state state = MPY_TASK_INVALID;
        mpy_error *error = nullptr;
        // A slice cannot end under a built-in such as sorted(), so there is a budget as well.
        check(mpy_vm_set_steps(vm, 100 * steps_per_frame, nullptr));
        if (mpy_task_resume(vm, task, 0, steps_per_frame, &state, nullptr, &error) != MPY_OK)
            std::printf("%s:%u: %s\n", mpy_error_file(error), mpy_error_line(error),
                        mpy_error_message(error));
        mpy_error_free(error);
        if (state == MPY_TASK_FINISHED || state == MPY_TASK_FAILED)
            mpy_value_release(vm, task);
        else
            game.tasks.push_back(task);
    }
}

constexpr std::string_view traffic = R"(
from engine import Sprite, next_frame, spawn

def drive(sprite, speed):
    while sprite.x < 6:
        sprite.x += speed
        next_frame()

spawn(drive, Sprite("car"), 3)
spawn(drive, Sprite("bus"), 1.5)
)";

constexpr std::string_view vandal = R"(
import engine

def hang():
    while True:
        pass

engine.spawn(hang)
engine.Sprite.x = 0
)";

} // namespace

int main()
try {
    mpy_vm *opened = nullptr;
    check(mpy_vm_new(nullptr, &opened, nullptr));
    std::unique_ptr<mpy_vm, decltype(&mpy_vm_free)> vm(opened, mpy_vm_free);
    Game game;
    mpy_vm_set_userdata(vm.get(), &game);
    define_engine(vm.get());
    load_plugin(vm.get(), "traffic", traffic);
    load_plugin(vm.get(), "vandal", vandal);
    for (int frame = 0; frame < 5; frame++) {
        run_frame(vm.get());
        std::printf("frame %d: %zu tasks", frame, game.tasks.size());
        for (const Sprite &sprite : game.sprites)
            std::printf(", %s at %g", sprite.name.c_str(), sprite.x);
        std::printf("\n");
    }
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
