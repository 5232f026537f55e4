# no gcstress
import argparse
import os

os.environ["COLUMNS"] = "60"
parser = argparse.ArgumentParser("tool", description="Does  things\nto files.", exit_on_error=False)
parser.add_argument("-v", "--verbose", action="count", default=0, help="say more " * 8)
parser.add_argument("-n", type=int, default="3", help="how many (default: %(default)s)")
parser.add_argument("--colour", action=argparse.BooleanOptionalAction)
speed = parser.add_mutually_exclusive_group()
speed.add_argument("--fast", action="store_true")
speed.add_argument("--slow", nargs="?", const="very")
commands = parser.add_subparsers(dest="command")
copy = commands.add_parser("copy", help="copy files", exit_on_error=False)
copy.add_argument("sources", nargs="+")
copy.add_argument("target")
print(parser.format_help(), copy.format_usage())

for line in [
    "",
    "-vvn-5 --no-col",
    "--slow=a copy a -- -b c",
    "--fast --slow",
    "-n x",
    "-n",
    "copy a",
    "--fast=1",
    "--what",
]:
    try:
        print(parser.parse_args(line.split()))
    except argparse.ArgumentError as error:
        print(error)
