"""Opens the web host in headless Chromium, and passes on its verdict. With --measure, it times a pass too."""

import functools
import http.server
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "examples/hosts/web"
FLAGS = """--headless --use-angle=swiftshader --enable-unsafe-swiftshader --enable-logging=stderr --no-first-run
    --disable-background-networking --disable-component-update --disable-sync --disable-quic""".split()

QUERY = "?measure" if "--measure" in sys.argv else ""

handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=PAGE)
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
threading.Thread(target=server.serve_forever, daemon=True).start()

verdict = "the page gave no verdict"
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
    # Chromium refuses to start as root with its sandbox on.
    flags = FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
    browser = subprocess.Popen(
        ["timeout", "180", "chromium", *flags, f"http://127.0.0.1:{server.server_port}/{QUERY}"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    for line in browser.stderr:
        if logged := re.search(r'CONSOLE.*?\] "(.*)", source', line):
            print(logged[1])
            if logged[1].startswith("RESULT: "):
                verdict = logged[1]
                os.killpg(browser.pid, signal.SIGKILL)
                break
    browser.wait()
sys.exit(None if verdict == "RESULT: passed" else verdict)
