//! Getting the ranker, and doing without it.

use std::{
    fs::{self, File},
    io::{Read, Write},
    net::TcpListener,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use wherefore_retrieval::PINNED;

use crate::sealed::{Ran, Sealed};

const GUIDE: &str = "
=== handbook 2025-01-10 Ada Obi <ada@example.com>
--- docs/deploying.md
# Rolling back

To roll back a deploy, pin the earlier image tag.
";
const QUESTION: &str = "how do I roll back a deploy?";

/// A hub that gives every request this answer, and how many it has had.
fn hub(answer: &'static str) -> (String, Arc<AtomicUsize>) {
    let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let (url, counted) = (format!("http://{}", listener.local_addr().unwrap()), requests.clone());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            counted.fetch_add(1, Ordering::SeqCst);
            _ = stream.read(&mut [0; 4096]).and_then(|_| stream.write_all(answer.as_bytes()));
        }
    });
    (url, requests)
}

fn online(sealed: &Sealed, hub: &str, args: &[&str]) -> Ran {
    Ran::of(sealed.command(args).env_remove("WHEREFORE_OFFLINE").env("HF_ENDPOINT", hub), "")
}

#[test]
fn a_download_that_fails_costs_only_the_ranker() {
    let answers = [
        ("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "404"),
        ("HTTP/1.1 200 OK\r\nContent-Length: 794\r\n\r\n{\"half", "could not be downloaded"),
        ("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}", "wrong checksum"),
    ];
    for (answer, cause) in answers {
        let (sealed, (url, _)) = (Sealed::new(GUIDE), hub(answer));
        let said = online(&sealed, &url, &["sync", "."]).exits(0).err;
        assert!(said.contains("Downloading the ranker") && said.contains(cause), "{said}");
        assert_eq!(fs::read_dir(PINNED.folder(&sealed.home().join(".cache/wherefore"))).unwrap().count(), 0);
        online(&sealed, &url, &["ask", QUESTION]).exits(0).prints("earlier image tag").prints("words alone");
        online(&sealed, &url, &["status"]).prints("has not been downloaded");
    }
}

#[test]
fn only_a_sync_that_is_not_offline_downloads() {
    let (sealed, (url, requests)) = (Sealed::new(GUIDE), hub(""));
    online(&sealed, &url, &["sync", ".", "--offline"]).exits(0);
    online(&sealed, &url, &["ask", QUESTION]).exits(0);
    online(&sealed, &url, &["demo", "who owns billing-api?"]).exits(0);
    online(&sealed, &url, &["status", "--offline"]).prints("switched off");
    assert_eq!(requests.load(Ordering::SeqCst), 0);
    online(&sealed, &url, &["sync"]).exits(0);
    assert_eq!(requests.load(Ordering::SeqCst), 1);
}

#[test]
fn a_damaged_model_gives_word_ranking_and_says_so() {
    let (sealed, (url, _)) = (Sealed::synced(GUIDE), hub(""));
    let folder = PINNED.folder(&sealed.home().join(".cache/wherefore"));
    fs::create_dir_all(&folder).unwrap();
    for (name, size, _) in PINNED.files {
        File::create(folder.join(name)).unwrap().set_len(*size).unwrap();
    }
    let answer = online(&sealed, &url, &["ask", QUESTION, "--json"]).exits(0).json();
    assert!(answer["basis"]["ranker"].is_null() && answer["text"].as_str().unwrap().contains("can't be loaded"));
    online(&sealed, &url, &["status"]).prints("is damaged");
}
