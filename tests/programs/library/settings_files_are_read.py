# dialect: python
# no gcstress
import configparser
import io
import logging.config
import sys
import tomllib

from checks import show, show_error

parser = configparser.ConfigParser(converters={"words": str.split}, inline_comment_prefixes=[";"])
parser.read_string("""
[DEFAULT]
home = /srv
[app]
Path: %(home)s/app ; where
share = 5%%
hosts = one
    two

debug = Yes
""")
app = parser["app"]
print(dict(app), app.getboolean("debug"), app.getwords("hosts"), app.getint("port", 80))
parser["extra"] = {"size": 3}
parser.write(sys.stdout)
show_error(parser.get, "app", "missing")
show_error(parser.set, "app", "bad", "5%")
for text in ["a = 1", "[s]\nno value", "[s]\n[s]", "[s]\na=1\nA=2"]:
    show_error(configparser.ConfigParser().read_string, text)
parser = configparser.ConfigParser(interpolation=configparser.ExtendedInterpolation())
parser.read_dict({"a": {"x": "1", "y": "${x}$$"}, "b": {"z": "${a:y}", "loop": "${loop}"}})
show(parser.get, "b", "z")
show(parser.get, "b", "loop")

logging.config.fileConfig(
    io.StringIO("""
[loggers]
keys = root
[handlers]
keys = out
[formatters]
keys = short
[logger_root]
level = INFO
handlers = out
[handler_out]
class = StreamHandler
formatter = short
args = (sys.stdout,)
[formatter_short]
format = %(levelname)s: %(message)s
""")
)
logging.debug("hidden")
logging.info("shown")

for text in [
    "a = 1_000 # note\r\nb = [0xff, -0.5e1, inf,\n # more\n true,]\n'c d'.e = {f.g = '\\n'}",
    'a = """\nx \\\n   y""""\nb = \'\'\'\\q\n\'\'\'\nc = "\\u00e9\\t\'"\n"" = ""',
    "a = 2024-02-29T12:00:00.25+01:00\nb = 2024-02-29\nc = 07:30:00\nd = 2024-02-29 01:02:03z",
    "[a.b]\nx = 1\n[a]\ny = 2\n[[p]]\n[p.q]\n[[p]]\nr.s = 1\nr.t = 2",
]:
    print(tomllib.loads(text))
for text in ["a = 1\na = 2", "[a]\n[a]", "a", "a = ", "a = 01", "a = [1 2]", 'a = "x\n"', "[a"]:
    show_error(tomllib.loads, text)
for text in ["a = {}\n[a.b]", "a = []\n[[a]]", "a.b = 1\n[a]", "a = {b = 1,}", "a = 2023-02-30"]:
    show(tomllib.loads, text)

# needs re
