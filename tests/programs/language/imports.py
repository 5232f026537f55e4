# Modules and packages, which this program writes for itself.
# no reference: it mixes CPython's import protocol with MicroPython's search order
import builtins
import os
import sys

FILES = {
    "single.py": "print('running', __name__)\nvalue = 1\n_hidden = 2",
    "listed.py": "__all__ = ['_a']\n_a = 1\nb = 2",
    "mislisted.py": "__all__ = ['absent']",
    "failing.py": "print('trying')\nraise KeyError",
    "broken.py": "def",
    "replaced.py": "import sys\nsys.modules[__name__] = 'substitute'",
    "lazy.py": "def __getattr__(name):\n if name != 'known': raise AttributeError\n return name",
    "ping.py": "early = 1\nimport pong\nlate = 2",
    "pong.py": "import ping\nseen = hasattr(ping, 'early'), hasattr(ping, 'late')",
    "pack/__init__.py": "__all__ = ['starred']\nfrom . import first",
    "pack/first.py": "from .second import value",
    "pack/second.py": "from . import first\nvalue = __name__",
    "pack/starred.py": "",
    "pack/deep/__init__.py": "from .. import second",
    "pack/deep/leaf.py": "from ..second import value\nfrom . import second",
    "pack/deep/climber.py": "from .... import anything",
    "pack/needy.py": "import not_there",
    "bare/member.py": "value = 'no __init__'",
    "twin/data.txt": "",
    "twin.py": "value = 'the file'",
    "both/__init__.py": "value = 'the package'",
    "both.py": "value = 'the file'",
    "elsewhere/far.py": "value = 'far'",
    "split/near.py": "",
    "elsewhere/split/far.py": "",
}
for folder in "pack pack/deep bare twin both split heapq elsewhere elsewhere/split".split():
    os.mkdir(folder)
for path, text in FILES.items():
    with open(path, "w") as file:
        file.write(text + "\n")
sys.path.insert(0, "")


def run(statement, expression="None"):
    names = {"__name__": "script"}
    try:
        exec(statement, names)
        print(sorted(name for name in names if name[:2] != "__"), eval(expression, names))
    except ImportError:
        print("ImportError")
    except Exception as error:
        print(type(error).__name__)


run("import single", "single.value, single.__name__, single.__file__.endswith('single.py')")
run("import single as other", "other.__dict__['value'], 'value' in dir(other)")
run("from single import value as v, _hidden")
run("from single import *")
run("from single import absent")
run("import single.absent")
run("from listed import *")
run("from mislisted import *")
run("import absent")
for _ in range(2):
    run("import failing")
run("import broken")
print("failing" in sys.modules, "broken" in sys.modules)
run("import replaced", "replaced")
run("from lazy import known", "known")
run("from lazy import unknown")
run("import ping, pong", "pong.seen")
run("import pack.deep.leaf", "pack.deep.leaf.value, pack.first.value")
run("import pack.deep.leaf as leaf", "leaf.__name__")
run("from pack import *")
run("from pack import absent")
run("from pack import needy")
run("import pack.absent")
run("import pack.deep.climber")
run("from . import single")
run("from bare import member", "member.value")
run("import twin, both", "twin.__path__[0][-4:], both.value")  # Unlike in CPython, twin/ wins.
run("import far")
sys.path.append("elsewhere")
run("import far", "far.value")
run("from split import near, far\nimport split, pack", "len(split.__path__), len(pack.__path__)")
run("from heapq import heappush")
del sys.modules["single"]
run("import single\nsingle.added = 1\ndel single.value", "single.added, hasattr(single, 'value')")
run("import single\ndel single.value")

print("__import__")
run("", "__import__('pack.deep').__name__, __import__('pack.deep', fromlist=['a']).__name__")
run("", "__import__('second', {'__package__': 'pack'}, None, ['value'], 1).value")
run("__import__('')")
run("__import__('single', level=-1)")
run("__import__(5)")
run("__import__('pack/first')")
original = builtins.__import__
builtins.__import__ = lambda name, globals, locals, names, level: (name, names, level)
run("import a.b", "a")
builtins.__import__ = original
module = type(sys)("made")
print(module.__name__, repr(module), __import__("__main__").FILES is FILES)
print(repr(sys.modules["single"]).startswith("<module 'single' from '"))
sys.modules["number"] = 5
run("from number import *")
del builtins.__import__
run("import single")
