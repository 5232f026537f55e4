"""The prompt of mpyrun, on a terminal."""

import os
import pty
import re
import select
import signal
import tempfile
import unittest
from pathlib import Path

MPYRUN = os.environ["MPYRUN"]
TIMEOUT = 60
UP, LEFT, HOME, BACKSPACE = "\x1b[A", "\x1b[D", "\x01", "\x7f"


class Prompt(unittest.TestCase):
    """Without an editor."""

    terminal_type = "dumb"

    def setUp(self):
        self.home = self.enterContext(tempfile.TemporaryDirectory())
        self.addCleanup(self.hang_up)
        self.start()

    def start(self):
        # libedit never frees its copies of the name and the description of a key's function.
        Path(self.home, "leaks").write_text("leak:wcsdup\n")
        environment = {"HOME": self.home, "TERM": self.terminal_type}
        environment["LSAN_OPTIONS"] = f"suppressions={self.home}/leaks"
        self.process, self.terminal = pty.fork()
        if self.process == 0:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.execve(MPYRUN, [MPYRUN], environment)
        self.type("", ">>> ")

    def hang_up(self):
        if self.process:
            os.kill(self.process, signal.SIGKILL)
            os.waitpid(self.process, 0)
            os.close(self.terminal)

    def type(self, keys, until=">>> "):
        """Returns what follows the echo of the keys."""
        os.write(self.terminal, keys.encode())
        seen = ""
        while not seen.endswith(until):
            self.assertTrue(select.select([self.terminal], [], [], TIMEOUT)[0], seen)
            seen += os.read(self.terminal, 4096).decode(errors="replace")
            # The editor goes to the start of the line and back, to write on where it was.
            seen = re.sub(r"\r|\x1b\[\d+C", "", seen)
        return seen.removeprefix(keys).removesuffix(until)

    def enter(self, *lines):
        for line in lines[:-1]:
            self.assertEqual(self.type(line + "\n", "... "), "")
        return self.type(lines[-1] + "\n")

    def leave(self, keys):
        os.write(self.terminal, keys.encode())
        status = os.waitpid(self.process, 0)[1]
        self.process = None
        os.close(self.terminal)
        return os.waitstatus_to_exitcode(status)

    def test_values_are_shown_and_errors_do_not_end_it(self):
        self.assertEqual(self.enter("format = 'a'"), "")
        self.assertEqual(self.enter(""), "")
        self.assertIn("NameError", self.enter("y"))
        self.assertIn("SyntaxError", self.enter("'open"))
        self.assertEqual(self.enter("format * 2  # ("), "'aa'\n")
        self.assertEqual(self.leave("\x04"), 0)

    def test_statements_of_several_lines(self):
        self.assertEqual(self.enter("def f(n):", "    return n + 1", ""), "")
        self.assertEqual(self.enter("[f(1),", "", "')']"), "[2, ')']\n")
        self.assertEqual(self.enter("'''a'", "", "b'''"), '"a\'\\n\\nb"\n')
        self.assertEqual(self.enter("1 + \\", "2"), "3\n")
        self.assertEqual(self.leave("raise SystemExit(5)\n"), 5)

    def test_ctrl_c_interrupts_a_program(self):
        self.type("print('spin' + 'ning'); sum(range(10 ** 15))\n", "spinning\n")
        self.assertIn("KeyboardInterrupt", self.type("\x03"))
        self.assertEqual(self.enter("sum(range(10 ** 6))"), "499999500000\n")

    def test_ctrl_c_drops_a_statement(self):
        self.type("if True:\n", "... ")
        self.assertIn("KeyboardInterrupt", self.type("\x03"))
        self.assertEqual(self.enter("sum(range(10 ** 6))"), "499999500000\n")

    def test_the_parser_decides_where_a_statement_ends(self):
        self.assertEqual(self.enter("match 2:", " case 2: 'two'", ""), "'two'\n")
        self.assertEqual(self.enter("f'{'(' +", "'a'}'"), "'(a'\n")
        self.assertIn("SyntaxError", self.enter("(1,", "2 3"))

    def test_a_pasted_block_may_have_blank_lines_and_tabs(self):
        block = "class A:\n\tx\t= 1\n\n\tdef f(self):\n\n\t\treturn self.x + 41\n\nA().f()\n"
        self.assertNotIn("Error", self.type(block, "42\n>>> "))

    def test_a_program_reads_the_lines_that_follow_it(self):
        self.type("input() * 2\nab\n", "'abab'\n>>> ")

    def test_help(self):
        self.assertIn("Ctrl-D", self.enter("help()"))
        self.enter("class Kettle:", " 'Boils water.'", " litres = _secret = 1", "")
        paragraphs = self.enter("help(Kettle)").split("\n\n")
        self.assertEqual(paragraphs, ["<class 'Kettle'>", "Boils water.", "litres\n"])
        self.assertIn("TypeError", self.enter("help(1, 2)"))


@unittest.skipUnless(os.environ.get("HAS_LIBEDIT"), "it was built without libedit")
class Editor(Prompt):
    terminal_type = "vt100"

    def result_of(self, keys):
        return self.type(keys + "\n", "\n>>> ").rpartition("\n")[2]

    def test_a_line_can_be_edited(self):
        self.assertEqual(self.result_of(f"2 * 49{BACKSPACE}{LEFT}1{HOME}1"), "168")
        self.assertEqual(self.result_of(f"ord('éü{BACKSPACE}')"), "233")

    def test_history_lasts_between_sessions(self):
        self.enter("6 * 7")
        self.assertEqual(self.result_of(UP + "0"), "420")
        self.leave("\x04")
        self.assertEqual(Path(self.home, ".mpyrun_history").stat().st_mode & 0o077, 0)
        self.start()
        self.assertEqual(self.result_of(UP + UP), "42")

    def test_tab_completes_names_and_attributes(self):
        self.enter("import math as geometry")
        self.type("isinsta\t", "isinstance")
        self.type("(geom\t", "geometry")
        self.type(".floo\t", "floor")
        self.assertEqual(self.result_of("(1.5), int)"), "True")

    def test_tab_lists_the_choices(self):
        self.enter("tea_green = tea_black = 1")
        self.type("tea\t", "tea_")
        self.assertRegex(self.type("\t", ">>> tea_"), "tea_black +tea_green\n")

    def test_tab_indents_and_never_calls(self):
        self.type("if True:\n", "... ")
        self.type("\t", "")
        self.assertTrue(select.select([self.terminal], [], [], TIMEOUT)[0])
        self.type("calls = []\n", "... ")
        self.assertEqual(self.enter(""), "")
        self.type("calls.append(1).\t", "\a")
        self.type("\x03")
        self.assertEqual(self.enter("calls"), "[]\n")


if __name__ == "__main__":
    unittest.main()
