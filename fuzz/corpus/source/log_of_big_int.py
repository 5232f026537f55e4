import math
x = 1 << 3000000
while True: math.log(x)
