#![no_main]

use std::sync::LazyLock;

use wherefore_ask::{Options, Session};
use wherefore_testkit::{Company, NOW, Place};

static PLACE: LazyLock<Place> = LazyLock::new(|| {
    let (company, place) = (Company::new(""), Place::embedded());
    let mut request = company.request(NOW);
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/company");
    request.sources = vec![examples.into()];
    wherefore_sync::sync(&*place, &request, &|_| {}).expect("the example syncs");
    place
});

// A second line is a follow-up.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut context = None;
    for question in text.splitn(2, '\n') {
        let answer = Session::new(&**PLACE, NOW).ask(question, context.as_deref(), &Options::default(), &mut |_| {});
        context = Some(answer.expect("any question gets an answer or a refusal").context);
    }
});
