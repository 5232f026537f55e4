# no gcstress
import re

# Each family is one letter, in all the forms that it has in Unicode.
FAMILIES = "kK\u212a sS\u017f iI\u0130\u0131 \xb5\u03bc\u039c \u03c3\u03c2\u03a3 \xdf\u1e9e"
FAMILIES += " \u01c4\u01c5\u01c6 \u1f80\u1f88 \u0390\u1fd3 \U00010400\U00010428 \u1c89\u1c8a"
for letter in FAMILIES.replace(" ", ""):
    for form in ("%s", "%s+", "[%s1]"):
        found = [re.findall(form % letter, FAMILIES, flags) for flags in (re.I, re.I | re.A)]
        print(ascii(found))

CASED = "".join(c for c in map(chr, range(0x2200)) if c.lower() != c or c.upper() != c)
for first in range(0, 0x2200, 0x110):
    members = "[%s-%s]" % (re.escape(chr(first)), chr(first + 0x10F))
    print(sum(map(ord, re.findall(members, CASED, re.I))), end=" ")
print()

for flags in (re.I, re.I | re.A):
    print([bool(re.match(r"(.)\1", text, flags)) for text in ("aAé", "éÉ", "éé", "k\u212a")])
print(ascii(re.findall(r"(?i)é(?a:é)", "éé ÉÉ Éé")), re.findall(r"(?ai)\w(?u:\w)", "aé éa"))
