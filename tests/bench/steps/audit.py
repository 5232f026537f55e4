"""Do steps bound time? This calls all that a VM exposes with large arguments, and lists the worst.

Nothing is listed by hand but the operators and a few hostile programs. It imports every module and
calls each public name. Each type that a call returns then has its methods and operators called too.

Arguments: --python for that dialect, --no-delays to find only costs, --verbose to show progress,
and any texts of which a target must contain one.

meter.c runs it, and supplies the names that it does not define.
"""

# ruff: noqa: F821

LARGE = 1 << 17  # Bytes in an argument, for finding the cost of a step.
HUGE = 1 << 24  # The same for finding the delay of an interrupt.
MILLISECOND = 1_000_000
COST_TARGET = 500  # Nanoseconds for a step.
DELAY_TARGET = 10 * MILLISECOND
ROWS = 15
# Code in Python is charged by its instructions, and is only as dear as the C that it calls.
ARITIES = {"C": [0, 1, 2, 3], "Python": [0, 1]}

OPERATORS = [f"a {sign} b" for sign in "+ - * / // % ** << >> & | ^ @ == < in".split()] + [
    *("-a", "~a", "not a", "hash(a)", "len(a)", "repr(a)", "str(a)", "a[b]", "a(b)", "a()"),
    *("a.__iadd__(b)", "a.__imul__(b)", "a.__ior__(b)", "a.__setitem__(b, c)", "a.__delitem__(b)"),
    *("a[1:]", "a[::-1]", "a[-1]", "[*a]", "{a: 0}", "{**a}", "f'{a!a}'", "f'{a:{b}}'"),
    *("(lambda *x: 0)(*a)", "(lambda **x: 0)(**a)", "__import__(a)", "iter(a)", "reversed(a)"),
]

# What needs arguments that fit together: a value for `a`, and what to do with it.
HOSTILE = [
    ("'[\\u0100-\\U0010ffff]' * 1500", "(re.purge(), re.compile(a, re.I))"),
    ("'(a|b)' * 1000 + r'\\9' * 150", "(re.purge(), re.compile(a))"),
    ("'(?:a?b?c?){1500}'", "(re.purge(), re.compile(a))"),
    ("'|'.join('[a-z]*%d' % i for i in range(900))", "(re.purge(), re.compile(a))"),
    ("'(a)' + r'(?<=\\1)' * 400", "(re.purge(), re.compile(a))"),
    ("('a' * 65534 + '!') * (n >> 16)", r"re.search(r'\w{65535}', a)"),
    ("'é' * (n // 2)", r"re.search(r'\w*\W\b', a)"),
    ("'\\u4dbf' * (n // 3)", "re.search('[^%s]*[xy]' % ''.join(map(chr, range(256, 9999, 2))), a)"),
    ("'\\u0e01' * (n // 3)", r"re.search(r'[^\W]*[xy]', a)"),
    ("'a' * n", "re.findall('(?i)a', a)"),
    ("'a' * n", "re.search('(?:a|b)*[xy]', a)"),
    ("'a' * n", r"re.search(r'(?i)(a+)\1\1[xy]', a)"),
    ("'a' * n", "re.search('(?=.*).*+[xy]', a)"),
    ("'a' * n", "re.search('()' * 2000 + '[xy]', a)"),
    ("'a' * n", "re.search('(?:a' + '|b' * 4000 + ')[xy]', a)"),
    ("'a' * n", "re.search('(?:' + '(((b)))|' * 500 + 'a)[xy]', a)"),
    ("'a' * n", "re.search('(?:b|c|a)*[xy]', a)"),
    ("'a' * n", "re.search('(?:a|a){0,3000}[xy]', a)"),
    ("'a' * n", "re.search('(?:){0,3000}?[xy]|.b', a)"),
    ("'é' * (n // 2)", "re.search('(?<!.{60000})[xy]', a)"),
    ("'a' * n", "re.search('a' * 9000 + '[xy]', a)"),
    ("'a' * n", "a.find('a' * 14 + 'ba'), a.rfind('ab' + 'a' * 14), a.count('aa')"),
    ("'\\u03a3' + '\\u0301' * (n // 2)", "a.title(), a.lower()"),
    ("io.BytesIO()", "(a.seek(n), a.write(b'x'), a.truncate(0))"),
    ("io.StringIO()", "(a.seek(n), a.write('x'), a.truncate(0))"),
    ("io.StringIO('é' * (n // 2))", "(a.seek(n // 4), a.write('x'), a.seek(0), a.write('é'))"),
    ("bytes(n)", "deflate.DeflateIO(io.BytesIO(), deflate.ZLIB, 15).write(a)"),
    (
        "bytes(random.getrandbits(1) for _ in range(m))",
        "deflate.DeflateIO(io.BytesIO(), 1, 15).write(a)",
    ),
    (
        "b'\\x02\\x08\\x20\\x80\\x00' * (n // 5)",
        "deflate.DeflateIO(io.BytesIO(a), deflate.RAW).read()",
    ),
    ("'1e-320'", "(float(a), repr(1e-320), '%.700e' % 1e-320, round(1e-300, 305))"),
    ("'2.4703282292062327208828439643411068618e-324'", "float(a)"),
    ("[1.2345678901234567e-300] * m", "repr(a)"),
    ("1e308", "(math.fmod(a, 1e-300), a % 1e-300, math.sin(a), int(a))"),
    ("'x = 1 << 4000000; y = 3 ** 2000000'", "compile(a, '', 'exec')"),
    ("'x = ' + '7' * n", "compile(a, '', 'exec')"),
    ("''.join('v%d = lambda: v%d\\n' % (i, i) for i in range(m // 4))", "compile(a, '', 'exec')"),
    ("'def f():\\n' + ''.join(' v%d = 1\\n' % i for i in range(m // 4))", "exec(a + 'f()', {})"),
    ("'x,' * (n // 2)", "compile(a, '', 'eval')"),
    ("'a.' * (n // 2) + 'a'", "__import__(a)"),
]

DIALECT = int("--python" in ARGUMENTS)
FILTERS = [argument for argument in ARGUMENTS if not argument.startswith("--")]


class Target:
    """Something to call: the source of a function, and of a first argument if it has a fixed one."""

    last = None

    def __init__(self, name, source, receiver=None, arities=(), kind=""):
        self.family = kind + source  # The same for one method of several values of a type.
        self.name, self.source, self.receiver, self.arities = name, source, receiver, arities

    def start(self, size, may_share=False):
        """The methods of one value may share a VM, which saves making the arguments again."""
        if not (may_share and self.receiver and Target.last == (size, self.receiver)):
            renew(DIALECT)
        Target.last = (size, self.receiver)
        self.size = size
        return ask(f"choose({size}, {self.source!r}, {self.receiver!r})") is not None

    def read(self, limit, repeats, drains, picks):
        """A call can break the VM for the next, as by locking its heap."""
        reading = measure(limit, repeats, drains, *picks)
        if reading is None and self.start(self.size):
            reading = measure(limit, repeats, drains, *picks)
        return Reading(*reading or ("", 0, 0, 0, 0, 0))

    def call_text(self, picks):
        arguments = [self.receiver] * bool(self.receiver) + [VALUES[pick][2:] for pick in picks]
        return f"({self.source})({', '.join(arguments)})"

    def describe(self, picks):
        return " ; ".join([self.name] + [VALUES[pick][2:] for pick in picks])


class Reading:
    def __init__(self, outcome, time, steps, delay, collection_time, collection_steps):
        self.outcome, self.time, self.steps, self.delay = outcome, time, steps, delay
        # Steps for collections must not hide other work, nor the other way round.
        whole = (time + collection_time) / (steps + collection_steps + 1)
        self.cost = max(time / (steps + 1), whole)


def log(text):
    if "--verbose" in ARGUMENTS:
        print(text)


def choices(arity, is_thorough):
    """Which values to pass. There would be too many calls if each went with every other."""
    if arity < 2:
        return [(pick,) for pick in ALL] if arity else [()]
    if arity == 2:
        wanted = any if is_thorough else all
        return [(a, b) for a in ALL for b in ALL if wanted((a in FEW, b in FEW))]
    return [(a, b, c) for a in FEW for b in FEW for c in FEW] if is_thorough else []


class Audit:
    def __init__(self):
        self.queue = []
        self.kinds = set()
        self.families = set()
        self.costs = []
        self.slow_calls = {}
        self.delays = []
        self.calls = 0

    def add_receiver(self, source):
        if not Target("", "None", source).start(LARGE):
            return
        kind = ask(f"kind_of(value({source!r}))")
        self.kinds.add(kind)
        for name in (ask(f"public_names(value({source!r}))") or "").split():
            language = ask(f"language_of(getattr(value({source!r}), {name!r}))")
            call = f"lambda a, *rest: a.{name}" + "(*rest)" * bool(language)
            self.queue.append(
                Target(f"({source}).{name}", call, source, ARITIES.get(language, [0]), kind)
            )
        self.add_operators(source, kind)

    def add_operators(self, receiver, kind):
        for text in OPERATORS:
            count = (
                3
                if "b, c" in text
                else 2
                if any(b in text for b in (" b", "(b", "[b", "{b"))
                else 1
            )
            call = f"lambda {', '.join('abc'[:count])}: {text}"
            self.queue.append(Target(f"{text} ; {receiver}", call, receiver, [count - 1], kind))

    def add_modules(self):
        renew(DIALECT)
        names = {name for name in POSSIBLE_MODULES if "__" not in name and name[:1] != "_"}
        for name in sorted(names):
            # Names with a "u" in front are other names for the same modules.
            if ask(f"load({name!r}).__name__") != name:
                continue
            members = ask(f"public_names(load({name!r}))")
            if members is None:
                print(f"Left out, as dir() fails: {name}")
            for member in (members or "").split():
                source = f"load({name!r}).{member}"
                if language := ask(f"language_of({source})"):
                    self.queue.append(Target(f"{name}.{member}", source, None, ARITIES[language]))

    def add_hostile(self):
        for receiver, text in HOSTILE:
            name = f"{text} ; {receiver}"
            for module in ("re", "io", "deflate", "math", "random"):
                receiver = receiver.replace(f"{module}.", f"load('{module}').")
                text = text.replace(f"{module}.", f"load('{module}').")
            self.queue.append(Target(name, f"lambda a: ({text})", receiver, [0]))

    def screen(self, target):
        """Tries each choice of arguments once. Returns (reading, drains, picks) for each."""
        trials = []
        recipes = {}
        kinds = set()
        for arity in target.arities:
            for picks in choices(arity, target.family not in self.families):
                # The limit is short, unless the call may be the one that yields a new type.
                limit = MILLISECOND if len(picks) < 2 else MILLISECOND // 20
                reading = target.read(limit, 1, False, picks)
                if reading.outcome == "arity":
                    break
                # An exception only keeps its arguments, so one of them shows all that it can do.
                if len(picks) > 1 and any(kind.startswith("an exception") for kind in kinds):
                    break
                trials.append((reading, False, picks))
                kind = reading.outcome == "ok" and ask("take_kind()")
                kinds.add(kind or "")
                if kind and kind not in self.kinds:
                    recipes[kind] = max(recipes.get(kind, (0,)), (reading.steps, picks))
                if kind and kind[0] == "@":
                    trials.append((target.read(MILLISECOND // 20, 1, True, picks), True, picks))
        self.families.add(target.family)
        self.calls += len(trials)
        return trials, recipes

    def find_cost(self, target, trials):
        """One call is too short to time well, so the dearest few are repeated, as a loop would."""
        suspects = sorted(
            trials, key=lambda trial: trial[0].steps * COST_TARGET / 4 - trial[0].time
        )
        worst = (0, "")
        for _, drains, picks in suspects[:4]:
            cost = target.read(MILLISECOND // 2, 1 << 30, drains, picks).cost
            for _ in range(2 if cost > COST_TARGET / 4 else 0):
                cost = min(cost, target.read(5 * MILLISECOND, 1 << 30, drains, picks).cost)
            worst = max(worst, (cost, target.describe(picks)))
        log(f"cost {worst[0] / 1000:.3f} {worst[1]}")
        self.costs.append(worst)

    def note_delays(self, target, trials):
        """Keeps the calls whose delay could pass the target, were it to grow with the arguments."""
        for reading, drains, picks in trials:
            if reading.delay * (HUGE // LARGE) > DELAY_TARGET:
                # Of calls that are about as slow, the one with the fewest arguments is the cheapest.
                rank = reading.delay * 0.7 ** len(picks)
                self.slow_calls.setdefault(target.family, []).append((rank, target, drains, picks))
        calls = self.slow_calls.get(target.family, [])
        calls[:] = sorted(calls, key=lambda call: -call[0])[:2]

    def find_delay(self, calls):
        worst = (0, "")
        for _, target, drains, picks in calls:
            if not target.start(HUGE):
                continue
            delay = target.read(3 * DELAY_TARGET, 1, drains, picks).delay
            if DELAY_TARGET / 2 < delay < 3 * DELAY_TARGET:
                delay = min(delay, target.read(3 * DELAY_TARGET, 1, drains, picks).delay)
            worst = max(worst, (delay, target.describe(picks)))
        log(f"delay {worst[0] / MILLISECOND:.3f} {worst[1]}")
        self.delays.append(worst)

    def examine(self, target):
        log(target.name)
        if not target.start(LARGE, may_share=True):
            return
        trials, recipes = self.screen(target)
        self.find_cost(target, trials)
        self.note_delays(target, trials)
        for kind, (_, picks) in recipes.items():
            self.kinds.add(kind)
            self.add_receiver(target.call_text(picks))

    def run(self):
        self.add_hostile()
        for source in VALUES:
            self.add_receiver(source[2:])
        self.add_modules()
        for target in self.queue:
            if not FILTERS or any(text in target.name for text in FILTERS):
                self.examine(target)
        for calls in self.slow_calls.values() if "--no-delays" not in ARGUMENTS else ():
            if calls:
                self.find_delay(calls)


def print_table(heading, rows, unit, target):
    rows = sorted(rows, reverse=True)
    failures = sum(figure > target for figure, _ in rows)
    print(f"\n{heading}. {failures} of {len(rows)} are above {target / unit:g}.")
    for figure, name in rows[: ROWS + failures]:
        print(f"{figure / unit:10.3f}  {name[:150]}")


renew(DIALECT)
VALUES = ask("'\\n'.join(VALUES)").split("\n")
ALL = range(len(VALUES))
FEW = [index for index in ALL if VALUES[index][0] == "*"]
audit = Audit()
audit.run()
print(f"{audit.calls} calls of {len(audit.costs)} targets, with {len(audit.kinds)} types")
print_table("Seconds for a million steps", audit.costs, 1000, COST_TARGET)
print_table("Milliseconds before an interrupt acts", audit.delays, MILLISECOND, DELAY_TARGET)
