# dialect: python
def fail(depth):
    return fail(depth - 1) if depth else 1 / 0


try:
    fail(1)
except ZeroDivisionError as error:
    outer = error.__traceback__.tb_next
inner = outer.tb_next
print(outer.tb_frame == outer.tb_frame, outer.tb_frame != inner.tb_frame)
print(len({outer.tb_frame, inner.tb_frame, outer.tb_frame}))
