# for libmpy
class Order:
    item: str
    count: int = 1


print(list(Order.__annotations__))
print(Order.__annotations__["count"] is int)
