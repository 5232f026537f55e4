"""The Python package: tasks, resumed by hand and awaited."""

import asyncio
import json
import runpy
import threading
import time
import unittest
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import libmpy
from libmpy import VM, Grant, TaskState, blocking, expose


class ByHand(unittest.TestCase):
    def setUp(self):
        self.vm = self.enterContext(VM(grants=Grant.CLOCK))
        self.futures = []
        self.vm["ask"], self.vm["ask_async"] = blocking(self.ask), self.ask

    def ask(self):
        self.futures.append(Future())
        return self.futures[-1]

    def test_a_generator_yields_and_is_sent_values(self):
        self.vm.run("def walk(start, *, by): return (yield start) + (yield [start + by])")
        task = self.vm.task(self.vm["walk"], 1, by=2)
        turns = [(task.resume(sent), task.value, task.done) for sent in (None, 10, 20)]
        yielded, finished = TaskState.YIELDED, TaskState.FINISHED
        self.assertEqual(turns, [(yielded, 1, False), (yielded, [3], False), (finished, 30, True)])
        self.assertRaises(libmpy.Error, task.resume)
        self.assertEqual(task.state, finished)

    def test_slices_of_two_tasks_interleave(self):
        self.vm.run("log = []\ndef count(name):\n for _ in range(300): log.append(name)")
        tasks = [self.vm.task(self.vm["count"], name) for name in "ab"]
        while tasks := [task for task in tasks if task.resume(steps=100) == TaskState.READY]:
            pass
        self.assertEqual(len(log := "".join(self.vm["log"])), 600)
        self.assertIn("ba", log)

    def test_a_plain_call_waits_for_its_future(self):
        tasks = [self.vm.task(self.vm.eval("lambda: ask() + 1")) for _ in range(3)]
        self.assertEqual({task.resume() for task in tasks}, {TaskState.WAITING})
        self.assertEqual(self.vm.ready_tasks(), [])
        self.futures[2].set_result(4)
        self.futures[0].set_exception(problem := KeyError("k"))
        self.assertEqual(self.vm.ready_tasks(), [tasks[2], tasks[0]])
        self.assertEqual((tasks[2].resume(), tasks[2].value), (TaskState.FINISHED, 5))
        with self.assertRaises(libmpy.Error) as caught:
            tasks[0].resume()
        self.assertIs(caught.exception.__cause__, problem)
        self.assertEqual([task.state.name for task in tasks], ["FAILED", "WAITING", "FINISHED"])
        self.assertEqual(self.vm.ready_tasks(), [])

    def test_a_waiting_task_need_not_be_kept(self):
        self.vm.task(self.vm.eval("lambda: ask()")).resume()
        self.futures[0].set_result(7)
        (task,) = self.vm.ready_tasks()
        task.resume()
        self.assertEqual(task.value, 7)

    def test_an_answer_that_cannot_cross_raises_in_the_script(self):
        task = self.vm.task(self.vm.load("try: ask()\nexcept TypeError: refused = True"))
        task.resume()
        self.futures[0].set_result(object())
        self.assertEqual((task.resume(), self.vm["refused"]), (TaskState.FINISHED, True))

    def test_cancelling_cleans_up_on_both_sides(self):
        task = self.vm.task(self.vm.load("try: ask()\nfinally: cleaned = True"))
        task.resume()
        task.cancel()
        self.assertEqual((task.state, self.vm["cleaned"]), (TaskState.CANCELLED, True))
        self.assertTrue(self.futures[0].cancelled())

    def test_a_script_cannot_resist_being_cancelled(self):
        self.vm.run("def spin(_):\n while True: pass")
        for clean_up in ("spin(0)", "sorted([1], key=spin)"):
            task = self.vm.task(self.vm.load(f"try: ask()\nfinally: {clean_up}"))
            task.resume()
            try:
                task.cancel(steps=1000)
            except libmpy.Stopped:
                self.assertIn("sorted", clean_up)
            self.assertTrue(task.done)

    def test_sleeping_does_not_hold_up_the_host(self):
        task = self.vm.task(self.vm.load("import time; time.sleep(100)"))
        self.assertEqual(task.resume(), TaskState.WAITING)
        self.assertAlmostEqual(task.timeout, 100, delta=10)

    def test_a_callback_knows_its_task_and_can_end_the_slice(self):
        seen = []
        self.vm["pause"] = lambda: (seen.append(self.vm.current_task), self.vm.end_slice())
        task = self.vm.task(self.vm.load("for _ in range(5): pause()"))
        self.assertEqual((task.resume(), seen), (TaskState.READY, [task]))
        self.assertIsNone(self.vm.current_task)

    def test_waiting_where_it_is_impossible_says_why(self):
        async def fetch():
            pass

        self.vm["fetch"] = fetch
        self.assertRaisesRegex(libmpy.Error, "needs run_async", self.vm.run, "ask_async()")
        task = self.vm.task(self.vm.load("sorted([1], key=lambda _: ask())"))
        self.assertRaisesRegex(libmpy.Error, "under a built-in", task.resume)
        with warnings.catch_warnings(record=True) as warned:
            task = self.vm.task(self.vm.load("await fetch()"))
            self.assertRaisesRegex(libmpy.Error, "no event loop", task.resume)
        self.assertEqual(warned, [])

    def test_unanswered_calls_count_against_the_heap_limit(self):
        with VM(heap_limit=1 << 20) as vm:
            vm["ask"] = lambda data: self.ask()
            task = vm.task(vm.load("data = bytes(100000)\nwhile True: ask(data)"))
            self.assertRaisesRegex(libmpy.Error, "too many calls", task.resume)
            self.assertEqual([future.cancelled() for future in self.futures], [True] * 11)

    def test_closing_the_vm_cancels_its_futures(self):
        task = self.vm.task(self.vm.load("ask()"))
        task.resume()
        self.vm.close()
        self.assertTrue(self.futures[0].cancelled())
        self.assertRaisesRegex(ValueError, "closed", task.resume)


class Awaited(unittest.IsolatedAsyncioTestCase):
    dialect = "micropython"

    async def asyncSetUp(self):
        self.vm = self.enterContext(VM(grants=Grant.CLOCK, dialect=self.dialect))
        self.log = []
        self.started = asyncio.Event()
        self.vm.globals.update(double=self.double, forever=self.forever, note=self.log.append)
        self.vm.run("import asyncio")
        asyncio.get_running_loop().set_debug(False)

    async def asyncTearDown(self):
        self.assertEqual(asyncio.all_tasks(), {asyncio.current_task()})

    async def double(self, number):
        await asyncio.sleep(0)
        return 2 * number

    async def forever(self):
        self.started.set()
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0)
            self.log.append("tool ended")

    async def start(self, source):
        running = asyncio.create_task(self.vm.run_async(source))
        await self.started.wait()
        return running

    async def test_a_coroutine_is_awaited_and_awaits_the_host(self):
        self.vm.run("async def main(n): return [await double(n)]")
        self.assertEqual(await self.vm["main"](4), [8])
        self.assertEqual(await asyncio.gather(*self.vm.eval("main(1), main(2)")), [[2], [4]])
        self.assertEqual(await self.vm.task(self.vm["main"], n=5), [10])
        await self.vm.run_async("a = await double(3)")
        await self.vm.run_async("b = asyncio.run(main(a))")
        self.assertEqual(self.vm["b"], [12])

    async def test_gathered_calls_run_at_the_same_time(self):
        barrier = asyncio.Barrier(3)
        self.vm["meet"] = barrier.wait
        await self.vm.run_async("places = await asyncio.gather(meet(), meet(), meet())")
        self.assertEqual(sorted(self.vm["places"]), [0, 1, 2])

    async def test_thousands_of_calls_are_all_answered(self):
        await self.vm.run_async("total = sum(await asyncio.gather(*map(double, range(2000))))")
        self.assertEqual(self.vm["total"], 1999 * 2000)

    async def test_a_blocking_function_is_a_plain_call(self):
        self.vm["double"] = double = blocking(self.double)
        self.assertEqual(await self.vm.task(self.vm.eval("lambda: double(double(1))")), 4)
        self.assertEqual(await double(2), 4)

    async def test_another_threads_future_wakes_the_loop(self):
        with ThreadPoolExecutor(2) as pool:
            barrier = threading.Barrier(2)
            self.vm["meet"] = lambda: pool.submit(barrier.wait)
            await self.vm.run_async("places = await asyncio.gather(meet(), meet())")
        self.assertEqual(sorted(self.vm["places"]), [0, 1])

    async def test_a_tools_exception_is_caught_or_is_the_cause(self):
        with self.assertRaises(libmpy.Error) as caught:
            await self.vm.run_async(
                "try: await double(None)\nexcept TypeError: note('caught')\n"
                "await asyncio.gather(double(1), double({}))"
            )
        self.assertEqual(self.log, ["caught"])
        self.assertIn("dict", str(caught.exception.__cause__))

    async def test_the_cause_is_found_in_a_group(self):
        with self.assertRaises(libmpy.Error) as caught:
            await self.vm.run_async(
                "async with asyncio.TaskGroup() as g: g.create_task(double({}))"
            )
        self.assertEqual(caught.exception.kind, "ExceptionGroup")
        self.assertIn("dict", str(caught.exception.__cause__))

    async def test_a_busy_script_lets_the_loop_run_and_can_time_out(self):
        finished = Future()
        finished.set_result(None)
        self.vm["done"] = lambda: finished
        for loop in ("while True: pass", "while True: await done()"):
            with self.assertRaises(TimeoutError):
                await asyncio.wait_for(self.vm.run_async(loop), 0.02)
        self.assertEqual(self.vm.eval("1 + 1"), 2)

    async def test_slow_callbacks_end_the_slice(self):
        self.vm["slow"] = lambda: (time.sleep(0.003), self.log.append("script"))
        running = asyncio.create_task(self.vm.run_async("for _ in range(3): slow()"))
        while not running.done():
            self.log.append("host")
            await asyncio.sleep(0)
        self.assertEqual(self.log[:6], ["host", "script"] * 3)

    async def test_all_the_slices_share_one_budget(self):
        self.vm.steps = 300_000
        for loop in ("while True: pass", "while True: await double(sum(range(5000)))"):
            before = self.vm.steps_used
            with self.assertRaises(libmpy.Stopped):
                await self.vm.run_async(loop)
            self.assertAlmostEqual(self.vm.steps_used - before, 300_000, delta=10_000)

    async def test_the_host_cancels_the_script_and_its_tools(self):
        for waiting in ("forever()", "asyncio.gather(forever(), asyncio.sleep(100))"):
            self.log.clear()
            self.started.clear()
            running = await self.start(f"try: await {waiting}\nfinally: note('script ended')")
            running.cancel()
            with self.assertRaises(asyncio.CancelledError):
                await running
            self.assertEqual(self.log, ["script ended", "tool ended"])

    async def test_the_script_times_out_a_tool(self):
        async def tool_ended():
            while not self.log:
                await asyncio.sleep(0)

        self.vm["tool_ended"] = tool_ended
        await self.vm.run_async(
            "try: await asyncio.wait_for(forever(), 0.02)\n"
            "except asyncio.TimeoutError: await tool_ended(); note('went on')"
        )
        self.assertEqual(self.log, ["tool ended", "went on"])

    async def test_the_script_cancels_a_tool(self):
        self.vm["started"], self.vm["ended"] = self.started.wait, self.log.__len__
        await self.vm.run_async(
            "async def work(): await forever()\ntask = asyncio.create_task(work())\n"
            "await started(); task.cancel()\nwhile not ended(): await double(0)"
        )
        self.assertEqual(self.log, ["tool ended"])

    async def test_a_tool_that_the_host_cancels_raises_in_the_script(self):
        async def give_up():
            raise asyncio.CancelledError

        self.vm["give_up"] = give_up
        await self.vm.run_async("try: await give_up()\nexcept asyncio.CancelledError: note(1)")
        self.assertEqual(self.log, [1])

    async def test_what_a_script_leaves_running_is_cancelled(self):
        self.vm["started"] = self.started.wait
        await self.vm.run_async("left = forever(); await started()")
        self.assertEqual(self.log, ["tool ended"])
        with self.assertRaisesRegex(libmpy.Error, "was cancelled"):
            await self.vm.run_async("await left")

    async def test_two_tasks_can_await_one_answer(self):
        answer = asyncio.get_running_loop().create_future()
        self.vm["ask"], self.vm["start"] = lambda: answer, self.started.set
        first = await self.start("shared = ask(); start(); note(await shared)")
        self.started.clear()
        second = await self.start("start(); note(await shared)")
        answer.set_result(5)
        await asyncio.gather(first, second)
        self.assertEqual(self.log, [5, 5])

    async def test_a_tool_can_await_the_scripts_own_coroutine(self):
        async def twice(function):
            return await function(await function(1))

        self.vm["twice"] = twice
        await self.vm.run_async("async def step(n): return await double(n)\nn = await twice(step)")
        self.assertEqual(self.vm["n"], 4)

    async def test_an_exposed_object_can_be_asynchronous(self):
        async def numbers():
            for number in range(3):
                yield await self.double(number)

        self.vm["numbers"] = expose(numbers(), "__aiter__")
        self.vm["lock"] = expose(lock := asyncio.Lock(), "__aenter__", "__aexit__", "locked")
        await self.vm.run_async(
            "async with lock:\n async for n in numbers: note((n, lock.locked()))"
        )
        self.assertEqual((self.log, lock.locked()), ([(0, True), (2, True), (4, True)], False))

    async def test_closing_or_interrupting_ends_a_wait(self):
        for end, raised in (self.vm.interrupt, libmpy.Stopped), (self.vm.close, ValueError):
            self.started.clear()
            running = await self.start("await forever()")
            end()
            with self.assertRaises(raised):
                await running
        self.assertEqual(self.log, ["tool ended"] * 2)

    async def test_a_task_remembers_how_it_ended(self):
        tasks = [self.vm.task(self.vm.eval(f"lambda: {body}")) for body in ("1", "1 // 0", "0")]
        tasks[2].cancel()
        for _ in range(2):
            self.assertEqual(await tasks[0], 1)
            with self.assertRaisesRegex(libmpy.Error, "ZeroDivisionError"):
                await tasks[1]
            with self.assertRaises(asyncio.CancelledError):
                await tasks[2]


class AwaitedInThePythonDialect(Awaited):
    dialect = "python"


class ExampleService(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        service = runpy.run_path(Path(__file__).resolve().parents[2] / "examples/python/service.py")
        self.server = await self.enterAsyncContext(await service["start"](0))

    async def request(self, script):
        reader, writer = await asyncio.open_connection(*self.server.sockets[0].getsockname())
        writer.write(script.encode())
        writer.write_eof()
        reply = json.loads(await reader.read())
        writer.close()
        return reply

    async def test_each_script_gets_its_answer_whatever_the_others_do(self):
        expected = {
            "import asyncio, shop\nprint('hi')\n"
            "result = await asyncio.gather(*map(shop.price, await shop.search('tea')))": {
                "result": [2.5, 3.25],
                "output": "hi\n",
            },
            "import shop\nawait shop.price('gold')": "line 2, in <module>\nKeyError: 'gold'",
            "while True: pass": "step",
            "hoard = bytes(1 << 30)": "MemoryError",
            "open('/absent')": "Error",
            "result = len": "not JSON serializable",
            "result = []; result.append(result)": "cyclic",
            "while True: print('x' * 1000)": "too much output",
            "def": "SyntaxError",
            "#" * 100_000: "too long",
        }
        replies = await asyncio.gather(*map(self.request, expected))
        for reply, wanted in zip(replies, expected.values(), strict=True):
            if isinstance(wanted, str):
                self.assertIn(wanted, reply["error"])
            else:
                self.assertEqual(reply, wanted)


if __name__ == "__main__":
    unittest.main()
