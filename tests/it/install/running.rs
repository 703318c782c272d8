//! What `install` runs, and what it says when the installer misbehaves.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::install;
use crate::support::{Output, Sandbox, fixture};

/// The plan is torch 2.5.1+cu118 from PyTorch's index, in one step.
const ONE_STEP: &str = "--python venv --gpu 8.6 --driver 470 --no-verify --no-space-check";
/// The plan is PyPI's torch 2.5.1, and then its dependencies.
const TWO_STEPS: &str = "--python venv --gpu 8.6 --driver 550 --no-verify --no-space-check";
const NEW_CONDA: &str = "--yes --python 3.11 --installer conda --gpu 8.6 --driver 560 \
                         --no-verify --no-space-check torch==2.5.1";
const WORKS: &str = "put torch 2.5.1+cu118 \"'11.8'\"";

/// A venv with torch 2.5.1+cpu, whose pip, like the conda on PATH, does as the test says.
struct Venv(Sandbox);

impl Venv {
    fn whose_installer(behaviour: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("venv/pyvenv.cfg", "version = 3.11.7\n");
        sandbox.write("venv/lib/python3.11/site-packages/pip/__init__.py", "");
        for program in ["venv/bin/python", "bin/conda"] {
            let path = sandbox.path().join(program);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            symlink(fixture("install/installer.sh"), path).unwrap();
        }
        sandbox.write("behaviour", "put torch 2.5.1+cpu None");
        let mut setup = Command::new(fixture("install/installer.sh"));
        assert!(
            setup
                .env("HOME", sandbox.path())
                .status()
                .unwrap()
                .success()
        );
        sandbox.write("behaviour", behaviour);
        sandbox.write("calls", "");
        Self(sandbox)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command();
        command
            .args(install(arguments))
            .env("PATH", self.0.path().join("bin"));
        command
    }

    fn install(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(arguments), b"y\n")
    }

    /// Runs until the installer reaches its `pause`.
    fn start(&self, arguments: &str) -> Child {
        // The tests may themselves run under nohup.
        self.start_with_hang_up(arguments, libc::SIG_DFL)
    }

    #[allow(unsafe_code)]
    fn start_with_hang_up(&self, arguments: &str, handling: libc::sighandler_t) -> Child {
        let mut command = self.command(arguments);
        // SAFETY: `signal` is safe between fork and exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGHUP, handling);
                Ok(())
            });
        }
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let paused = (0..6_000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            self.0.path().join("paused").exists()
        });
        assert!(paused);
        child.unwrap()
    }

    fn calls(&self) -> Vec<String> {
        let calls = std::fs::read_to_string(self.0.path().join("calls")).unwrap();
        calls.lines().map(String::from).collect()
    }
}

fn press_ctrl_c(child: &Child) {
    send("INT", child);
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}

#[track_caller]
fn assert_says(output: &Output, code: i32, phrases: &[&str]) {
    let prose = output.prose();
    assert_eq!(output.code, code, "{prose}");
    for phrase in phrases {
        assert!(prose.contains(phrase), "no \"{phrase}\" in: {prose}");
    }
}

#[test]
fn nothing_runs_without_consent() {
    let venv = Venv::whose_installer(WORKS);
    assert_says(
        &venv.install(ONE_STEP),
        2,
        &["replace torch 2.5.1+cpu", "add --yes"],
    );
    let dry = venv.install(&format!("{ONE_STEP} --yes --dry-run"));
    assert_says(&dry, 0, &["-m pip install torch==2.5.1+cu118"]);
    assert!(venv.calls().is_empty());
}

#[test]
fn the_shown_command_runs_once() {
    let venv = Venv::whose_installer(&format!("echo Downloading; {WORKS}"));
    let first = venv.install(&format!("{ONE_STEP} --yes"));
    assert_says(&first, 0, &["Downloading", "Installed torch 2.5.1+cu118."]);
    assert_says(&venv.install(ONE_STEP), 0, &["nothing to change"]);
    let [call] = venv.calls().try_into().unwrap();
    assert!(first.stdout.contains(&format!("bin/python {call}\n")));
}

/// A GPU build of torch, and a package whose releases after `last_sound` cannot be imported.
fn with_broken_package(oldest: u8, last_sound: u8) -> Venv {
    let venv = Venv::whose_installer(&format!(
        r#"case $* in
        *user==*) release=9 ;;
        *) release=$(echo "$*" | grep -o '!=[0-9]' | tr -d '!=' | sort | head -1); release=$((release - 1)) ;;
        esac
        [ $release -ge {oldest} ] || exit 1
        put user $release None
        echo 'Requires-Dist: torch' >>"$site/user-$release.dist-info/METADATA"
        [ $release -le {last_sound} ] || echo 'from torch.version import new' >"$site/user/__init__.py""#
    ));
    let behaviour = std::fs::read(venv.0.path().join("behaviour")).unwrap();
    venv.0.write(
        "behaviour",
        [
            format!("{WORKS}\n: >\"$site/torch/__init__.py\"\n").as_bytes(),
            &behaviour,
        ]
        .concat(),
    );
    let mut setup = Command::new(fixture("install/installer.sh"));
    setup
        .arg("user==9")
        .env("HOME", venv.0.path())
        .status()
        .unwrap();
    venv.0.write("behaviour", behaviour);
    venv.0.write("calls", "");
    venv
}

#[test]
fn a_repair_tries_releases_until_one_fits() {
    let venv = with_broken_package(1, 7);
    assert_says(&venv.install(ONE_STEP), 2, &["To repair", "add --yes"]);
    assert_says(
        &venv.install(&format!("{ONE_STEP} --dry-run")),
        0,
        &["user!=9"],
    );
    assert!(venv.calls().is_empty());

    let output = venv.install(&format!("{ONE_STEP} --yes"));
    assert_says(&output, 0, &["user 7 (was 9)", "Repaired."]);
    let call = |left_out| format!("-m pip install user{left_out} --only-binary user");
    assert_eq!(venv.calls(), [call("!=9"), call("!=8,!=9")]);
}

#[test]
fn a_repair_that_finds_no_release_puts_the_first_back() {
    let venv = with_broken_package(8, 0);
    let output = venv.install(&format!("{ONE_STEP} --yes"));
    assert_says(
        &output,
        1,
        &["still wrong", "package-import-fails user 9 does not work"],
    );
    assert_eq!(
        venv.calls().last().unwrap(),
        "-m pip install --no-deps user==9"
    );
}

#[test]
fn a_projects_second_run_is_not_called_an_install() {
    let venv = Venv::whose_installer(WORKS);
    venv.0.write("requirements.txt", "torch==2.5.1\ntqdm\n");
    let flags = format!("{ONE_STEP} --yes -r requirements.txt");
    assert_says(&venv.install(&flags), 0, &["Installed torch 2.5.1+cu118"]);
    assert_says(&venv.install(&flags), 0, &["Nothing changed"]);
}

#[test]
fn an_installer_that_only_claims_success_is_found_out() {
    for (behaviour, evidence) in [
        ("true", "torch 2.5.1 is the CPU build, not cu118."),
        ("put torch 2.5.1+cu118 None", "is the CPU build"),
        (
            "put torch 2.7.1+cu118 \"'11.8'\"",
            "torch is 2.7.1+cu118, not 2.5.1.",
        ),
        ("remove torch", "torch is not installed."),
    ] {
        let output = Venv::whose_installer(behaviour).install(&format!("{ONE_STEP} --yes"));
        assert_says(&output, 1, &["error: wrong-build-installed", evidence]);
    }
}

#[test]
fn a_copy_that_hides_the_new_build_is_named() {
    let venv = Venv::whose_installer(WORKS);
    venv.0.write(
        "mine/torch/version.py",
        "__version__ = '2.5.1+cpu'\ncuda = None\n",
    );
    let mut command = venv.command(&format!("{ONE_STEP} --yes"));
    let output = Output::of(command.env("PYTHONPATH", "mine"), b"");
    assert_says(&output, 1, &["is the CPU build", "/mine."]);
}

#[test]
fn several_steps_start_only_when_everything_has_been_downloaded() {
    let venv = Venv::whose_installer("case $* in *--no-deps*) ;; *) exit 3 ;; esac");
    let output = venv.install(&format!("{TWO_STEPS} --yes"));
    let state = "Nothing was changed: the environment still has torch 2.5.1+cpu.";
    assert_says(&output, 1, &["pip exited with status 3", state]);
    let calls = venv.calls();
    assert_eq!(calls.len(), 2);
    assert!(calls.iter().all(|call| call.starts_with("-m pip download")));
}

#[test]
fn a_half_made_change_comes_with_both_ways_out() {
    let venv = Venv::whose_installer(&format!(
        "put extra 1.0 None; {WORKS}; rm \"$site\"/torch-*/RECORD; exit 1"
    ));
    let output = venv.install(&format!("{ONE_STEP} --yes --mirror http://127.0.0.1:9"));
    let (_, advice) = output.stderr.split_once("To finish:").unwrap();
    let commands = advice
        .lines()
        .map(|line| line.rsplit(" -m pip ").next().unwrap().trim());
    assert_eq!(
        commands.skip(1).collect::<Vec<_>>(),
        [
            "install --ignore-installed --no-deps torch==2.5.1+cu118 --extra-index-url http://127.0.0.1:9/cu118",
            "install torch==2.5.1+cu118 --extra-index-url http://127.0.0.1:9/cu118",
            "2. To go back:",
            "uninstall --yes extra",
            "install --ignore-installed --no-deps torch==2.5.1+cpu --extra-index-url http://127.0.0.1:9/cpu",
        ]
    );
    let changes = "Removed: torch 2.5.1+cpu | Added: extra 1.0 | Half written: torch 2.5.1+cu118";
    assert_says(&output, 1, &["partly changed", changes]);
}

#[test]
fn ctrl_c_and_its_like_stop_a_download_at_once() {
    for signal in ["INT", "TERM", "HUP"] {
        let venv = Venv::whose_installer(&format!("pause; {WORKS}"));
        let child = venv.start(&format!("{ONE_STEP} --yes"));
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{signal}");
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains("interrupted. Nothing was changed"));
    }
}

#[test]
fn under_nohup_a_lost_connection_stops_nothing() {
    let venv = Venv::whose_installer(&format!("pause; sleep 0.5; {WORKS}"));
    let child = venv.start_with_hang_up(&format!("{ONE_STEP} --yes"), libc::SIG_IGN);
    send("HUP", &child);
    venv.0.write("resume", "");
    assert!(child.wait_with_output().unwrap().status.success());
}

#[test]
fn a_second_install_leaves_the_environment_to_the_first() {
    let venv = Venv::whose_installer(&format!("pause; {WORKS}"));
    let flags = format!("{ONE_STEP} --yes");
    let first = venv.start(&flags);
    assert_says(&venv.install(&flags), 2, &["another `envcheck install`"]);
    venv.0.write("resume", "");
    assert!(first.wait_with_output().unwrap().status.success());
    assert_eq!(venv.calls().len(), 1);
}

#[test]
fn once_torch_is_being_replaced_it_takes_a_second_ctrl_c() {
    for (presses_again, code, phrase) in [(false, 0, "Not verified"), (true, 1, "now has no torch")]
    {
        let venv = Venv::whose_installer(&format!("remove torch; pause; {WORKS}"));
        let mut child = venv.start(&format!("{ONE_STEP} --yes"));
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        press_ctrl_c(&child);
        assert!(
            (&mut stderr)
                .lines()
                .any(|line| line.unwrap().contains("will finish"))
        );
        if presses_again {
            press_ctrl_c(&child);
        } else {
            venv.0.write("resume", "");
        }
        let mut rest = String::new();
        stderr.read_to_string(&mut rest).unwrap();
        assert!(rest.contains(phrase), "{rest}");
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn credentials_reach_the_installer_and_no_command_line() {
    let expected = "http://me:hush@127.0.0.1:9/cu118 http://127.0.0.1:9/own";
    let venv = Venv::whose_installer(&format!(
        "[ \"$PIP_EXTRA_INDEX_URL\" = '{expected}' ] && {WORKS}"
    ));
    let mut command = venv.command(&format!("{ONE_STEP} --yes"));
    command.env("ENVCHECK_MIRROR", "http://me:hush@127.0.0.1:9");
    let output = Output::of(
        command.env("PIP_EXTRA_INDEX_URL", "http://127.0.0.1:9/own"),
        b"",
    );
    assert_says(&output, 0, &["Installed"]);
    assert!(!(output.prose() + &venv.calls().concat()).contains("hush"));
}

#[test]
fn an_externally_managed_python_only_makes_a_venv() {
    let venv = Venv::whose_installer("");
    venv.0.write("usr/lib/python3.11/os.py", "");
    venv.0.write("usr/lib/python3.11/EXTERNALLY-MANAGED", "");
    venv.0.write("usr/bin/python3.11", "");
    let output = venv.install("--dry-run --gpu h100 --python usr/bin/python3.11");
    assert_says(
        &output,
        0,
        &["python3.11 -m venv .venv .venv/bin/python -m pip install"],
    );
}

#[test]
fn a_snapshot_gives_the_gpu_and_never_the_python() {
    let venv = Venv::whose_installer(WORKS);
    let mut snapshot = venv.0.run(["probe", "--python", "venv"]).json();
    snapshot["gpus"] = serde_json::json!({"state": "known", "value": [{"capability": "8.6"}]});
    venv.0.write("node.json", snapshot.to_string());
    let flags = "--yes --machine node.json --driver 470 --no-verify --no-space-check";
    assert_says(&venv.install(flags), 2, &["with --python"]);
    assert!(venv.calls().is_empty());
    assert_says(
        &venv.install(&format!("{flags} --python venv")),
        0,
        &["Installed"],
    );
}

#[test]
fn conda_is_told_yes_only_when_it_has_no_environment_of_that_name() {
    for (listing, is_told_yes) in [
        (r#"{"envs": ["/envs/other"]}"#, true),
        ("unreadable", false),
    ] {
        let venv = Venv::whose_installer(&format!("[ $1 = env ] && echo '{listing}'"));
        assert_says(&venv.install(NEW_CONDA), 1, &["No environment was made"]);
        let create = venv
            .calls()
            .into_iter()
            .find(|call| call.starts_with("create"));
        assert_eq!(create.unwrap().contains("--yes"), is_told_yes);
    }
    let venv = Venv::whose_installer(r#"echo '{"envs": ["/envs/torch-2.5.1-cu126"]}'"#);
    assert_says(&venv.install(NEW_CONDA), 2, &["replaces no environment"]);
    assert_eq!(venv.calls(), ["env list --json"]);
}
