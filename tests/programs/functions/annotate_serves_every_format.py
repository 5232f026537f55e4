# for libmpy
# no reference: CPython gets formats 3 and 4 from annotationlib
class Node:
    value: int
    next: Missing | None
    last: Node


annotate = Node.__annotate__
print(annotate(4))
print([value if isinstance(value, str) else value.__name__ for value in annotate(3).values()])
for format in 1, 5:
    try:
        annotate(format)
    except (NameError, NotImplementedError) as error:
        print(type(error).__name__)
