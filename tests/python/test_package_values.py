"""The Python package: what crosses between a host and its scripts."""

import collections
import enum
import gc
import inspect
import random
import unittest
import weakref
from dataclasses import dataclass

import libmpy
from libmpy import VM, Object, expose, exposes


class WithVM(unittest.TestCase):
    def setUp(self):
        self.vm = self.enterContext(VM(dialect="python"))

    def failure(self, source):
        with self.assertRaises(libmpy.Error) as caught:
            self.vm.run(source)
        return caught.exception


def random_key(chance, depth):
    if chance.randrange(3) < depth:
        items = [random_key(chance, depth - 1) for _ in range(chance.randrange(5))]
        return chance.choice([tuple, frozenset])(items)
    whole = chance.choice([1, -1]) * (2 ** chance.choice([2100, *range(70)]) - chance.randrange(2))
    text = "".join(chance.choices("ab\0é€😀", k=chance.choice([0, 1, 5, 300])))
    real = chance.uniform(-1, 1) * 10.0 ** chance.randrange(-300, 300)
    return chance.choice([None, True, False, whole, real, real * 1j, text, text.encode()])


def random_value(chance, depth):
    count = chance.randrange(6)
    match chance.randrange(6) if depth else 0:
        case 0:
            return random_key(chance, 1)
        case 1:
            return {random_key(chance, 2) for _ in range(count)}
        case 2 | 3:
            return {random_key(chance, 2): random_value(chance, depth - 1) for _ in range(count)}
    return chance.choice([list, tuple])(random_value(chance, depth - 1) for _ in range(count))


def exact(value):
    """A form in which 1 is not True, and the order of a set does not count."""
    if isinstance(value, set | frozenset):
        return type(value), sorted(repr(exact(item)) for item in value)
    if isinstance(value, list | tuple | dict):
        items = value.items() if isinstance(value, dict) else value
        return type(value), [exact(item) for item in items]
    return repr(value)


class Copies(WithVM):
    def test_random_values_come_back_the_same(self):
        chance, same = random.Random(15), self.vm.eval("lambda value: value")
        for _ in range(300):
            value = random_value(chance, 3)
            self.assertEqual(exact(same(value)), exact(value))

    def test_long_containers_arrive_whole(self):
        self.vm["many"] = many = [list(range(2500)), dict.fromkeys(range(2500)), set(range(2500))]
        self.assertTrue(self.vm.eval("all(sorted(each) == list(range(2500)) for each in many)"))
        self.assertEqual(self.vm["many"], many)
        keys = [{f"key {n % 300}": n} for n in range(3000)]
        self.assertEqual(self.vm.eval("lambda value: value")(keys), keys)

    def test_an_instance_of_a_subclass_goes_in_as_its_base(self):
        ordered = collections.OrderedDict(a=1, b=2)
        ordered.move_to_end("a")
        self.vm["values"] = [
            collections.namedtuple("Pair", "x y")(1, [2]),
            ordered,
            enum.IntEnum("Number", "ONE").ONE,
            enum.Enum("Colour", {"RED": "red"}, type=str).RED,
            bytearray(b"a"),
            type("Real", (float,), {})(0.5),
        ]
        self.assertEqual(
            self.vm.eval("repr(values)"), "[(1, [2]), {'b': 2, 'a': 1}, 1, 'red', b'a', 0.5]"
        )

    def test_what_occurs_twice_is_copied_twice(self):
        self.vm["grid"] = [[0]] * 2
        self.assertFalse(self.vm.eval("grid[0] is grid[1]"))
        rows = self.vm.eval("[[0]] * 2")
        self.assertIsNot(*rows)

    def test_callables_and_objects_pass_inside_structures(self):
        box = self.vm.eval("type('Box', (), {})()")
        self.vm["things"] = [int, 1j, id, {box: (tuple, box)}]
        self.assertEqual(
            self.vm.eval("things[0]('7'), things[1], id(0) != things[2](0)"), (7, 1j, 1)
        )
        self.assertTrue(self.vm.eval("all(key is pair[1] for key, pair in things[3].items())"))
        self.assertEqual(self.vm["things"][3][box][0]([5]), (5,))

    def test_a_set_stays_in_the_default_dialect_unless_asked_for(self):
        with VM() as vm:
            vm["seen"] = {1}
            seen = vm["seen"]
            seen.add(2)
            self.assertEqual((type(seen), vm.eval("2 in seen"), set(seen)), (Object, True, {1, 2}))
            self.assertEqual(seen, {1, 2})
            self.assertIs(type(vm.eval("frozenset()")), frozenset)
        with VM(copy_sets=True) as vm:
            self.assertIs(type(vm.eval("[{1}]")[0]), set)

    def test_what_cannot_cross_is_refused(self):
        self.assertRaisesRegex(TypeError, "type range", self.vm.__setitem__, "x", [{1: range(1)}])
        self.assertRaises(UnicodeEncodeError, self.vm.__setitem__, "x", ["\ud800"])
        self.assertRaisesRegex(libmpy.Error, "Unicode", self.vm.eval, "[chr(0xD800)]")
        cycle = []
        cycle.append(cycle)
        self.assertRaisesRegex(ValueError, "cyclic", self.vm.__setitem__, "x", cycle)
        self.assertNotIn("x", self.vm)

    def test_a_copy_that_fails_keeps_nothing_alive(self):
        self.vm.run(
            "import weakref\nclass Key(list): __hash__ = lambda self: 0\nclass Box: pass\n"
            "def bad(): return [box, {Key(): 1}, box]\nbox = Box(); alive = weakref.ref(box)"
        )
        self.assertRaisesRegex(TypeError, "unhashable", self.vm["bad"])
        gc.collect()
        del self.vm["box"]
        self.vm.collect()
        self.assertIsNone(self.vm.eval("alive()"))

    def test_a_copy_needs_no_room_in_the_heap(self):
        with VM(heap_limit=1 << 20) as vm:
            self.assertEqual(vm.eval("[bytes(700_000)]"), [bytes(700_000)])

    def test_the_hosts_copies_do_not_spend_the_scripts_steps(self):
        records = [{"n": n} for n in range(5000)]
        self.vm.steps = 200
        self.vm["records"], self.vm["fetch"] = records, lambda: records
        self.assertEqual(self.vm.eval("lambda given: given")(records), records)
        self.assertEqual(self.vm.eval("len(fetch()) + len(fetch())"), 10000)
        self.assertRaises(libmpy.Stopped, self.vm.run, "while True: fetch()")
        self.vm["ignore"] = lambda value: None
        self.assertRaises(libmpy.Stopped, self.vm.run, "ignore(records)")

    def test_a_hash_cannot_run_for_free(self):
        self.vm.run(
            "class Key:\n def __hash__(self):\n  while slow: pass\n  return 0\nslow = False"
        )
        keyed = {self.vm.eval("Key()"): 1}
        self.vm["slow"], self.vm.steps = True, 1000
        before = self.vm.steps_used
        self.assertRaises(libmpy.Stopped, self.vm.__setitem__, "keyed", keyed)
        self.assertLess(self.vm.steps_used - before, 2000)

    def test_operators_act_in_the_vm(self):
        third = self.vm.import_module("fractions").Fraction(1, 3)
        results = third + 1, 1 - third, third * third, -third, third**2, 1 // third
        self.assertEqual(" ".join(map(str, results)), "4/3 2/3 1/9 -1/3 1/9 3")
        self.assertEqual((third < 1, third >= 1, third > 0), (True, False, True))
        self.assertRaises(TypeError, lambda: third & 1)
        self.assertFalse(inspect.isawaitable(third))


class Causes(WithVM):
    def setUp(self):
        super().setUp()
        self.raised = []
        self.vm["fail"] = self.fail_with

    def fail_with(self, message):
        self.raised.append(type("Refusal", (ValueError,), {})(message))
        raise self.raised[-1]

    def test_a_callbacks_exception_is_the_cause(self):
        error = self.failure("fail('no')")
        self.assertEqual((error.kind, error.message), ("ValueError", "no"))
        self.assertIs(error.__cause__, self.raised[0])

    def test_it_is_the_one_that_got_out(self):
        source = (
            "kept = []\nfor n in 'abc':\n try: fail(n)\n except ValueError as e: kept.append(e)\n"
        )
        self.assertIs(self.failure(source + "raise kept[1]").__cause__, self.raised[1])
        self.assertIs(self.failure(source + "raise OSError from kept[0]").__cause__, self.raised[3])
        self.assertIsNone(self.failure(source + "raise ValueError('c')").__cause__)

    def test_the_chain_goes_through_nested_calls(self):
        self.vm["call"] = lambda function: function()
        inner = self.failure("call(lambda: fail('deep'))").__cause__
        self.assertIs(inner.__cause__, self.raised[0])

    def test_a_script_tells_the_common_kinds_of_os_error_apart(self):
        def time_out():
            raise TimeoutError("too slow")

        self.vm["time_out"] = time_out
        self.vm.run("try: time_out()\nexcept TimeoutError as e: caught = str(e)")
        self.assertEqual(self.vm["caught"], "too slow")

    def test_exceptions_that_a_script_catches_do_not_pile_up(self):
        alive = weakref.WeakSet()

        def refuse(argument):
            alive.add(problem := type("Refusal", (ValueError,), {})())
            raise problem

        with VM(heap_limit=1 << 20) as vm:
            vm["refuse"], vm["count"] = refuse, lambda: (gc.collect(), len(alive))[1]
            vm.run(
                "for _ in range(50):\n try: refuse(bytes(200000))\n except ValueError: pass\n"
                "most = count()"
            )
            self.assertLessEqual(vm["most"], 6)
            self.assertEqual(vm["count"](), 0)


@exposes("deposit", "balance", "partner", writable="note")
class Account:
    def __init__(self, partner=None):
        self.balance, self.note, self.pin, self.partner = 0, "", 1234, partner

    def deposit(self, amount, *, fee=0):
        self.balance += amount - fee
        return self

    def close(self):
        raise AssertionError("not exposed")


class HostObjects(WithVM):
    def setUp(self):
        super().setUp()
        self.vm["account"] = self.account = Account(Account())

    def test_exposed_names_act_on_the_object(self):
        self.vm.run("account.deposit(5, fee=1).partner.deposit(2); account.note += 'seen'")
        self.assertEqual((self.account.balance, self.account.partner.balance), (4, 2))
        self.account.balance = 9
        self.assertEqual(self.vm.eval("account.balance, account.note"), (9, "seen"))

    def test_identity_holds_both_ways(self):
        self.assertIs(self.vm["account"], self.account)
        self.assertIs(self.vm.eval("[account.partner]")[0], self.account.partner)
        self.assertTrue(self.vm.eval("account.deposit(0) is account"))

    def test_nothing_else_can_be_reached_or_changed(self):
        for source in (
            "account.pin",
            "account.close()",
            "account.balance = 1",
            "account.extra = 1",
            "del account.note",
            "account.deposit.__self__.pin",
            "type(account).deposit.__globals__",
            "type(account).deposit = None",
            "type(account).note.fget.__closure__",
            "'{0.pin}'.format(account)",
            "class Child(type(account)): pass",
            "type(account)().balance",
        ):
            with self.subTest(source):
                self.assertIn(self.failure(source).kind, ("AttributeError", "TypeError"))
        names = self.vm.eval("[name for name in dir(account) if name[0] != '_']")
        self.assertEqual(names, ["balance", "deposit", "note", "partner"])

    def test_one_objects_members_do_not_open_another(self):
        self.vm["token"] = expose(self.account)
        for source in ("deposit(token, 1)", "balance.fget(token)", "note.fset(token, 'x')"):
            self.assertEqual(self.failure(f"type(account).{source}").kind, "TypeError")
        self.assertEqual(self.failure("type(account).balance.fget(account, 7)").kind, "TypeError")
        self.assertEqual((self.account.balance, self.account.note), (0, ""))
        self.assertIs(self.vm["token"], self.account)

    def test_an_attribute_that_is_not_exposed_itself_does_not_cross(self):
        self.account.partner = object()
        self.assertIn("cannot pass", self.failure("account.partner").message)

    def test_special_methods_are_exposed_by_name(self):
        @exposes("__eq__", "__repr__")
        @dataclass
        class Point:
            x: int

        queue = collections.deque([1, 2])
        self.vm["queue"] = expose(queue, "append", "__len__", "__getitem__", "__iter__")
        self.vm["points"] = Point(1), Point(1)
        self.vm.run("queue.append(3)")
        self.assertEqual(self.vm.eval("len(queue), queue[-1], list(queue)"), (3, 3, [1, 2, 3]))
        self.assertEqual(self.vm.eval("points[0] == points[1], points[0] == 1"), (True, False))
        self.assertIn("Point(x=1)", self.vm.eval("repr(points[0])"))
        self.assertEqual(self.failure("queue[0] = 1").kind, "TypeError")

    def test_a_dict_can_be_shared_in_place_of_copied(self):
        settings = {}
        self.vm["settings"] = expose(settings, "__setitem__")
        self.vm.run("settings['a'] = 1")
        self.assertEqual(settings, {"a": 1})

    def test_names_that_would_open_everything_are_refused(self):
        for name in ("__dict__", "__getattribute__", "__class__", "a.b"):
            self.assertRaises(ValueError, expose, self.account, name)
        self.assertRaises(TypeError, exposes, Account)

    def test_an_object_lives_as_long_as_a_script_has_it(self):
        alive = weakref.ref(self.account)
        del self.account
        self.vm.collect()
        self.assertIsNotNone(alive())
        del self.vm["account"]
        self.vm.collect()
        self.assertIsNone(alive())


class Namespaces(WithVM):
    def test_each_has_its_own_globals(self):
        module = libmpy.compile("def greet(): return greeting + __name__", dialect="python")
        plug_ins = [self.vm.namespace(name, greeting=f"{name}: ") for name in "ab"]
        for plug_in in plug_ins:
            plug_in.run(module)
        self.assertEqual([each["greet"]() for each in plug_ins], ["a: a", "b: b"])
        self.assertEqual(plug_ins[0].eval("greet()"), "a: a")
        self.assertNotIn("greet", self.vm)
        self.assertEqual(self.failure("import a").kind, "ModuleNotFoundError")

    def test_it_is_a_mapping(self):
        space = self.vm.namespace("space")
        size = len(space)
        space.run("a = 1; b = [2]")
        self.assertEqual((space.pop("a"), space.get("a"), space.get("len")), (1, None, None))
        self.assertEqual((list(space)[size:], space["b"]), (["b"], [2]))
        self.assertRaises(KeyError, space.__delitem__, "a")

    def test_scripts_import_a_defined_module(self):
        self.vm.define_module("tools", double=lambda n: 2 * n)["base"] = 4
        self.vm.run("from tools import base, double")
        self.assertEqual(self.vm.eval("double(base)"), 8)

    def test_reloading_keeps_the_module_and_survives_a_slip(self):
        self.vm.add_file("rules.py", "kept = limit = 1")
        rules = self.vm.import_module("rules")
        self.vm.add_file("rules.py", "limit = 2")
        self.vm.reload("rules")
        self.vm.add_file("rules.py", "limit = = 3")
        self.assertRaises(libmpy.CompileError, self.vm.reload, rules)
        self.assertEqual((rules.kept, rules.limit), (1, 2))


if __name__ == "__main__":
    unittest.main()
