# A board's file calls __template__(), with the fields in one tuple if there are many.
x = 5
print(t"a{x!r:>{x}}b{x=}", t"{x!a}", sep="\n")
many = t"""\
{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}
{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}{x}
"""
print(sum(many.values), len(many.strings))
