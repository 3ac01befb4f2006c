//! One server process.

use std::{
    env, fs,
    io::{self, BufReader, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::{Path, PathBuf},
    process::{self, Child, Command, Stdio},
    sync::atomic::{AtomicU32, Ordering},
};

use crate::{Reply, install, resp, wait_until};

const DOCKER_LIMITS: &str = "MAX_QUEUED_QUERIES 25 TIMEOUT 1000 RESULTSET_SIZE 10000";

/// Runs the server until its own input closes, as it does however the parent ends. Then it removes the folder,
/// unless it was sent a line.
const GUARD: &str = r#"trap '' INT HUP TERM; folder=$1; shift
"$@" </dev/null >"$folder/log" 2>&1 &
read -r keep; kill -9 $! 2>/dev/null; wait
[ -n "$keep" ] || rm -rf "$folder""#;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Otherwise any free one.
    pub port: Option<u16>,
    /// Keeps an append-only file, so that data outlives [`Server::kill`].
    pub durable: bool,
    pub password: Option<String>,
    /// A plain Redis.
    pub without_module: bool,
    /// More lines of `redis.conf`.
    pub config: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Plain,
    ClusterNode,
    Sentinel,
}

/// Killed, and its files removed, when it is dropped or the process ends.
pub struct Server {
    port: u16,
    pub(crate) bus_port: u16,
    folder: PathBuf,
    programs: PathBuf,
    password: Option<String>,
    role: Role,
    guard: Option<Child>,
}

fn free_port() -> u16 {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|free| free.local_addr()).expect("a free port").port()
}

impl Server {
    /// With the limits of FalkorDB's Docker image, and nothing kept on disk.
    pub fn start() -> Server {
        Server::with(&Options::default())
    }

    pub fn with(options: &Options) -> Server {
        Server::in_role(options, Role::Plain)
    }

    pub(crate) fn in_role(options: &Options, role: Role) -> Server {
        let mut log = String::new();
        // Another process may take a free port before the server does.
        for _ in 0..5 {
            let mut server = Server::configure(options, role);
            match server.run() {
                Ok(()) => return server,
                Err(failure) => log = failure,
            }
        }
        panic!("FalkorDB did not start:\n{log}");
    }

    fn configure(options: &Options, role: Role) -> Server {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let programs = install().unwrap_or_else(|error| panic!("{error}"));
        let name = format!("wherefore-falkordb-{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = env::temp_dir().join(name);
        _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).expect("a folder for the server");

        let (port, bus_port) = (options.port.unwrap_or_else(free_port), free_port());
        let mut config = vec!["bind 127.0.0.1".into(), format!("port {port}"), format!("dir {folder:?}")];
        if role != Role::Sentinel {
            config.extend(["save \"\"", "repl-diskless-sync-delay 0"].map(String::from));
        }
        if role == Role::ClusterNode {
            config.extend(["cluster-enabled yes".into(), format!("cluster-port {bus_port}")]);
        }
        if role != Role::Sentinel && !options.without_module {
            let module = programs.join(if cfg!(target_os = "macos") { "falkordb.dylib" } else { "falkordb.so" });
            config.push(format!("loadmodule {module:?} {DOCKER_LIMITS}"));
        }
        config.extend(options.durable.then(|| "appendonly yes\nappendfsync always".into()));
        config.extend(options.password.iter().map(|password| format!("requirepass {password:?}")));
        config.extend(options.config.iter().cloned());
        fs::write(folder.join("redis.conf"), config.join("\n") + "\n").expect("the server's configuration is written");
        Server { port, bus_port, folder, programs, password: options.password.clone(), role, guard: None }
    }

    fn run(&mut self) -> Result<(), String> {
        _ = fs::remove_file(self.folder.join("log"));
        let mut command = Command::new("sh");
        command.args(["-c", GUARD, "sh"]).arg(&self.folder);
        command.arg(self.programs.join("redis-server")).arg(self.folder.join("redis.conf"));
        command.args((self.role == Role::Sentinel).then_some("--sentinel"));
        // Idle workers would spin, and starve the tests.
        command.env("OMP_WAIT_POLICY", "passive");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        self.guard = Some(command.spawn().expect("sh runs"));

        let says = |signs: &[&str]| {
            let log = self.log();
            signs.iter().any(|sign| log.contains(sign))
        };
        let ready = ["Ready to accept connections", "Sentinel ID is"];
        let failed = ["aborting", "FATAL", "Could not create server", "error while loading", "not found", "BUG REPORT"];
        wait_until("the server starts", || says(&ready) || says(&failed));
        if says(&ready) { Ok(()) } else { Err(self.log()) }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// For `--store`. It holds no password.
    pub fn url(&self) -> String {
        format!("falkor://127.0.0.1:{}", self.port)
    }

    /// Where it keeps its data.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.join("log")).unwrap_or_default()).into()
    }

    /// As by `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut guard) = self.guard.take() {
            _ = guard.stdin.take().map(|mut input| input.write_all(b"keep\n"));
            _ = guard.wait();
        }
    }

    /// Kills it if it runs, and starts it on the same port and files.
    pub fn restart(&mut self) {
        self.kill();
        self.run().unwrap_or_else(|log| panic!("FalkorDB did not start again:\n{log}"));
    }

    /// Waits until this replica has all that its primary has written.
    pub fn catch_up_with(&self, primary: &Server) {
        let offset = |server: &Server| {
            let info = server.command(&["INFO", "replication"]).text();
            info.lines().find_map(|line| line.strip_prefix("master_repl_offset:")?.parse::<u64>().ok())
        };
        let written = offset(primary);
        wait_until("the replica catches up", || offset(self) >= written);
    }

    /// Sends one command, on a connection of its own.
    pub fn command(&self, command: &[&str]) -> Reply {
        let exchange = || -> io::Result<Reply> {
            let mut stream = BufReader::new(TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?);
            if let Some(password) = &self.password {
                resp::send(stream.get_mut(), &["AUTH", password])?;
                resp::read_reply(&mut stream, &mut Vec::new())?;
            }
            resp::send(stream.get_mut(), command)?;
            resp::read_reply(&mut stream, &mut Vec::new())
        };
        exchange().unwrap_or_else(|error| panic!("{command:?} failed: {error}\n{}", self.log()))
    }

    /// Runs Cypher, and gives each row as its values parted by spaces.
    pub fn cypher(&self, graph: &str, query: &str) -> Vec<String> {
        match self.command(&["GRAPH.QUERY", graph, query, "TIMEOUT", "60000"]).list() {
            [_header, rows, _statistics] => rows.list().iter().map(Reply::text).collect(),
            _ => Vec::new(),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        _ = fs::remove_dir_all(&self.folder);
    }
}
