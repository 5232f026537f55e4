# no gcstress
import io
import unittest

events = []


class Outcomes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        events.append("set up class")
        cls.addClassCleanup(events.append, "class cleanup")

    def setUp(self):
        self.addCleanup(events.append, "cleanup of " + self.id().split(".")[-1])

    def test_error(self):
        raise RuntimeError("broken")

    @unittest.expectedFailure
    def test_excused(self):
        self.assertLess(2, 1)

    def test_passes(self):
        with self.assertRaises(FileNotFoundError):
            open("absent")

    @unittest.skip("not today")
    def test_skipped(self):
        events.append("never")

    def test_subtests(self):
        for n in range(3):
            with self.subTest("even", n=n):
                self.assertEqual(n % 2, 0)


class BrokenFixture(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise ValueError("no database")

    def test_never(self):
        events.append("never")


load = unittest.defaultTestLoader.loadTestsFromTestCase
report = io.StringIO()
result = unittest.TextTestRunner(report, verbosity=2).run(
    unittest.TestSuite([load(Outcomes), load(BrokenFixture)])
)
print(events, result.testsRun, result.wasSuccessful())
for line in report.getvalue().splitlines():
    if not line.startswith(("  File", "    ", "Ran ")):
        print(line)

case = unittest.TestCase()
for method, *values in [
    (case.assertEqual, [1, 2, 3], [1, 5, 3, 4]),
    (case.assertEqual, "one\ntwo words\n", "one\ntwo worlds\n"),
    (case.assertEqual, {"a": 1}, {"a": 2}),
    (case.assertEqual, "a" * 100 + "b", b"a" * 100),
    (case.assertCountEqual, [[1], [1], 2], [[1], 3]),
    (case.assertAlmostEqual, 1.0, 1.5),
    (case.assertIn, 1, ()),
    (case.assertStartsWith, "abc", "b"),
    (case.assertRaises, KeyError, len, ""),
]:
    try:
        method(*values)
    except AssertionError as error:
        print(error)
