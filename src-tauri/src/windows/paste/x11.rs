//! On X11 the other app is a known window, and no key is pressed until that very window has the keyboard.

use std::time::{Duration, Instant};

use tauri::AppHandle;
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode,
    Keysym, MapState, Window,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use super::{NotPasted, refused};
use crate::windows::{hide_quick, on_wayland};

const CONTROL: Keysym = 0xffe3;
const V: Keysym = 0x76;
/// How long the window manager gets to hand the keyboard back.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub struct OtherApp(Window);

impl OtherApp {
    pub fn in_use(_: &AppHandle) -> Result<Self, NotPasted> {
        let display = Display::open()?;
        let window = display.focused().ok_or(NotPasted::NoApp)?;
        let ours = display.property(window, "_NET_WM_PID") == Some(std::process::id());
        if ours { Err(NotPasted::NoApp) } else { Ok(Self(window)) }
    }

    pub fn paste(self, shell: &AppHandle) -> Result<(), NotPasted> {
        let display = Display::open()?;
        display.x.xtest_get_version(2, 1).map_err(refused)?.reply().map_err(refused)?;
        let keys = [display.key(CONTROL)?, display.key(V)?];
        if !display.is_shown(self.0) {
            return Err(NotPasted::NoApp);
        }
        hide_quick(shell);
        display.activate(self.0).map_err(refused)?;
        // Twice in a row, since the window manager also moves the focus when ours hides.
        let (start, mut seen) = (Instant::now(), 0);
        while seen < 2 {
            if start.elapsed() > LONGEST_WAIT {
                return Err(NotPasted::NoApp);
            }
            std::thread::sleep(POLL);
            seen = if display.focused() == Some(self.0) { seen + 1 } else { 0 };
        }
        display.press(keys).map_err(refused)
    }
}

struct Display {
    x: RustConnection,
    root: Window,
}

impl Display {
    fn open() -> Result<Self, NotPasted> {
        // XWayland would answer, but it knows only some of the apps.
        if on_wayland() {
            return Err(NotPasted::NotAllowed);
        }
        let (x, screen) = x11rb::connect(None).map_err(refused)?;
        Ok(Self { root: x.setup().roots[screen].root, x })
    }

    /// The app's own window, of which the one with the keyboard may be a part.
    fn focused(&self) -> Option<Window> {
        let mut window = self.x.get_input_focus().ok()?.reply().ok()?.focus;
        while self.property(window, "WM_STATE").is_none() {
            window = self.x.query_tree(window).ok()?.reply().ok()?.parent;
        }
        Some(window)
    }

    fn is_shown(&self, window: Window) -> bool {
        let attributes = self.x.get_window_attributes(window).ok().and_then(|asked| asked.reply().ok());
        attributes.is_some_and(|attributes| attributes.map_state == MapState::VIEWABLE)
    }

    fn activate(&self, window: Window) -> Result<(), ReplyError> {
        // The source 2 says that the user asked for it.
        let request = ClientMessageEvent::new(32, window, self.atom("_NET_ACTIVE_WINDOW")?, [2, CURRENT_TIME, 0, 0, 0]);
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.x.send_event(false, self.root, to_manager, request)?.check()
    }

    /// Where the keyboard has `symbol`, in any of the user's layouts.
    fn key(&self, symbol: Keysym) -> Result<Keycode, NotPasted> {
        let (first, last) = (self.x.setup().min_keycode, self.x.setup().max_keycode);
        let map = self.x.get_keyboard_mapping(first, last - first + 1).map_err(refused)?.reply().map_err(refused)?;
        let keys = (first..=last).zip(map.keysyms.chunks(map.keysyms_per_keycode.max(1).into()));
        let places = keys.filter_map(|(key, symbols)| Some((symbols.iter().position(|&one| one == symbol)?, key)));
        places.min().map(|(_, key)| key).ok_or_else(|| refused("the keyboard's layout has no Ctrl+V"))
    }

    fn press(&self, [modifier, key]: [Keycode; 2]) -> Result<(), ReplyError> {
        let (down, up) = (KEY_PRESS_EVENT, KEY_RELEASE_EVENT);
        let sent = [(down, modifier), (down, key), (up, key), (up, modifier)]
            .map(|(event, key)| self.x.xtest_fake_input(event, key, CURRENT_TIME, NONE, 0, 0, 0));
        sent.into_iter().try_for_each(|request| request?.check())
    }

    fn property(&self, window: Window, name: &str) -> Option<u32> {
        let asked = self.x.get_property(false, window, self.atom(name).ok()?, AtomEnum::ANY, 0, 1).ok()?;
        asked.reply().ok()?.value32()?.next()
    }

    fn atom(&self, name: &str) -> Result<Atom, ReplyError> {
        Ok(self.x.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }
}
