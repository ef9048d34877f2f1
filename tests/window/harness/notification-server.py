"""A desktop's notification server. Prints the title of each notification that it is sent."""

from gi.repository import Gio, GLib

NAME = "org.freedesktop.Notifications"
ARGUMENTS = "".join(f'<arg type="{kind}" direction="in"/>' for kind in "s u s s s as a{sv} i".split())
INTERFACE = f"""<node><interface name="{NAME}">
  <method name="Notify">{ARGUMENTS}<arg type="u" direction="out"/></method>
</interface></node>"""


def notify(_bus, _sender, _path, _interface, _method, arguments, invocation):
    print(arguments[3], flush=True)
    invocation.return_value(GLib.Variant("(u)", (1,)))


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
bus.register_object("/org/freedesktop/Notifications", Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], notify)
Gio.bus_own_name_on_connection(bus, NAME, 0, lambda *_: print("ready", flush=True), None)
GLib.MainLoop().run()
