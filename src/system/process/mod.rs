//! The one runner for child processes: a deadline, bounded output, and nothing left behind.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{fmt, thread};

#[cfg(unix)]
use unix::Family;
#[cfg(windows)]
use windows::Family;
#[cfg(windows)]
pub(crate) use windows::silence_error_dialogs;

const DEFAULT_OUTPUT_LIMIT: usize = 1 << 20;
/// How long an ended child may take to vanish and close its pipes.
const GRACE: Duration = Duration::from_millis(500);
const CANCEL_POLL: Duration = Duration::from_millis(50);

/// A command to run to its end, or to its deadline.
pub(crate) struct Run<'a> {
    command: Command,
    timeout: Duration,
    output_limit: usize,
    cancel: Option<&'a AtomicBool>,
    is_over: Option<&'a dyn Fn() -> bool>,
}

#[derive(Debug)]
pub(crate) struct Output {
    pub ending: Ending,
    /// The first bytes written, up to the limit. What came before a crash or a hang is kept.
    pub stdout: Vec<u8>,
    /// The last bytes written, up to the limit.
    pub stderr: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    /// Unix only. A crash on Windows is a negative exit code.
    #[cfg_attr(windows, allow(dead_code, reason = "Windows has no signals"))]
    Signalled(i32),
    TimedOut,
    Cancelled,
}

enum Event {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    PipeClosed,
    Exited,
}

impl<'a> Run<'a> {
    /// The command's arguments, variables and folder are kept; its input is empty.
    pub(crate) fn new(command: Command, timeout: Duration) -> Self {
        Self {
            command,
            timeout,
            output_limit: DEFAULT_OUTPUT_LIMIT,
            cancel: None,
            is_over: None,
        }
    }

    /// How many bytes of each stream are kept. The rest is read and dropped.
    pub(crate) fn output_limit(mut self, bytes: usize) -> Self {
        self.output_limit = bytes;
        self
    }

    /// Ends the child soon after `flag` is set, as by a Ctrl-C handler.
    pub(crate) fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// For a deadline that moves: the child times out soon after `is_over` says so.
    pub(crate) fn time_out_when(mut self, is_over: &'a dyn Fn() -> bool) -> Self {
        self.is_over = Some(is_over);
        self
    }

    /// Fails only when the program cannot be started.
    pub(crate) fn output(self) -> io::Result<Output> {
        self.watch(|_| {})
    }

    /// As [`Self::output`], and shows `on_line` each kept line of stdout as it arrives.
    pub(crate) fn watch(mut self, on_line: impl FnMut(&str)) -> io::Result<Output> {
        self.command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (mut child, family) =
            Family::spawn(&mut self.command).inspect_err(super::shortage::note)?;
        let events = attend(&mut child).inspect_err(|cause| {
            super::shortage::note(cause);
            family.end(true);
            let _ = child.try_wait();
        })?;
        let mut seen = Collector::new(self.output_limit, on_line);
        let cut_short = self.wait(&events, &mut seen);
        family.end(cut_short.is_some());

        // A child stuck in the kernel outlives even SIGKILL. It is abandoned, not waited for.
        let patience = Instant::now() + GRACE;
        while !seen.is_complete() {
            let left = patience.checked_duration_since(Instant::now());
            match left.map(|left| events.recv_timeout(left)) {
                Some(Ok(event)) => seen.take(event),
                _ => break,
            }
        }
        let status = child.try_wait().ok().flatten();
        if status.is_none() {
            let _ = thread::Builder::new().spawn(move || child.wait());
        }
        // A host that ignores SIGCHLD leaves no status to collect.
        let natural = status.map_or(Ending::Exited(0), Ending::of);
        Ok(seen.finish(cut_short.unwrap_or(natural)))
    }

    /// Collects output until the child exits. Says why, if the wait ends before that.
    fn wait(
        &self,
        events: &Receiver<Event>,
        seen: &mut Collector<impl FnMut(&str)>,
    ) -> Option<Ending> {
        let started = Instant::now();
        while !seen.exited {
            if self.cancel.is_some_and(|flag| flag.load(Ordering::SeqCst)) {
                return Some(Ending::Cancelled);
            }
            if self.is_over.is_some_and(|is_over| is_over()) {
                return Some(Ending::TimedOut);
            }
            let Some(left) = self.timeout.checked_sub(started.elapsed()) else {
                return Some(Ending::TimedOut);
            };
            match events.recv_timeout(left.min(CANCEL_POLL)) {
                Ok(event) => seen.take(event),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        None
    }
}

/// Starts the threads that drain the child and await its exit. None is ever joined, as
/// each can block for good on a child that cannot be ended.
fn attend(child: &mut Child) -> io::Result<Receiver<Event>> {
    let (sender, events) = mpsc::sync_channel(16);
    if let Some(pipe) = child.stdout.take() {
        drain(pipe, Event::Stdout, sender.clone())?;
    }
    if let Some(pipe) = child.stderr.take() {
        drain(pipe, Event::Stderr, sender.clone())?;
    }
    let await_exit = Family::exit_waiter(child)?;
    thread::Builder::new().spawn(move || {
        await_exit();
        sender.send(Event::Exited).is_ok()
    })?;
    Ok(events)
}

fn drain(
    mut pipe: impl Read + Send + 'static,
    event: fn(Vec<u8>) -> Event,
    sender: SyncSender<Event>,
) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        let mut block = [0; 8192];
        loop {
            match pipe.read(&mut block) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Ok(count @ 1..) if sender.send(event(block[..count].to_vec())).is_ok() => {}
                _ => return sender.send(Event::PipeClosed).is_ok(),
            }
        }
    })?;
    Ok(())
}

struct Collector<F> {
    limit: usize,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    /// How much of `stdout` has been shown to `on_line`.
    shown: usize,
    on_line: F,
    open_pipes: u8,
    exited: bool,
}

impl<F: FnMut(&str)> Collector<F> {
    fn new(limit: usize, on_line: F) -> Self {
        Self {
            limit,
            stdout: Vec::new(),
            stderr: Vec::new(),
            shown: 0,
            on_line,
            open_pipes: 2,
            exited: false,
        }
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Stdout(mut bytes) => {
                bytes.truncate(self.limit - self.stdout.len());
                let start = self.stdout.len();
                self.stdout.extend(&bytes);
                for end in memchr::memchr_iter(b'\n', &bytes) {
                    self.show_up_to(start + end + 1);
                }
            }
            Event::Stderr(bytes) => {
                self.stderr.extend(bytes);
                if self.stderr.len() / 2 > self.limit {
                    self.trim_stderr();
                }
            }
            Event::PipeClosed => self.open_pipes = self.open_pipes.saturating_sub(1),
            Event::Exited => self.exited = true,
        }
    }

    fn show_up_to(&mut self, end: usize) {
        let line = String::from_utf8_lossy(&self.stdout[self.shown..end]);
        (self.on_line)(line.trim_end_matches(['\r', '\n']));
        self.shown = end;
    }

    fn trim_stderr(&mut self) {
        self.stderr
            .drain(..self.stderr.len().saturating_sub(self.limit));
    }

    fn is_complete(&self) -> bool {
        self.exited && self.open_pipes == 0
    }

    fn finish(mut self, ending: Ending) -> Output {
        if self.shown < self.stdout.len() {
            self.show_up_to(self.stdout.len());
        }
        self.trim_stderr();
        Output {
            ending,
            stdout: self.stdout,
            stderr: self.stderr,
        }
    }
}

impl Output {
    pub(crate) fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub(crate) fn stdout_text(&self) -> String {
        crate::base::text::decode(&self.stdout)
    }

    pub(crate) fn stderr_text(&self) -> String {
        crate::base::text::decode(&self.stderr)
    }
}

impl Ending {
    pub(crate) fn of(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signalled(signal);
        }
        Self::Exited(status.code().unwrap_or(-1))
    }

    /// Whether the system stopped it: a signal, or an exception on Windows.
    pub(crate) fn is_crash(self) -> bool {
        matches!(self, Self::Signalled(_) | Self::Exited(..-1))
    }
}

/// Completes "the program ...".
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code @ ..-1) => write!(f, "crashed (exception {code:#010X})"),
            Self::Exited(code) => write!(f, "exited with status {code}"),
            Self::Signalled(4) => f.write_str("crashed (SIGILL)"),
            Self::Signalled(6) => f.write_str("crashed (SIGABRT)"),
            Self::Signalled(9) => f.write_str("was killed (SIGKILL)"),
            Self::Signalled(11) => f.write_str("crashed (SIGSEGV)"),
            Self::Signalled(signal) => write!(f, "was ended by signal {signal}"),
            Self::TimedOut => f.write_str("did not answer in time"),
            Self::Cancelled => f.write_str("was interrupted"),
        }
    }
}

#[cfg(test)]
mod tests;
