pub struct Theme;
impl Theme {
    pub fn from_environment(_: bool) -> Theme {
        Theme
    }
}
pub struct Options {
    pub think: std::time::Duration,
    pub theme: Theme,
}
pub fn run(
    _: crate::play::Session,
    _: &crate::store::Store,
    _: crate::play::Snapshot,
    _: Options,
) -> anyhow::Result<Option<anyhow::Error>> {
    Ok(None)
}
