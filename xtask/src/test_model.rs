//! Both protocols against a real llama-server. It shows the wire format and the checker at work, not answer quality.

use std::{
    env, fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Command},
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::{Result, dist::target, test::cargo};

const KEY: &str = "test-key";
/// Each with the call that answers it.
const QUESTIONS: &[(&str, &str)] =
    &[("Who owns billing-api?", "owners"), ("Who is on call for billing-api?", "on_call")];

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn start(weights: &str) -> Result<(Server, String)> {
    let log = target().join("llama-server.log");
    let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let server = Command::new(env::var_os("LLAMA_SERVER").unwrap_or("llama-server".into()))
        .args(["--model", weights, "--host", "127.0.0.1", "--port", &port.to_string(), "--api-key", KEY])
        .args(["--ctx-size", "4096", "--parallel", "1", "--temp", "0", "--jinja", "--chat-template-file"])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/model/tools.jinja"))
        .stderr(fs::File::create(&log)?)
        .spawn();
    let mut server = Server(server.map_err(|error| format!("llama-server: {error}; LLAMA_SERVER may name it"))?);
    while !is_ready(port) {
        if server.0.try_wait()?.is_some() {
            return Err(format!("llama-server has stopped; see {}", log.display()).into());
        }
        thread::sleep(Duration::from_millis(500));
    }
    Ok((server, format!("http://127.0.0.1:{port}/v1")))
}

pub fn run(args: &[String]) -> Result {
    let [given] = args else { return Err("give a GGUF file, or the URL of a server; see docs/models.md".into()) };
    if !cargo().args(["build", "--workspace", "--bin", "wherefore"]).status()?.success() {
        return Err("the build failed".into());
    }
    let started = (!given.contains("://")).then(|| start(given)).transpose()?;
    let (scratch, url) = (tempfile::tempdir()?, started.as_ref().map_or(given, |(_, url)| url));
    let mut faults = Vec::new();
    for protocol in ["openai", "anthropic"] {
        let config = scratch.path().join("wherefore.toml");
        let settings = format!(
            "[[model]]\nurl = '{url}'\nname = 'local'\nprotocol = '{protocol}'\n\
             key_variable = 'TEST_KEY'\ntools = ['owners', 'on_call', 'dependencies']\ninput_tokens = 2000\n\
             output_tokens = 80\ntimeout_seconds = 900\n"
        );
        fs::write(&config, settings)?;
        let ask = |question: &str, planner: &str| -> Result<Value> {
            let mut program = Command::new(target().join("debug/wherefore"));
            // No model of the user's own may be asked.
            program
                .env_clear()
                .envs(env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("WHEREFORE_")));
            program.args(["demo", question, "--json", "--explain", "--planner", planner, "--config"]).arg(&config);
            Ok(serde_json::from_slice(&program.env("TEST_KEY", KEY).output()?.stdout)?)
        };
        let mut has_planned = false;
        for (question, tool) in QUESTIONS {
            let (answer, rules) = (ask(question, "model")?, ask(question, "rules")?);
            println!("\n{protocol}: {question}\n{}\n{}", answer["text"].as_str().unwrap_or_default(), answer["model"]);
            println!("plan: {}", answer["explain"]["plan"]);
            let finding = &answer["findings"][0];
            has_planned |= answer["planner"] == "model" && answer["model"]["input_tokens"].as_u64() > Some(0);
            if finding["tool"] == *tool && finding["results"] != rules["findings"][0]["results"] {
                faults.push(format!("{protocol}: the results for {question:?} are not the rules'"));
            }
        }
        faults.extend((!has_planned).then(|| format!("{protocol}: no tool call went there and back")));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

fn is_ready(port: u16) -> bool {
    let mut reply = String::new();
    let asked = TcpStream::connect(("127.0.0.1", port)).and_then(|mut stream| {
        stream.write_all(b"GET /health HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n")?;
        stream.read_to_string(&mut reply)
    });
    asked.is_ok() && reply.starts_with("HTTP/1.1 200")
}
