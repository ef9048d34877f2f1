"""A panel's tray, as far as D-Bus can tell, which shows the icon that registered last.

Each line of standard input is a request, answered by a line of JSON with the menu's labels:
an empty line only reads them, and a label clicks that item first.
"""

import json
import sys

from gi.repository import Gio, GLib

WATCHER = "org.kde.StatusNotifierWatcher"
INTERFACE = f"""<node><interface name="{WATCHER}">
  <method name="RegisterStatusNotifierItem"><arg type="s" direction="in"/></method>
  <property name="IsStatusNotifierHostRegistered" type="b" access="read"/>
</interface></node>"""

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
icons = []


def register(_bus, sender, _path, _interface, _method, arguments, invocation):
    icons.append((sender, arguments[0] if arguments[0].startswith("/") else "/StatusNotifierItem"))
    invocation.return_value(None)


def call(name, path, interface, method, signature, *arguments):
    return bus.call_sync(name, path, interface, method, GLib.Variant(signature, arguments), None, 0, -1).unpack()


def menu(wanted):
    name, icon = icons[-1]
    [path] = call(name, icon, "org.freedesktop.DBus.Properties", "Get", "(ss)", "org.kde.StatusNotifierItem", "Menu")
    _, (_, _, children) = call(name, path, "com.canonical.dbusmenu", "GetLayout", "(iias)", 0, -1, [])
    items = [(number, properties["label"]) for number, properties, _ in children if properties.get("label")]
    for number, label in items:
        if label == wanted:
            call(name, path, "com.canonical.dbusmenu", "Event", "(isvu)", number, "clicked", GLib.Variant("i", 0), 0)
    return [label for _, label in items]


def answer(*_):
    wanted = sys.stdin.readline().strip()
    try:
        labels = menu(wanted) if icons else []
    except GLib.Error as error:
        # The icon's app has ended, or is just replacing its menu.
        print(error, file=sys.stderr)
        labels = []
    print(json.dumps(labels), flush=True)
    return True


interface = Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0]
bus.register_object("/StatusNotifierWatcher", interface, register, lambda *_: GLib.Variant("b", True), None)
Gio.bus_own_name_on_connection(bus, WATCHER, 0, lambda *_: print("ready", flush=True), None)
GLib.io_add_watch(sys.stdin, GLib.IO_IN, answer)
GLib.MainLoop().run()
