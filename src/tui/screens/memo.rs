//! Saves a screen from working the same thing out for every frame.

pub struct Memo<Key, Value>(Option<(Key, Value)>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Memo(None)
    }
}

impl<Key: PartialEq, Value> Memo<Key, Value> {
    /// The value is worked out again only if the key differs from the last.
    pub fn get(&mut self, key: Key, work_out: impl FnOnce() -> Value) -> &Value {
        self.0.take_if(|(known, _)| *known != key);
        &self.0.get_or_insert_with(|| (key, work_out())).1
    }
}
