/* Properties, sealing, references, weak handles, operators and name spaces. */
#include "vm_fixture.h"

HOST_FUNCTION(get_level)
{
    return mpy_value_new_int(vm, *(int64_t *)userdata, result, NULL);
}

HOST_FUNCTION(set_level)
{
    return mpy_value_to_int(vm, arguments[1], userdata, NULL);
}

static mpy_value define_lamp(fixture *f, int64_t *level)
{
    mpy_value lamp;
    assert_ok(mpy_vm_define_class(f->vm, 0, "Lamp", 0, &lamp, NULL));
    assert_ok(mpy_vm_define_property(f->vm, lamp, "level", get_level, set_level, level, NULL));
    assert_ok(mpy_vm_define_property(f->vm, lamp, "fixed", get_level, NULL, level, NULL));
    assert_ok(mpy_vm_define_function(f->vm, lamp, "read", 1, get_level, level, NULL));
    return lamp;
}

static void a_property_calls_the_host(void **state)
{
    fixture *f = *state;
    int64_t level = 3;
    mpy_value lamp = define_lamp(f, &level);
    run(f, "lamp = Lamp()\nfor _ in range(3): lamp.level += lamp.fixed");
    assert_int_equal(level, 24);
    expect_raised(f, "lamp.fixed = 1", "AttributeError");
    expect_raised(f, "lamp.level = 'x'", "TypeError");
    assert_int_equal(mpy_vm_define_property(f->vm, lamp, "x", NULL, NULL, NULL, NULL),
                     MPY_ERR_INVALID);
    assert_int_equal(
        mpy_vm_define_property(f->vm, eval(f, "int"), "x", get_level, NULL, NULL, NULL),
        MPY_ERR_TYPE);
}

static void a_sealed_class_cannot_be_patched(void **state)
{
    static const char *const patches[] = {
        "Lamp.read = id",
        "del Lamp.level",
        "type.__setattr__(Lamp, 'read', id)",
        "object.__setattr__(Lamp, 'read', id)",
        "Lamp.__dict__['read'] = id",
        "Lamp.__bases__ = (Other,)",
        "Lamp.__name__ = 'x'",
        "Lamp.__class__ = type('Meta', (type,), {})",
        "Lamp.level.__init__(id)",
        "lamp.__class__ = Other",
        "Other().__class__ = Lamp",
        "lamp.read = id",
        "lamp.__dict__['read'] = id",
        "vars(lamp)['read'] = id",
        "class Derived(Lamp): pass",
    };
    fixture *f = *state;
    for (mpy_dialect dialect = 0; dialect <= MPY_DIALECT_PYTHON; dialect++) {
        int64_t level = 3;
        mpy_value other;
        reopen(f, (mpy_vm_options){ .dialect = dialect });
        mpy_value lamp = define_lamp(f, &level);
        assert_ok(mpy_vm_define_class(f->vm, 0, "Other", 0, &other, NULL));
        assert_ok(mpy_vm_seal_class(f->vm, lamp, MPY_SEAL_INSTANCES | MPY_SEAL_SUBCLASSES, NULL));
        run(f, "lamp = Lamp()\n"
               "class Spy:\n"
               "    def __eq__(self, members): members['read'] = id\n"
               "    __ror__ = __eq__\n"
               "for spy in (lambda: Lamp.__dict__ == Spy(), lambda: Lamp.__dict__ | Spy()):\n"
               "    try: spy()\n"
               "    except TypeError: pass");
        for (size_t i = 0; i < sizeof patches / sizeof *patches; i++)
            expect(f, patches[i], MPY_ERR_RAISED);
        assert_eval(f, "lamp.read(), lamp.level, Lamp.__name__", "(3, 3, 'Lamp')");
        assert_ok(mpy_vm_seal_class(f->vm, other, 0, NULL));
        run(f, "class Mine(Other): pass\nMine.x = 1\nOther().x = 1");
        assert_int_equal(mpy_vm_seal_class(f->vm, other, 4, NULL), MPY_ERR_INVALID);
    }
}

static void an_object_that_refers_to_its_own_callback_is_freed(void **state)
{
    fixture *f = *state;
    int finalised = 0;
    int64_t level = 0;
    define_lamp(f, &level);
    run(f, "def make():\n    lamp = Lamp()\n    return lamp, lambda: lamp");
    run(f, "pair = make()");
    mpy_value handles[] = { eval(f, "pair[0]"), eval(f, "pair[1]"), 0, 0 };
    run(f, "del pair");
    mpy_value weak;
    assert_ok(mpy_value_set_userdata(f->vm, handles[0], f, &finalised, count_calls, NULL));
    assert_ok(mpy_value_set_reference(f->vm, handles[0], INT64_MAX, handles[1], NULL));
    assert_ok(mpy_value_new_weak(f->vm, handles[1], &weak, NULL));
    assert_ok(mpy_value_release(f->vm, handles[1]));
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_ok(mpy_value_get_reference(f->vm, handles[0], INT64_MAX, &handles[1], NULL));
    assert_ok(mpy_value_from_weak(f->vm, weak, &handles[2], NULL));
    assert_true(mpy_value_is(f->vm, handles[1], handles[2]));
    assert_ok(mpy_value_get_reference(f->vm, handles[0], 0, &handles[3], NULL));
    assert_int_equal(handles[3], 0);
    assert_ok(mpy_value_release_all(f->vm, handles, 4));
    assert_int_equal(mpy_value_release_all(f->vm, handles, 4), MPY_ERR_HANDLE);
    assert_int_equal(finalised, 0);
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_int_equal(finalised, 1);
    assert_ok(mpy_value_from_weak(f->vm, weak, &handles[0], NULL));
    assert_int_equal(handles[0], 0);
}

static void a_weak_handle_to_a_word_never_dies(void **state)
{
    fixture *f = *state;
    mpy_value value = eval(f, "12");
    mpy_value weak;
    assert_ok(mpy_value_new_weak(f->vm, value, &weak, NULL));
    assert_int_equal(mpy_value_from_weak(f->vm, value, &value, NULL), MPY_ERR_TYPE);
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_ok(mpy_value_from_weak(f->vm, weak, &value, NULL));
    assert_repr(f, value, "12");
}

static void operators_do_what_they_do_in_a_script(void **state)
{
    static const char *const results[] = { "9", "5", "14", NULL, "3.5", "3", "1",  "49", "2",
                                           "7", "5", "28", "1",  "-7",  "7", "-8", "7" };
    static const int32_t truths[] = { 0, 1, 0, 0, 1, 1 };
    fixture *f = *state;
    mpy_value seven = eval(f, "7");
    mpy_value two = eval(f, "2");
    mpy_value result;
    for (mpy_operator kind = 0; kind <= MPY_OPERATOR_ABSOLUTE; kind++) {
        mpy_status status = mpy_value_operate(
            f->vm, seven, kind, kind < MPY_OPERATOR_NEGATIVE ? two : 0, &result, NULL);
        assert_int_equal(status, results[kind] ? MPY_OK : MPY_ERR_RAISED);
        if (results[kind])
            assert_repr(f, result, results[kind]);
    }
    int32_t truth;
    for (mpy_comparison kind = 0; kind < MPY_COMPARE_IN; kind++) {
        assert_ok(mpy_value_compare(f->vm, seven, kind, two, &truth, NULL));
        assert_int_equal(truth, truths[kind]);
    }
    assert_ok(mpy_value_compare(f->vm, two, MPY_COMPARE_IN, eval(f, "{1, 2}"), &truth, NULL));
    assert_true(truth);
    int64_t hash;
    assert_ok(mpy_value_hash(f->vm, eval(f, "7.0"), &hash, NULL));
    assert_int_equal(hash, 7);
    assert_int_equal(mpy_value_hash(f->vm, eval(f, "[]"), &hash, NULL), MPY_ERR_RAISED);
    assert_int_equal(mpy_value_operate(f->vm, two, 17, 0, &result, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_value_compare(f->vm, two, 7, two, &truth, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_value_compare(f->vm, two, 0, two, NULL, NULL), MPY_ERR_INVALID);
}

static void a_dict_gives_its_pairs_in_order(void **state)
{
    fixture *f = *state;
    run(f, "d = {'a': 1, 'gone': 0, (2,): None}\ndel d['gone']");
    mpy_value dict = eval(f, "d");
    mpy_value pair[2];
    mpy_value list;
    size_t position = 0;
    static const char *const pairs[] = { "['a', 1]", "[(2,), None]" };
    for (size_t i = 0; i < 2; i++) {
        assert_ok(mpy_value_next_pair(f->vm, dict, &position, &pair[0], &pair[1], NULL));
        assert_ok(mpy_value_new_list(f->vm, pair, 2, &list, NULL));
        assert_repr(f, list, pairs[i]);
    }
    assert_ok(mpy_value_next_pair(f->vm, dict, &position, &pair[0], &pair[1], NULL));
    assert_int_equal(pair[0] | pair[1], 0);
    assert_int_equal(mpy_value_next_pair(f->vm, list, &position, pair, pair + 1, NULL),
                     MPY_ERR_TYPE);
    assert_int_equal(mpy_value_next_pair(f->vm, dict, NULL, pair, pair + 1, NULL), MPY_ERR_INVALID);
}

static void the_vm_keeps_user_data_and_agrees_on_its_version(void **state)
{
    fixture *f = *state;
    assert_null(mpy_vm_get_userdata(f->vm));
    mpy_vm_set_userdata(f->vm, f);
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_ptr_equal(mpy_vm_get_userdata(f->vm), f);
    assert_null(mpy_vm_get_userdata(NULL));
    assert_int_equal(mpy_version_number(), MPY_VERSION_NUMBER);
}

static void name_spaces_keep_their_globals_apart(void **state)
{
    static const char source[] = "count = 0\ndef bump():\n global count\n count += 1\nbump()";
    fixture *f = *state;
    mpy_value spaces[] = { 0, eval(f, "{}") };
    mpy_value function;
    mpy_value value;
    assert_ok(mpy_vm_new_namespace(f->vm, "plugin", &spaces[0], NULL));
    assert_ok(mpy_vm_compile(f->vm, source, strlen(source), NULL, 0, &function, NULL));
    for (size_t i = 0; i < 2; i++) {
        assert_ok(mpy_vm_bind(f->vm, function, spaces[i], &value, NULL));
        assert_ok(mpy_value_call(f->vm, value, NULL, 0, 0, NULL, NULL));
    }
    assert_ok(mpy_vm_run_in(f->vm, spaces[0], "bump()", 6, NULL, MPY_SOURCE_FILE, NULL, NULL));
    assert_ok(mpy_vm_run_in(f->vm, spaces[0], "count, __name__", 15, NULL, MPY_SOURCE_EXPRESSION,
                            &value, NULL));
    assert_repr(f, value, "(2, 'plugin')");
    assert_ok(
        mpy_vm_run_in(f->vm, spaces[1], "count", 5, NULL, MPY_SOURCE_EXPRESSION, &value, NULL));
    assert_repr(f, value, "1");
    expect_raised(f, "count", "NameError");
    expect_raised(f, "import plugin", "ImportError");
    assert_int_equal(mpy_vm_run_in(f->vm, value, "", 0, NULL, 0, NULL, NULL), MPY_ERR_TYPE);
    assert_int_equal(mpy_vm_bind(f->vm, value, spaces[0], &value, NULL), MPY_ERR_TYPE);
}

static void put_file(fixture *f, const char *source)
{
    assert_ok(mpy_vm_add_file(f->vm, "game/rules.py", source, strlen(source), NULL));
}

static void a_module_is_reloaded_in_place(void **state)
{
    fixture *f = *state;
    mpy_value module;
    put_file(f, "kept = []\ndef speed(): return 1");
    run(f, "from game import rules\ndef go(): return rules.speed(), rules.kept\ngo()[1].append(0)");
    assert_ok(mpy_vm_import(f->vm, "game.rules", &module, NULL));
    put_file(f, "def speed(): return 2");
    assert_ok(mpy_vm_reload(f->vm, module, NULL));
    assert_eval(f, "go()", "(2, [0])");
    put_file(f, "kept = None\ndef speed(:");
    assert_int_equal(mpy_vm_reload(f->vm, module, NULL), MPY_ERR_SYNTAX);
    assert_eval(f, "go()", "(2, [0])");
    assert_ok(mpy_vm_reload(f->vm, eval(f, "__import__('sys')"), NULL));
    assert_int_equal(mpy_vm_reload(f->vm, eval(f, "1"), NULL), MPY_ERR_TYPE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_STRESSED_VM(a_property_calls_the_host),
        WITH_VM(a_sealed_class_cannot_be_patched),
        WITH_STRESSED_VM(an_object_that_refers_to_its_own_callback_is_freed),
        WITH_VM(a_weak_handle_to_a_word_never_dies),
        WITH_VM(operators_do_what_they_do_in_a_script),
        WITH_STRESSED_VM(a_dict_gives_its_pairs_in_order),
        WITH_VM(the_vm_keeps_user_data_and_agrees_on_its_version),
        WITH_STRESSED_VM(name_spaces_keep_their_globals_apart),
        WITH_STRESSED_VM(a_module_is_reloaded_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
