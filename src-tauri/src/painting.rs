//! Without a GPU, WebKitGTK still composites with OpenGL, emulated on the processor. Painting directly is far cheaper.

use std::env;
use std::path::Path;

/// Where a GPU shows: to Mesa, to NVIDIA's driver, and under WSL.
const DEVICES: [&str; 3] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
/// The web view has a setting for this too, but changing it once the view exists can crash its process.
const VARIABLE: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// Must be the first thing that `main` does.
#[allow(unsafe_code)]
pub fn suit_machine() {
    if env::var_os(VARIABLE).is_none() && !DEVICES.iter().any(|device| Path::new(device).exists()) {
        // SAFETY: no other thread has started, so none reads the environment meanwhile.
        unsafe { env::set_var(VARIABLE, "1") };
    }
}
