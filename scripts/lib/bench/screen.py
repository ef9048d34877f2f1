"""A throwaway X desktop, with real keys going in and real pixels coming out."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

BUS_CONFIG = Path(__file__).parents[3] / "tests/window/harness/session-bus.conf"
PATIENCE = 60
Z_PIXMAP = 2
# The bare window gets the settings that src-tauri/src/webkit.rs gives the app.
HAS_GPU = any(map(os.path.exists, ("/dev/dri", "/dev/nvidiactl", "/dev/dxg")))
BARE_SETTINGS = {"JSC_heapGrowthMaxIncrease": "1"} | ({} if HAS_GPU else {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"})

x11, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")


class Image(ctypes.Structure):
    """The start of Xlib's XImage."""

    _fields_ = [("sizes", ctypes.c_int * 4), ("data", ctypes.c_void_p)]


x11.XOpenDisplay.restype = ctypes.c_void_p
x11.XGetImage.restype = ctypes.POINTER(Image)


def until(what, probe, pause=0.05):
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        if time.monotonic() > deadline:
            sys.exit(f"error: gave up waiting for {what}")
        time.sleep(pause)
    return value


def processes_of_group(group):
    """Each one's folder in /proc, and the fields of its `stat` that follow its name."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue  # It ended while we looked.
        if int(fields[2]) == group and fields[0] != "Z":
            yield path.parent, fields


class Screen(contextlib.ExitStack):
    """Xvfb, a window manager, a session bus and a tray host, which all end with the `with` block."""

    def boot(self, home):
        (home / "run").mkdir(mode=0o700, parents=True)
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home / "run"),
            "LANG": "C.UTF-8",
            "NO_AT_BRIDGE": "1",
        }
        display = ":" + self.serve("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1920x1200x24")
        self.environment["DISPLAY"] = display
        bus = self.serve("dbus-daemon", f"--config-file={BUS_CONFIG}", "--nofork", "--print-address")
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus
        self.serve("/usr/bin/python3", BUS_CONFIG.with_name("tray-host.py"))
        self.enter_context(self.running("openbox"))
        until("the window manager", lambda: self.ask("xdotool", "get_num_desktops"))
        self.display = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))

    @contextlib.contextmanager
    def running(self, *command, **variables):
        """Runs a program in a process group of its own, so that its children end with it."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=self.environment | variables, text=True, preexec_fn=os.setpgrp, **pipes) as process:
            try:
                yield process
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGTERM)

    def serve(self, *command):
        """Starts a server, and returns the line with which it says that it is ready."""
        return self.enter_context(self.running(*command)).stdout.readline().strip() or sys.exit(f"error: {command[0]} did not start")

    def ask(self, *command):
        """A command's output, which is empty if it fails."""
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def place_of(self, title):
        """The top left corner of a window, or None while it is hidden."""
        found = self.ask("xdotool", "search", "--onlyvisible", "--name", f"^{title}$", "getwindowgeometry", "--shell")
        fields = dict(line.split("=") for line in found.split())
        return (int(fields["X"]), int(fields["Y"])) if fields else None

    def press(self, *keys):
        """Presses keys together, by their X names."""
        codes = [x11.XKeysymToKeycode(self.display, x11.XStringToKeysym(key.encode())) & 0xFF for key in keys]
        for code, down in [(code, True) for code in codes] + [(code, False) for code in reversed(codes)]:
            xtest.XTestFakeKeyEvent(self.display, code, down, ctypes.c_ulong(0))
        x11.XFlush(self.display)

    def pixels(self, x, y, width, height):
        root = ctypes.c_ulong(x11.XDefaultRootWindow(self.display))
        image = x11.XGetImage(self.display, root, x, y, width, height, ctypes.c_ulong(-1), Z_PIXMAP)
        data = ctypes.string_at(image.contents.data, width * height * 4)
        x11.XDestroyImage(image)
        return data
