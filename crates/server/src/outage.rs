//! Once the store has failed, one thread waits for it, and requests are refused quickly instead of each waiting too.

use std::{sync::Arc, thread, time::Duration};

use tokio::{sync::watch, time::timeout};
use wherefore_store::Store;

use crate::{Code, Result};

/// Long enough to learn that the store is there, and only one workspace or query failed.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Outage {
    is_on: Arc<watch::Sender<bool>>,
}

impl Outage {
    pub fn suspect(&self, store: &Arc<dyn Store>) {
        if self.is_on.send_replace(true) {
            return;
        }
        let (is_on, store) = (Arc::downgrade(&self.is_on), store.clone());
        thread::spawn(move || {
            while is_on.strong_count() > 0 && store.workspaces().is_err() {
                thread::sleep(GRACE);
            }
            is_on.upgrade().map(|is_on| is_on.send_replace(false))
        });
    }

    pub async fn passed(&self) -> Result<()> {
        let mut is_on = self.is_on.subscribe();
        let waited = timeout(GRACE, is_on.wait_for(|is_on| !is_on)).await.map(drop);
        waited.map_err(|_| Code::StoreUnavailable.says("the store can't be reached; try again soon"))
    }
}
