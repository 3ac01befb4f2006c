//! The real binary, with a home, a store and a clock of its own.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;
use wherefore_testkit::{Company, NOW};

pub struct Sealed {
    pub company: Company,
    home: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sealed {
    pub fn new(fixture: &str) -> Sealed {
        Sealed { company: Company::new(fixture), home: tempfile::tempdir().unwrap() }
    }

    pub fn synced(fixture: &str) -> Sealed {
        let sealed = Sealed::new(fixture);
        sealed.run(&["sync", "."]).exits(0);
        sealed
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.company.folder().join(relative)
    }

    /// It runs in the company's folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wherefore"));
        command.args(args).current_dir(self.company.folder()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home()).env("USER", "tester");
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("WHEREFORE_NOW", NOW.to_string()).env("WHEREFORE_OFFLINE", "1");
        command
    }

    /// Runs a shell script in the same surroundings, where `$0` is the program.
    pub fn in_shell(&self, script: &str, args: &[&str], input: &str) -> Ran {
        let (program, mut shell) = (self.command(&[]), Command::new("sh"));
        shell.current_dir(self.company.folder()).env_clear();
        shell.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Ran::of(shell.args(["-c", script]).arg(program.get_program()).args(args), input)
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args), "")
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Ran {
        Ran::of(&mut self.command(args), input)
    }

    /// Runs it with `--json`.
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--json"]].concat()).json()
    }
}

impl Ran {
    pub fn of(command: &mut Command, input: &str) -> Ran {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Ran {
        assert!(self.out.contains(text), "no {text:?} in:\n{}\n{}", self.out, self.err);
        self
    }

    /// Ends with 2, and says this on stderr.
    #[track_caller]
    pub fn fails_with(self, text: &str) -> Ran {
        assert!(self.err.contains(text), "no {text:?} in:\n{}\n{}", self.err, self.out);
        self.exits(2)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// The names of an answer's results in one role.
pub fn names(answer: &Value, role: &str) -> Vec<String> {
    let results = answer["findings"].as_array().unwrap().iter().flat_map(|f| f["results"].as_array().unwrap());
    results
        .filter(|result| result["role"] == role)
        .map(|result| result["entity"]["name"].as_str().unwrap().into())
        .collect()
}

pub const LEDGER: &str = "
=== platform 2025-01-10 Ada Obi <ada@example.com>
--- ledger/catalog-info.yaml
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: ledger}
spec:
  owner: atlas
--- ledger/main.py
pass
=== platform 2026-04-15 Bo Lind <bo@example.com>
--- ledger/catalog-info.yaml
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: ledger}
spec:
  owner: borealis
";
