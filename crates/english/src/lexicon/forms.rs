//! English inflection, and slips of the fingers.

/// A verb, its past tense and its participle.
#[rustfmt::skip]
const IRREGULAR: &[(&str, &str, &str)] = &[
    ("become", "became", "become"), ("begin", "began", "begun"), ("blow", "blew", "blown"), ("break", "broke", "broken"),
    ("bring", "brought", "brought"), ("build", "built", "built"), ("choose", "chose", "chosen"), ("come", "came", "come"),
    ("deal", "dealt", "dealt"), ("do", "did", "done"), ("draw", "drew", "drawn"), ("dream", "dreamt", "dreamt"),
    ("drive", "drove", "driven"), ("fall", "fell", "fallen"), ("feed", "fed", "fed"), ("feel", "felt", "felt"),
    ("find", "found", "found"), ("get", "got", "gotten"), ("give", "gave", "given"), ("go", "went", "gone"),
    ("grow", "grew", "grown"), ("hang", "hung", "hung"), ("have", "had", "had"), ("hear", "heard", "heard"),
    ("hold", "held", "held"), ("keep", "kept", "kept"), ("know", "knew", "known"), ("lay", "laid", "laid"),
    ("lead", "led", "led"), ("lean", "leant", "leant"), ("leave", "left", "left"), ("lie", "lay", "lying"),
    ("lose", "lost", "lost"), ("make", "made", "made"), ("mean", "meant", "meant"), ("override", "overrode", "overridden"),
    ("oversee", "oversaw", "overseen"), ("run", "ran", "run"), ("say", "said", "said"), ("see", "saw", "seen"),
    ("send", "sent", "sent"), ("show", "showed", "shown"), ("sit", "sat", "sat"), ("speak", "spoke", "spoken"),
    ("spend", "spent", "spent"), ("spring", "sprang", "sprung"), ("stand", "stood", "stood"), ("strike", "struck", "struck"),
    ("take", "took", "taken"), ("tell", "told", "told"), ("think", "thought", "thought"), ("die", "died", "dying"),
    ("understand", "understood", "understood"), ("wake", "woke", "woken"), ("win", "won", "won"),
    ("withdraw", "withdrew", "withdrawn"), ("write", "wrote", "written"), ("undo", "undid", "undone"),
    ("be", "was", "been"), ("be", "were", "being"), ("be", "is", "are"), ("have", "has", "having"), ("do", "does", "doing"),
    ("go", "goes", "going"), ("forget", "forgot", "forgotten"), ("bear", "bore", "borne"), ("bind", "bound", "bound"),
    ("arise", "arose", "arisen"), ("catch", "caught", "caught"), ("meet", "met", "met"), ("seek", "sought", "sought"), ("stick", "stuck", "stuck"),
    ("teach", "taught", "taught"), ("throw", "threw", "thrown"), ("underlie", "underlay", "underlying"), ("undertake", "undertook", "undertaken"),
    ("bite", "bit", "bitten"), ("freeze", "froze", "frozen"), ("dig", "dug", "dug"), ("wear", "wore", "worn"), ("ring", "rang", "rung"), ("use", "used", "using"),
];

/// The word, and the words that it could be an inflection of.
pub fn bases(word: &str) -> Vec<String> {
    let irregular = IRREGULAR.iter().filter(|(_, past, participle)| word == *past || word == *participle);
    let mut bases: Vec<String> = [word].into_iter().chain(irregular.map(|(base, ..)| *base)).map(Into::into).collect();
    for (ending, base_ending) in
        [("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", "")]
    {
        let Some(stem) = word
            .strip_suffix(ending)
            .filter(|stem| stem.len() + base_ending.len() > 2 || *stem == "pr" || *stem == "mr")
        else {
            continue;
        };
        bases.push(format!("{stem}{base_ending}"));
        if let ([.., one, other], "ed" | "ing") = (stem.as_bytes(), ending)
            && one == other
            && one.is_ascii()
        {
            bases.push(stem[..stem.len() - 1].into());
        }
    }
    bases.dedup();
    bases
}

pub fn is_participle(word: &str) -> bool {
    (word.ends_with("ed") && !word.ends_with("eed"))
        || IRREGULAR.iter().any(|(base, _, participle)| word == *participle && !word.ends_with("ing") && *base != "be")
}

/// Short words are a letter away from other real words, so the shorter the word, the fewer kinds of slip count.
pub fn is_slip(typed: &str, meant: &str) -> bool {
    let is_drawn_out = typed.as_bytes().windows(3).any(|run| run[0] == run[1] && run[1] == run[2]);
    if (typed.len().abs_diff(meant.len()) > 2 && !is_drawn_out) || typed.len() < 3 {
        return false;
    }
    let letters = |word: &str| {
        let mut letters = word.as_bytes().to_vec();
        letters.sort_unstable();
        letters
    };
    let undoubled = |word: &str| {
        let mut letters = word.as_bytes().to_vec();
        letters.dedup();
        letters
    };
    let consonants = |word: &str| word.replace(['a', 'e', 'i', 'o', 'u'], "");
    match strsim::osa_distance(typed, meant) {
        1 if letters(typed) == letters(meant) || (meant.len() > 3 && undoubled(typed) == undoubled(meant)) => true,
        _ if (meant.len() > 6 || is_drawn_out) && undoubled(typed) == undoubled(meant) => true,
        1 if typed.len() < meant.len() => {
            typed.len() >= 5 || (typed.len() == 4 && consonants(typed) == consonants(meant))
        }
        1 => meant.len() >= 7,
        2 if letters(typed) == letters(meant) => meant.len() >= 8,
        2 => meant.len() >= 10 && typed.get(..3) == meant.get(..3),
        _ => false,
    }
}
