import time

DAY = 86400
# Around the epoch, leap days that exist and that do not, and years far from ours.
for days in (0, 59, 789, 11016, 11017, 47540, 47541, -25508, -719162, -719528, 2932896, 10**9):
    for seconds in (days * DAY - 1, days * DAY):
        print(tuple(time.gmtime(seconds)))

digest = 0
for seconds in range(-(10**11), 10**11, 98765431):
    for field in time.gmtime(seconds):
        digest = (digest * 31 + field) % 1000000007
print(digest)

for seconds in (2**62, -(2**63)):
    try:
        time.gmtime(seconds)
    except (OverflowError, OSError):
        print("out of range")
