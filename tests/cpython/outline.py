"""Where the statements of a test module start and end, so that the guest can load it in pieces."""

import ast

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
STAND_INS = ("test", "test.support")


def path_of(library, module):
    base = library.joinpath(*module.split("."))
    return next((p for p in (base / "__init__.py", base.with_suffix(".py")) if p.is_file()), None)


def first_line(node):
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def single_imports(node):
    """An import statement as one statement for each name."""
    return [ast.unparse(type(node)(**vars(node) | {"names": [name]})) for name in node.names]


def describe(node):
    piece = {"first": first_line(node), "last": node.end_lineno}
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        piece["imports"] = single_imports(node)
    elif isinstance(node, ast.ClassDef):
        piece["members"] = [
            [first_line(each), each.end_lineno, each.name if isinstance(each, FUNCTIONS) else None]
            for each in node.body
            if each.lineno != node.lineno
        ]
    return piece


def imported_names(tree, package):
    for node in tree.body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ".".join(filter(None, [package if node.level else "", node.module]))
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def is_test_code(module):
    is_replaced = module in STAND_INS or module.startswith("test.support.")
    return "test" in module.split(".") and not is_replaced


def add_outline(library, module, outlines, seen):
    """Adds that of `module`, after those of the test modules that it needs."""
    path = path_of(library, module) if is_test_code(module) and module not in seen else None
    if path is None:
        return
    seen.add(module)
    tree = ast.parse(path.read_bytes())
    parent = module.rpartition(".")[0]
    is_package = path.stem == "__init__"
    for needed in [parent, *imported_names(tree, module if is_package else parent)]:
        add_outline(library, needed, outlines, seen)
    pieces = [describe(node) for node in tree.body]
    outlines.append({"name": module, "path": str(path), "is_package": is_package, "pieces": pieces})


def outlines_for(library, patterns):
    """For the modules that match, which are marked as having tests, and all that they import."""
    paths = [p for each in patterns.split() for p in library.glob(each.replace(".", "/") + ".py")]
    modules = sorted(".".join(path.relative_to(library).with_suffix("").parts) for path in paths)
    modules = [module.removesuffix(".__init__") for module in modules]
    if not modules:
        raise SystemExit(f"no module under {library} matches {patterns}")
    outlines, seen = [], set()
    for module in modules:
        add_outline(library, module, outlines, seen)
    return [outline | {"has_tests": outline["name"] in modules} for outline in outlines]
