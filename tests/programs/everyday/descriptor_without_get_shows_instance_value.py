# for libmpy
class Positive:
    def __set_name__(self, owner, name): self.name = name
    def __set__(self, obj, value): obj.__dict__[self.name] = value
class Item:
    weight = Positive()
item = Item()
item.weight = 5
print(item.weight == 5)
