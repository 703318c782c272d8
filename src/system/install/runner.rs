//! Runs installers with their progress visible, and decides what Ctrl-C does to them.
//!
//! Neither pip nor uv undoes a half-made change when interrupted. So an installer runs out of the
//! terminal's reach: Ctrl-C stops it while it downloads, and waits for it once it writes.

#![allow(unsafe_code)]

use std::io;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::inventory::Inventory;
use super::{Progress, command, interrupt};
use crate::machine::{Installer, PythonEnv};
use crate::matrix::Mirror;
use crate::report::Step;
use crate::system::process::Ending;

const POLL: Duration = Duration::from_millis(25);
/// How long an interrupted installer may spend on cleaning up.
const GRACE: Duration = Duration::from_secs(10);

pub(super) struct Runner<'a> {
    mirror: &'a Mirror,
    pub tell: &'a dyn Fn(Progress<'_>),
    pressed: &'static AtomicBool,
    protected: Option<(PythonEnv, Inventory)>,
    finishing: bool,
}

pub(super) enum Stop {
    /// What went wrong, as a clause: `pip exited with status 1`.
    Failed(String),
    Interrupted,
}

impl<'a> Runner<'a> {
    pub(super) fn new(mirror: &'a Mirror, tell: &'a dyn Fn(Progress<'_>)) -> Self {
        Self {
            mirror,
            tell,
            pressed: interrupt::catch(),
            protected: None,
            finishing: false,
        }
    }

    /// Once this environment differs from what it is now, stopping takes a second Ctrl-C.
    pub(super) fn protect(&mut self, python: &PythonEnv) {
        self.protected = Some((python.clone(), Inventory::of(python)));
    }

    pub(super) fn was_interrupted(&self) -> bool {
        self.finishing || self.pressed.load(Ordering::SeqCst)
    }

    pub(super) fn run_all(&mut self, steps: &[Step]) -> Result<(), Stop> {
        steps.iter().try_for_each(|step| self.run(step))
    }

    pub(super) fn run(&mut self, step: &Step) -> Result<(), Stop> {
        if self.must_stop() {
            return Err(Stop::Interrupted);
        }
        (self.tell)(Progress::Running(step));
        let name = match step.installer() {
            Some(Installer::Pip) => "pip",
            _ => command::program_of(step),
        };
        match self.supervise(step) {
            Ok(Ending::Exited(0)) => Ok(()),
            Ok(Ending::Cancelled) => Err(Stop::Interrupted),
            Ok(ending) => Err(Stop::Failed(format!("{name} {ending}"))),
            Err(cause) => Err(Stop::Failed(format!("{name} could not be run: {cause}"))),
        }
    }

    fn supervise(&mut self, step: &Step) -> io::Result<Ending> {
        let mut command = command::command(step, self.mirror)?;
        detach(&mut command);
        let mut child = command.stdin(Stdio::null()).spawn()?;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(Ending::of(status));
            }
            if self.must_stop() {
                stop(&mut child)?;
                return Ok(Ending::Cancelled);
            }
            std::thread::sleep(POLL);
        }
    }

    fn must_stop(&mut self) -> bool {
        if !self.pressed.swap(false, Ordering::SeqCst) {
            return false;
        }
        let has_changed = |(python, was): &(PythonEnv, Inventory)| Inventory::of(python) != *was;
        if self.finishing || !self.protected.as_ref().is_some_and(has_changed) {
            return true;
        }
        self.finishing = true;
        (self.tell)(Progress::Finishing);
        false
    }
}

fn stop(child: &mut Child) -> io::Result<()> {
    ask_to_stop(child);
    let asked = Instant::now();
    while child.try_wait()?.is_none() {
        if asked.elapsed() > GRACE {
            child.kill()?;
        }
        std::thread::sleep(POLL);
    }
    Ok(())
}

/// A session of its own, and not just a group: in a background group, asking for a password would
/// suspend the installer for good.
#[cfg(unix)]
fn detach(command: &mut Command) {
    // SAFETY: both are bare system calls, which are safe between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::setsid();
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGINT as libc::c_ulong);
            Ok(())
        });
    }
}

#[cfg(unix)]
fn ask_to_stop(child: &Child) {
    // SAFETY: kill takes no pointers. The child is not reaped yet, so the group is still its own.
    unsafe { libc::kill(-child.id().cast_signed(), libc::SIGINT) };
}

#[cfg(windows)]
fn detach(command: &mut Command) {
    use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}

#[cfg(windows)]
fn ask_to_stop(child: &Child) {
    // A new process group ignores Ctrl-C, but not Ctrl-Break.
    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent};
    // SAFETY: the call takes no pointers, and the group is the child's own.
    unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, child.id()) };
}
