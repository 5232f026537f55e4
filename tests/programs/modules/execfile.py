from checks import show

with open("settings.py", "w") as file:
    file.write("size = base * 2\n")
base = 4
execfile("settings.py")
print(size)
names = {}
execfile("settings.py", {"base": "ab"}, names)
print(names)
show(execfile, "absent.py")
show(execfile, b"settings.py")
