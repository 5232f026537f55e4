"""The Python package: hooks, breakpoints and frames."""

import unittest

import libmpy
from libmpy import VM, Event, Step, TaskState

SOURCE = """\
def area(width, height):
    size = width * height
    return size
def main():
    total = area(2, 3)
    total += 1
    return total
"""


class Debugging(unittest.TestCase):
    def setUp(self):
        self.vm = self.enterContext(VM())
        self.vm.run(SOURCE, "shapes.py")
        self.debug, self.main = self.vm.debug, self.vm["main"]

    def test_a_hook_sees_the_events_that_it_asks_for(self):
        seen = []
        self.debug.set_hook(
            lambda event, frame, value: seen.append((event.name, frame.function, value)),
            Event.CALL | Event.RETURN,
        )
        self.main()
        self.debug.set_hook(None)
        self.main()
        calls = [("CALL", "main", None), ("CALL", "area", None)]
        self.assertEqual(seen, [*calls, ("RETURN", "area", 6), ("RETURN", "main", 7)])

    def test_lines_that_ran_can_be_compared_with_those_that_could(self):
        ran = []
        self.debug.set_hook(lambda event, frame, value: ran.append(frame.line), Event.LINE)
        self.main()
        self.assertEqual(ran, [5, 2, 3, 6, 7])
        self.assertEqual(self.debug.lines(self.main), [5, 6, 7])

    def test_a_hook_sees_where_each_thread_is(self):
        self.vm.run(
            "import _thread\n"
            "gate, started = _thread.allocate_lock(), _thread.allocate_lock()\n"
            "gate.acquire(), started.acquire()\n"
            "def worker():\n"
            "    started.release()\n"
            "    gate.acquire()\n"
            "other, own = _thread.start_new_thread(worker, ()), _thread.get_ident()\n"
            "started.acquire()\n"
        )
        seen = {}

        def hook(event, frame, value):
            seen.update((key, each.function) for key, each in self.debug.thread_frames().items())

        self.debug.set_hook(hook, Event.BREAKPOINT)
        self.debug.set_breakpoints("shapes.py", [3])
        self.main()
        self.assertEqual(seen, {self.vm["own"]: "area", self.vm["other"]: "worker"})

    def test_a_probe_has_no_events_and_stops_alone(self):
        self.vm.run("def endless():\n    while True: pass")
        area, endless = self.vm["area"], self.vm["endless"]
        seen = []

        def hook(event, frame, value):
            seen.append((frame.function, self.debug.probe(area, 4, 5)))
            self.assertRaises(libmpy.Stopped, self.debug.probe, endless, steps=1000)

        self.debug.set_hook(hook, Event.CALL)
        self.assertEqual(self.main(), 7)
        self.assertEqual(seen, [("main", 20), ("area", 20)])

    def test_a_task_pauses_at_a_breakpoint_and_can_be_changed(self):
        self.debug.set_breakpoints("shapes.py", [3])
        task = self.vm.task(self.main)
        self.assertEqual(task.resume(), TaskState.AT_BREAKPOINT)
        frame = self.debug.frame(task)
        self.assertEqual(frame.place, ("shapes.py", "area", 3))
        self.assertEqual((frame.caller.line, frame.caller.caller), (5, None))
        self.assertEqual(dict(frame.locals), {"width": 2, "height": 3, "size": 6})
        self.assertEqual({frame}, {self.debug.frame(task)})
        self.assertIn("main", frame.globals)
        frame.locals["width"] = 10
        frame.run("size = width + size")
        self.assertEqual(frame.eval("[size]"), [16])
        self.assertRaises(KeyError, frame.locals.__setitem__, "absent", 1)
        task.resume()
        self.assertEqual(task.value, 17)

    def test_stepping(self):
        self.debug.set_breakpoints("shapes.py", [5])
        task = self.vm.task(self.main)
        task.resume()
        lines = []
        for how in Step.INTO, Step.OUT, Step.OVER:
            self.debug.step(how, self.debug.frame(task))
            self.assertEqual(task.resume(), TaskState.AT_BREAKPOINT)
            lines.append(self.debug.frame(task).line)
        self.assertEqual(lines, [2, 6, 7])
        self.assertRaises(ValueError, self.debug.step, Step.OVER)

    def test_a_hook_takes_a_breakpoint_outside_any_task(self):
        self.debug.set_breakpoints("shapes.py", [7])
        self.debug.set_hook(lambda _, frame, __: frame.run("total *= 2"), Event.BREAKPOINT)
        self.assertEqual(self.main(), 14)

    def test_a_breakpoint_that_is_let_pass_does_not_end_a_step(self):
        def hook(event, frame, value):
            seen.append((event, frame.line))
            self.debug.step({5: Step.OVER, 2: Step.RESUME}.get(frame.line, Step.NONE), frame)

        seen = []
        self.debug.set_breakpoints("shapes.py", [2, 5])
        self.debug.set_hook(hook, Event.BREAKPOINT | Event.STEP)
        self.main()
        self.assertEqual(seen, [(Event.BREAKPOINT, 5), (Event.BREAKPOINT, 2), (Event.STEP, 6)])

    def test_a_frame_can_be_examined_after_its_exception(self):
        seen = []
        self.debug.set_hook(lambda _, frame, value: seen.append((frame, value)), Event.EXCEPTION)
        self.assertRaises(libmpy.Error, self.vm["area"], None, 2)
        ((frame, exception),) = seen
        self.assertEqual((frame.line, frame.locals["height"]), (2, 2))
        self.assertIn("TypeError", repr(exception))

    def test_a_callback_sees_who_called_it(self):
        self.vm["where"] = lambda: self.debug.frame().line
        self.vm.run("\n\nline = where()")
        self.assertEqual((self.vm["line"], self.debug.frame()), (3, None))

    def test_what_a_hook_raises_reaches_the_host_and_not_the_script(self):
        self.debug.set_hook(lambda event, frame, value: 1 / 0, Event.TICK)
        source = "while True:\n try:\n  while True: pass\n except BaseException: pass"
        self.assertRaises(ZeroDivisionError, self.vm.run, source)

    def test_a_value_that_cannot_be_copied_does_not_disturb_the_script(self):
        values = []
        self.debug.set_hook(lambda event, frame, value: values.append(value), Event.RETURN)
        self.vm.run("def cycle(): a = []; a.append(a); return a\ncycle()")
        self.assertEqual(repr(values[0]), "[[...]]")


if __name__ == "__main__":
    unittest.main()
