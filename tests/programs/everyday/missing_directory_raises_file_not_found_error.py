# for libmpy
import os

try:
    names = os.listdir("no-such-folder-of-pictures")
except FileNotFoundError:
    names = []
print(names)
