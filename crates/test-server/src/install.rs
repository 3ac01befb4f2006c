//! Finds or installs the server's programs.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

const VERSION: &str = "1.4.1";

/// Names a folder to install into, in place of the workspace's `target/`.
pub const FOLDER_VARIABLE: &str = "WHEREFORE_TEST_FALKORDB";

/// The folder that holds `redis-server` and the module. Any number of processes may call this at once.
pub fn install() -> Result<PathBuf, String> {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target");
    let parent = env::var_os(FOLDER_VARIABLE).map_or_else(default, PathBuf::from);
    let failed = |error| format!("can't install FalkorDB in {}: {error}", parent.display());
    fs::create_dir_all(&parent).map_err(failed)?;
    let folder = parent.canonicalize().map_err(failed)?.join(format!("falkordb-bin-{VERSION}"));

    let lock = File::create(parent.join("falkordb-bin.lock")).map_err(failed)?;
    lock.lock().map_err(failed)?;
    if !folder.exists() {
        // It gets its name only when it is whole.
        let partial = parent.join("falkordb-bin.partial");
        _ = fs::remove_dir_all(&partial);
        pip_install(&partial)?;
        fs::rename(&partial, &folder).map_err(failed)?;
    }
    Ok(folder.join("falkordb_bin/bin"))
}

fn pip_install(folder: &Path) -> Result<(), String> {
    let wheel = format!("falkordb-bin=={VERSION}");
    let output = Command::new("python3")
        .args(["-m", "pip", "install", "--quiet", "--no-deps", "--only-binary", ":all:", &wheel, "--target"])
        .arg(folder)
        .output()
        .map_err(|error| format!("python3 and pip are needed to install {wheel}: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    Err(format!("pip could not install {wheel}:\n{}", String::from_utf8_lossy(&output.stderr)))
}
