//! The least HTTP client that keeps its connection, so that it adds nothing to what is measured.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    time::Instant,
};

pub struct Client {
    address: String,
    stream: BufReader<TcpStream>,
}

impl Client {
    pub fn connect(address: &str) -> io::Result<Client> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        Ok(Client { address: address.into(), stream: BufReader::new(stream) })
    }

    /// The seconds that it took. Anything but an answer is an error.
    pub fn ask(&mut self, question: &str) -> io::Result<f64> {
        self.request(
            "POST /api/v1/workspaces/default/ask",
            &format!("{{\"question\": \"{question}\"}}"),
            "{\"status\":\"answered\"",
        )
    }

    pub fn health(&mut self) -> io::Result<f64> {
        self.request("GET /healthz", "", "")
    }

    fn request(&mut self, line: &str, body: &str, expected: &str) -> io::Result<f64> {
        let (host, length, started) = (&self.address, body.len(), Instant::now());
        let request = format!(
            "{line} HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        self.stream.get_mut().write_all(request.as_bytes())?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") && self.stream.read_line(&mut head)? > 0 {}
        let length =
            head.to_lowercase().split("content-length: ").nth(1).and_then(|rest| rest.lines().next()?.parse().ok());
        let mut reply = vec![0; length.unwrap_or(0)];
        self.stream.read_exact(&mut reply)?;
        match head.starts_with("HTTP/1.1 200") && reply.starts_with(expected.as_bytes()) {
            true => Ok(started.elapsed().as_secs_f64()),
            false => Err(io::Error::other(format!("{line}: {head}{}", String::from_utf8_lossy(&reply)))),
        }
    }
}
