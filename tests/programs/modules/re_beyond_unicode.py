# decode() can make code points that Unicode lacks, and re refuses them.
# no reference: only libmpy has such strings
import re

beyond = b"\xf7\x80\x80\x80".decode()
print(re.match(r"\w+", "café").end())
try:
    re.match(r"\w", beyond)
except UnicodeError as error:
    print(error)
