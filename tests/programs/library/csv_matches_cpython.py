# dialect: python
# no gcstress
import csv
import io

from checks import attempt, show_error
from seeded import below, pick, seed

OPTIONS = [
    {}, {"strict": True}, {"escapechar": "^"}, {"escapechar": "^", "doublequote": False},
    {"skipinitialspace": True}, {"delimiter": " ", "skipinitialspace": True},
    {"quoting": csv.QUOTE_NONE, "escapechar": "^"}, {"quoting": csv.QUOTE_NONNUMERIC},
    {"quoting": csv.QUOTE_STRINGS}, {"quoting": csv.QUOTE_NOTNULL}, {"quoting": csv.QUOTE_ALL},
]


def text(most):
    return "".join(pick(['"', '"', ",", ",", " ", "^", "1", "é", "\n", "\r\n"]) for _ in range(below(most)))


def written(row, options):
    file = io.StringIO()
    csv.writer(file, **options).writerow(row)
    return file.getvalue()


seed(4)
for options in OPTIONS:
    print(options)
    for _ in range(12):
        lines = text(10).splitlines(True)
        row = [pick([text(4), text(3), None, 1.5]) for _ in range(below(4))]
        print(" ", lines, attempt(lambda: list(csv.reader(lines, **options))), row, repr(attempt(written, row, options)))

rows = csv.DictReader(["a,b\n", "\n", "1\n", '"2\n', '",3,4\n'], restkey="rest", restval="?")
print(list(rows), rows.fieldnames, rows.line_num)
file = io.StringIO()
records = csv.DictWriter(file, iter("ab"), dialect="unix")
records.writeheader()
records.writerows([{"b": 1}])
print(repr(file.getvalue()))
show_error(records.writerow, {"c": 1})
for options in ({"delimiter": "ab"}, {"quotechar": 1}, {"delimiter": '"'}, {"quoting": 9}, {"dialect": "x"}):
    show_error(csv.reader, [], **options)
show_error(next, csv.reader([b"a"]))

for sample in ("name;age\nAnn;31\nBo;4\n", "'a b'|'it''s'\n'c'|'d'\n", "x, y\n1, 2\n3, 4", "1\t2.5\r\n3\t4.5\r\n"):
    found = csv.Sniffer().sniff(sample)
    print(repr(found.delimiter), found.quotechar, found.doublequote, found.skipinitialspace, csv.Sniffer().has_header(sample))
