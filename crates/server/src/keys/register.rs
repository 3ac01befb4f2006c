//! Every key that a store has ever had, and when it was revoked. It outlives workspaces and imports.

use std::sync::Arc;

use wherefore_schema::Time;
use wherefore_store::{KEY_REGISTER, Store, Workspace};

use super::{Key, latest};
use crate::Result;

/// By a key's id: the JSON time of its revocation, or `null`.
const TABLE: &str = "known_keys";

pub struct Register(Arc<dyn Workspace>);

impl Register {
    pub fn of(store: &dyn Store) -> Result<Register> {
        Ok(Register(store.open_or_create(KEY_REGISTER)?))
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.0.head()?.is_none())
    }

    /// `None` if the key is unknown here; else when it was revoked, if it was.
    fn entry(&self, id: &str) -> Result<Option<Option<Time>>> {
        let damaged = |error| wherefore_store::Error::Damaged(format!("the register of keys can't be read: {error}"));
        let record = latest(&*self.0, TABLE, Some(&[id.into()]))?.pop();
        Ok(record.map(|record| serde_json::from_str(&record.value)).transpose().map_err(damaged)?)
    }

    /// The key, revoked if the store knows it to be.
    pub fn corrected(&self, key: Key) -> Result<Key> {
        Ok(Key { revoked_at: key.revoked_at.or(self.entry(&key.id)?.flatten()), ..key })
    }

    /// A revocation is never taken back, and no clock can refuse one.
    pub fn note<'k>(&self, keys: impl IntoIterator<Item = &'k Key>, now: Time, by: Option<&str>) -> Result<()> {
        let mut news = Vec::new();
        for key in keys {
            if self.entry(&key.id)?.is_none_or(|revoked| revoked.is_none() && key.revoked_at.is_some()) {
                news.push(key);
            }
        }
        if news.is_empty() {
            return Ok(());
        }
        let mut writer = self.0.begin(self.0.head()?.map_or(now, |head| head.at.max(now)), "keys", by)?;
        news.sort_by_key(|key| key.revoked_at);
        for key in news {
            // Again, now that nobody else can write.
            if self.entry(&key.id)?.flatten().is_none() {
                writer.put_record(TABLE, &key.id, Some(&serde_json::json!(key.revoked_at).to_string()))?;
            }
        }
        Ok(writer.commit().map(drop)?)
    }
}
