# no gcstress
# no reference: the limits are libmpy's own
import gc
import re

from checks import raises

raises(ValueError, re.compile, "a{65536}")
raises(ValueError, re.compile, "(" * 201 + ")" * 201)
raises(ValueError, re.compile, "(" * 500_000)
raises(ValueError, re.compile, "a" * 100_000)
raises(ValueError, re.compile, "a" * 2_000_000)
raises(ValueError, re.compile, "(?<=a{40000}b{40000})")
raises(ValueError, re.compile, "(a)" + r"\1" * 3000)

# Neither compiled patterns nor the memory for backtracking pile up.
re.match("warm", "up")
gc.collect()
used = gc.mem_alloc()
for count in range(2000):
    re.compile("pattern %d" % count)
assert re.match("(a|b)*", "ab" * 5000).end() == 10_000
gc.collect()
assert gc.mem_alloc() - used < 200_000
print("ok")
