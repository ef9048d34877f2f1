//! A scripted model server for tests; never shipped.
