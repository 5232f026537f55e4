# dialect: python
import importlib
import importlib.util
import os
import sys

from checks import show, show_error


def write(path, text):
    with open(path, "w") as file:
        file.write(text)


os.mkdir("shop")
write("shop/__init__.py", "")
write("shop/prices.py", "print('loading', __name__)\nrate = 1\n")
sys.path.insert(0, os.getcwd())
sys.dont_write_bytecode = True

spec = importlib.util.find_spec("shop.prices")
print(spec.name, spec.parent, os.path.basename(spec.origin), "shop.prices" in sys.modules)
prices = importlib.import_module("shop.prices")
print(prices is importlib.import_module(".prices", "shop"))
print(prices is importlib.import_module("..prices", "shop.inner"))

write("shop/prices.py", "rate += 20\n")
print(importlib.reload(prices) is prices, prices.rate)

write("plugin.py", "def name():\n    return __name__\n")
spec = importlib.util.spec_from_file_location("renamed", "plugin.py")
plugin = importlib.util.module_from_spec(spec)
spec.loader.exec_module(plugin)
print(plugin.name(), "renamed" in sys.modules)

print(importlib.import_module("os.path").join("a", "b"), importlib.import_module("math").floor(2.5))
print(importlib.util.find_spec("no_such_module"), importlib.util.find_spec("json").name)
show_error(importlib.import_module, "no_such_module")
show_error(importlib.import_module, ".prices")
show_error(importlib.import_module, "...prices", "shop")
show(importlib.util.find_spec, "no_such_package.part")
show(importlib.reload, "shop")
