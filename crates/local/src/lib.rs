//! Models that run on this device.
