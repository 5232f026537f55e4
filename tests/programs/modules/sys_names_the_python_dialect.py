# dialect: python
import sys

print(sys.implementation.name)
