# platform agrees with sys.
import platform
import sys

print(platform.python_version().startswith("%d.%d." % sys.version_info[:2]))
print(platform.python_implementation().lower() == sys.implementation.name)
print(platform.system()[:3].lower() == sys.platform[:3], platform.uname().system == platform.system())
