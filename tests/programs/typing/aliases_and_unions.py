# list[int] and int | str work without any import.
# for libmpy
from checks import evaluator


class Box:
    def __class_getitem__(cls, key):
        return type(list[int])(cls, key)


class Names(list[str]):
    pass


evaluate = evaluator(globals())
evaluate(
    "list[int], dict[str, list[int]], tuple[int, ...], tuple[()], type[int], set[None]",
    "frozenset[Box], list['Later'], list[[int, str]], list[1:2].__args__",
    "dict[str, int].__origin__, dict[str, int].__args__, list[int].__parameters__",
    "list[int]('ab'), dict[str, int](a=1), dict[str, int].fromkeys('a'), list[int].__name__",
    "list[int] == list[int], list[int] == list[str], list[int] == list, len({set[int], set[int]})",
    "Box[int]().__orig_class__, Names.__bases__, Names.__orig_bases__, Names[int]",
    "[*tuple[int, str]], [*tuple[int]][0] == tuple[int]",
    "[(kind.__module__, kind.__name__) for kind in (type(list[int]), type(int | str))]",
    "list[int][int]",
    "int[str]",
    "isinstance([], list[int])",
    "issubclass(list, list[int])",
    "int | str, None | int, int | None | str | int, int | int, list[int] | None | Box",
    "(int | None).__args__, (int | str) | (bytes | int)",
    "int | str == str | int, hash(int | str) == hash(str | int), int | str == int | bytes",
    "isinstance(1, int | str), isinstance(None, int | None), isinstance(1.5, (bytes, int | str))",
    "issubclass(bool, int | str), issubclass(Names, dict | list), issubclass(set, dict | list)",
    "isinstance(1, int | list[int])",
    "isinstance('', int | list[int])",
    "None | None",
    "int | 1",
    "int & str",
    "(int | str)()",
)
