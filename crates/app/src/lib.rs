//! The use cases: the only door for the desktop app and the command line.
