"""A small window to drag the files named as arguments from, as one would from a file manager."""

import pathlib
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk

uris = [pathlib.Path(path).resolve().as_uri() for path in sys.argv[1:]]

button = Gtk.Button(label="Drag")
button.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
button.drag_source_add_uri_targets()
button.connect("drag-data-get", lambda _widget, _context, data, *_: data.set_uris(uris))

window = Gtk.Window(title="Drag source", default_width=200, default_height=200)
window.add(button)
window.move(1600, 400)
window.show_all()
Gtk.main()
