//! Literal strings: UTF-8, packed into words from the low byte up, and ended by a zero byte.

/// The number of words that the string at the start of `words` takes, if it ends there.
pub fn word_count(words: &[u32]) -> Option<usize> {
    words.iter().position(|word| word.to_le_bytes().contains(&0)).map(|last| last + 1)
}

/// The bytes of the string at the start of `words`.
pub fn bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

/// The string at the start of `words`.
pub fn decode(words: &[u32]) -> String {
    let (words, _) = split(words);
    let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let last = bytes.len().saturating_sub(4);
    let end = bytes[last..].iter().position(|&byte| byte == 0);
    bytes.truncate(end.map_or(bytes.len(), |end| last + end));
    String::from_utf8(bytes)
        .unwrap_or_else(|wrong| String::from_utf8_lossy(wrong.as_bytes()).into())
}

/// Appends `text` and its terminator to `words`.
pub fn encode(text: &[u8], words: &mut Vec<u32>) {
    let (whole, rest) = text.as_chunks::<4>();
    words.extend(whole.iter().map(|&chunk| u32::from_le_bytes(chunk)));
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    words.push(u32::from_le_bytes(last));
}

/// `text` as a literal string.
pub fn words(text: &str) -> Vec<u32> {
    let mut words = Vec::new();
    encode(text.as_bytes(), &mut words);
    words
}

/// The words of the string at the start of `words`, terminator included, and those after it.
#[inline]
pub fn split(words: &[u32]) -> (&[u32], &[u32]) {
    words.split_at(word_count(words).unwrap_or(words.len()))
}
