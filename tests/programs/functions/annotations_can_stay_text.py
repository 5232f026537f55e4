# for libmpy
SOURCE = """
a: dict[str,list[ int ]]|None
b: Literal["x", 1, -2, b'y', ..., None]
c: Callable[[int, *Ts],  # comment
            "it's"]
d: (A | B) & C - (D - E) ** -F
e: x[1:2, ::3, (a,), ()].y(k=1, **z)
f: not a and (b or c) if d < e is not f else {1: 2, **g}
g: lambda a, /, b=1, *, c: [i for i, j in k if i]
h: (
    Long
    | Union
)
(i): int
class C:
    x: Missing = 1
    def method(self, y: C) -> tuple[C, ...]: pass
exec("def inherited(z: Missing): pass")
"""
names = {}
exec(compile(SOURCE, "x", "exec", 0x1000000), names)
for item in names["__annotations__"].items():
    print(*item)
C = names["C"]
print(C.__dict__["__annotations__"], C.method.__annotations__, names["inherited"].__annotations__)
