# dialect: python
# no reference: the name is libmpy's own
import sys

print(sys.implementation.name)
