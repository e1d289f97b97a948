"""Runs a program on the X display, works its mouse and keyboard, and reads its pixels."""

import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager

from PIL import Image
from Xlib import X, display, protocol


def wait_for(what, attempt, seconds=40):
    """The first true result of `attempt`."""
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.03)
    return result


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout


class Window:
    def __init__(self, title, *command, environment=()):
        self.folder = tempfile.TemporaryDirectory()
        self.process = subprocess.Popen(
            ["env", *environment, *command], cwd=self.folder.name, stdout=subprocess.PIPE, text=True
        )
        self.display = display.Display()
        found = wait_for(f"the window {title}", lambda: xdotool("search", "--onlyvisible", "--name", f"^{title}$"))
        self.id = int(found.split()[0])
        self.window = self.display.create_resource_object("window", self.id)
        # There is no window manager to do these.
        xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.display.close()
        self.folder.cleanup()

    def picture(self):
        size = self.window.get_geometry()
        pixels = self.window.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xFFFFFFFF).data
        return Image.frombytes("RGB", (size.width, size.height), pixels, "raw", "BGRX")

    def shows(self, what, test):
        """The first picture that passes the test."""
        [picture] = wait_for(what, lambda: [picture for picture in [self.picture()] if test(picture)])
        print(f"ok: {what}", flush=True)
        return picture

    def at_rest(self, box):
        """The picture, once this part of it has stopped changing."""

        def attempt():
            picture = self.picture()
            time.sleep(0.5)
            return picture if picture.crop(box) == self.picture().crop(box) else None

        return wait_for("a still picture", attempt)

    def click(self, x, y):
        xdotool("mousemove", "--window", self.id, x, y, "sleep", 0.2, "click", 1)

    @contextmanager
    def clicking(self, x, y):
        """Clicks again and again, since one flash can be over before its picture is taken."""
        done = threading.Event()

        def repeat():
            while not done.wait(0.05):
                xdotool("click", 1)

        self.click(x, y)
        thread = threading.Thread(target=repeat)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def drag(self, x, y, to_x, to_y):
        move = ["mousemove", "--window", self.id]
        xdotool(*move, x, y, "sleep", 0.2, "mousedown", 1, "sleep", 0.2, *move, to_x, to_y, "sleep", 0.2, "mouseup", 1)

    def key(self, name):
        xdotool("key", name)

    def drop(self, path):
        """Drags a file onto the window, by the XDND protocol."""
        atom = self.display.intern_atom
        source = self.display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)

        def send(message, *data):
            fields = dict(window=self.window, client_type=atom(message), data=(32, [source.id, *data]))
            self.window.send_event(protocol.event.ClientMessage(**fields))
            self.display.flush()

        send("XdndEnter", 5 << 24, atom("text/uri-list"), 0, 0)
        send("XdndPosition", 0, 0, X.CurrentTime, atom("XdndActionCopy"))
        next_event = lambda: self.display.pending_events() and self.display.next_event()
        while (request := wait_for("a request for the file", next_event)).type != X.SelectionRequest:
            pass
        request.requestor.change_property(request.property, request.target, 8, f"file://{path}\r\n".encode())
        fields = {name: getattr(request, name) for name in ["time", "requestor", "selection", "target", "property"]}
        request.requestor.send_event(protocol.event.SelectionNotify(**fields))
        send("XdndDrop", 0, X.CurrentTime, 0, 0)
