# dialect: python
# no gcstress
import inspect
from unittest.mock import MagicMock, call, create_autospec, patch

from checks import raises, show


class Store:
    __slots__ = ("size",)

    def put(self, key, value=None):
        pass


def scale(x, by=2):
    return x * by


store = create_autospec(Store)()
store.put(1, value=2)
store.assert_has_calls([call.put(key=1, value=2)])
print(type(raises(AssertionError, lambda: store.put.assert_called_with(other=1)).__cause__))
print(callable(store.size), inspect.signature(create_autospec(scale)))

with patch.object(Store, "put", autospec=True) as put:
    (real := Store()).put("k")
    real.put.assert_called_once_with(real, key="k")
with patch.object(scale, "__defaults__", (5,)):
    print(scale(1))
print(scale(1))
show(lambda: patch.object(Store, "put", autospect=True).start())

table = MagicMock()
table().rows()["id"]
print(table.mock_calls[-1] == call().rows().__getitem__("id"))
