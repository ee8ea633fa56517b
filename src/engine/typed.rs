//! What East Asian keyboards type, read as what it stands for.

/// The ASCII form of a full-width letter, digit or sign. Any other character is left as it is.
pub fn plain(typed: char) -> char {
    match typed {
        '！'..='～' => char::from(b'!' + (typed as u32 - '！' as u32) as u8),
        '\u{3000}' => ' ',
        '、' => ',',
        '。' => '.',
        _ => typed,
    }
}

pub fn plain_text(typed: &str) -> String {
    typed.chars().map(plain).collect()
}
