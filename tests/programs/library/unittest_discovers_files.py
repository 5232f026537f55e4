# no gcstress
import io
import os
import unittest

TEST = "import unittest\nclass T(unittest.TestCase):\n    def test_it(self): print(self.id())\n"
for folder in "project", "project/inner", "project/data":
    os.mkdir(folder)
for path, text in {
    "test_top.py": TEST,
    "test_broken.py": "import absent_module",
    "helper.py": "print('not a test')",
    "inner/__init__.py": "",
    "inner/test_deep.py": TEST,
    "data/test_outside_a_package.py": TEST,
}.items():
    with open("project/" + path, "w") as file:
        file.write(text)

for arguments in ["discover", "project"], ["discover", "-s", "project", "-p", "*top.py"], ["test_top.T"]:
    runner = unittest.TextTestRunner(io.StringIO())
    result = unittest.main(None, None, ["x", *arguments], runner, unittest.TestLoader(), False).result
    print(result.testsRun, [test.id() for test, _ in result.errors])

# needs re
