"""Another app, which holds Ctrl+Shift and the key named by the argument as its global shortcut."""

import ctypes
import signal
import sys

SHIFT, CONTROL, ASYNC = 1, 4, 1

x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
key = x11.XKeysymToKeycode(display, x11.XStringToKeysym(sys.argv[1].encode())) & 0xFF
x11.XGrabKey(display, key, SHIFT | CONTROL, x11.XDefaultRootWindow(display), False, ASYNC, ASYNC)
x11.XSync(display, False)
print("ready", flush=True)
signal.pause()
