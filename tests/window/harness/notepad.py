"""Another app to paste into. It prints its text at each change, and each key that it gets, as JSON."""

import json
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk


def say(**what):
    print(json.dumps(what), flush=True)


view = Gtk.TextView()
view.get_buffer().connect("changed", lambda buffer: say(text=buffer.props.text))
view.connect("key-press-event", lambda _view, event: say(key=Gdk.keyval_name(event.keyval)))

window = Gtk.Window(title=sys.argv[1], default_width=300, default_height=200)
window.add(view)
window.connect("destroy", Gtk.main_quit)
window.move(2000, 100)
window.show_all()
Gtk.main()
