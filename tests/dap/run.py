"""Runs the tests of `mpyrun --dap`, whose client is npm's @vscode/debugadapter-testsupport."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
CLIENT = HERE.parents[1] / "tools/node/node_modules/@vscode/debugadapter-testsupport"
SKIPPED = 77

if not (shutil.which("node") and CLIENT.exists()):
    print("Skipped: the debug adapter's tests need Node.js 20, and `npm ci --prefix tools/node`")
    sys.exit(1 if os.environ.get("MPY_REQUIRE_REFERENCE") else SKIPPED)
sys.exit(subprocess.run(["node", "--test", *sorted(HERE.glob("test_*.mjs"))]).returncode)
