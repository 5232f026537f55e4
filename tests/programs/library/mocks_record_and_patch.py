# no gcstress
import os
from unittest.mock import ANY, MagicMock, Mock, call, mock_open, patch

from checks import show

mock = Mock(**{"fetch.side_effect": [1, KeyError]})
show(mock.fetch, "a")
show(mock.fetch, "b")
mock.cursor(1).close(now=True)
print(mock.mock_calls, mock.method_calls, mock.fetch.call_count)
print(mock.mock_calls[2:] == call.cursor(ANY).close(now=True).call_list())
show(mock.fetch.assert_called_with, "b")
show(mock.fetch.assert_called_once)
show(getattr, Mock(spec=["only"]), "other")

magic = MagicMock()
magic.__iter__.return_value = "ab"
with magic as entered:
    print(len(magic), list(magic), list(magic), entered is magic.__enter__.return_value)


@patch("os.getcwd", return_value="/here")
@patch.dict(os.environ, {"MOCKED": "yes"})
@patch("os.listdir")
def patched(listdir, getcwd):
    print(os.getcwd(), os.environ["MOCKED"], os.listdir is listdir, getcwd.called)


patched()
print(os.getcwd() == "/here", "MOCKED" in os.environ)
with patch("builtins.open", mock_open(read_data="1\n2\n")), open("any") as file:
    print(file.readline(), list(file))
