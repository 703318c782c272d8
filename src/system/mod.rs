//! Everything that touches the computer or the network.

#[cfg(feature = "cli")]
pub(crate) mod install;
pub(crate) mod loader;
pub(crate) mod probe;
pub(crate) mod process;
pub(crate) mod shortage;
pub(crate) mod stored;
#[cfg(feature = "network")]
pub(crate) mod update;
#[cfg(feature = "cli")]
pub(crate) mod uv;
pub(crate) mod verify;
