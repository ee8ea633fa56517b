//! Comparing what is on a screen.

/// Text with each run of spaces and line breaks as one space.
pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
