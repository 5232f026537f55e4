# Random match statements, each tried on random subjects.
from random_matches import program

for number in range(12):
    exec(program(number), {"__name__": "matches"})
