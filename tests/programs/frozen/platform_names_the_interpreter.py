# platform agrees with sys.
import platform
import sys

print(platform.python_version().startswith("%d.%d." % sys.version_info[:2]))
print(platform.python_implementation().lower() == sys.implementation.name)
print(platform.system().lower() == sys.platform, platform.uname().system == platform.system())
