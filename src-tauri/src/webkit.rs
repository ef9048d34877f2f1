//! Settings that WebKitGTK takes from the environment. Where the user has set one, theirs stands.

use std::env;
use std::path::Path;

/// Where a GPU shows: to Mesa, to NVIDIA's driver, and under WSL.
const DEVICES: [&str; 3] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];

/// Without a GPU, WebKitGTK still composites with OpenGL, emulated on the processor. Painting directly is far cheaper.
/// The web view has a setting for this too, but changing it once the view exists can crash its process.
const PAINT_DIRECTLY: (&str, &str) = ("WEBKIT_DISABLE_COMPOSITING_MODE", "1");

/// With 16 GB of memory or more, JavaScriptCore lets its heap grow fourfold before it collects, and a busy page gathers
/// hundreds of megabytes of garbage. This makes it twofold, as it is on smaller machines.
const COLLECT_SOONER: (&str, &str) = ("JSC_heapGrowthMaxIncrease", "1");

/// Must be the first thing that `main` does.
#[allow(unsafe_code)]
pub fn tune() {
    let has_gpu = DEVICES.iter().any(|device| Path::new(device).exists());
    for (name, value) in [COLLECT_SOONER].into_iter().chain((!has_gpu).then_some(PAINT_DIRECTLY)) {
        if env::var_os(name).is_none() {
            // SAFETY: no other thread has started, so none reads the environment meanwhile.
            unsafe { env::set_var(name, value) };
        }
    }
}
