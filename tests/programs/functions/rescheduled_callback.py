# A callback that schedules itself again leaves time for the program.
import micropython

is_wanted = True
turns = 0


def repeat(limit):
    global turns
    turns += 1
    if is_wanted and turns < limit:
        micropython.schedule(repeat, limit)


micropython.schedule(repeat, 100000)
while turns < 200:
    pass
is_wanted = False
print(turns < 100000)
