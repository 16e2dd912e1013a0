//! What spvld itself writes for a later link to find.

use spvld_grammar::string;

/// The name of the entry point that `--stub-entry` adds, by which a later link knows to drop it.
pub(crate) const STUB_ENTRY: &str = "__spvld_stub";

/// SPIR-V has modes only on entry points, so a library that spvld writes notes those that an
/// export requires as `OpString "spvld.mode.WORD,WORD.NAME"`.
const REQUIRED_MODE: &str = "spvld.mode.";

pub(crate) fn required_mode_string(export: &str, mode: &[u32]) -> String {
    let words: Vec<String> = mode.iter().map(u32::to_string).collect();
    format!("{REQUIRED_MODE}{}.{export}", words.join(","))
}

/// The export's name and the mode's words, if the literal `text` is such a note.
pub(crate) fn read_required_mode(text: &[u32]) -> Option<(Vec<u32>, Vec<u32>)> {
    const MOST_WORDS: usize = 16;
    if !string::bytes(text).take(REQUIRED_MODE.len()).eq(REQUIRED_MODE.bytes()) {
        return None;
    }
    let text = string::decode(text);
    let (mode, export) = text.strip_prefix(REQUIRED_MODE)?.split_once('.')?;
    let mode = mode.splitn(MOST_WORDS, ',').map(|word| word.parse().ok()).collect::<Option<_>>()?;
    Some((string::words(export), mode))
}

/// What a header in HLSL adds to the name of a combined sampler for the half that is not its texture.
pub(crate) const SAMPLER_SUFFIX: &str = "_sampler";

/// Whether two modules may mean one thing by these names. A header adds `_` to a name that its language
/// keeps for itself.
pub(crate) fn are_same_name(a: &str, b: &str) -> bool {
    plain_name(a) == plain_name(b)
}

/// A name without what a header may have added to it.
pub(crate) fn plain_name(name: &str) -> &str {
    name.trim_end_matches('_')
}
