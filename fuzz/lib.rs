//! What the targets share. Run one with `cargo fuzz run --sanitizer none records`.

use wherefore_schema::Claim;
use wherefore_sources::{Content, File, NoSurroundings, Reading, Settings, decode};

/// Reads `bytes` as the file at `path`, and checks that each quote starts on its line.
pub fn read(path: &str, bytes: &[u8]) -> Vec<Claim> {
    let (content, settings, mut reading) = (Content::Bytes(bytes), Settings::default(), Reading::default());
    let file = File {
        source: "fuzz",
        path,
        first_path: path,
        content,
        first_committed: None,
        around: &NoSurroundings,
        settings: &settings,
    };
    wherefore_sources::read(&file, &mut reading);
    let text = decode::text(bytes);
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    for evidence in reading.claims.iter().flat_map(|claim| &claim.evidence) {
        let Some(line) = evidence.line.filter(|_| !text.contains('\r')) else { continue };
        let window: String =
            text.split('\n').skip(line as usize - 1).take(evidence.quote.matches('\n').count() + 1).collect();
        assert!(squeezed(&window).contains(&squeezed(&evidence.quote)), "{evidence:?} is not at {window:?}");
    }
    reading.claims
}
