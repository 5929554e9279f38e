//! Where tilemod keeps things.

use std::path::PathBuf;

use etcetera::{AppStrategy, AppStrategyArgs, app_strategy};

/// No folder is made until something is written to it.
#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
    /// For what can be made again.
    pub cache: PathBuf,
}

impl Folders {
    /// `TILEMOD_HOME` for all, or else the usual folders of this system.
    pub fn find() -> Self {
        let all_in = |home: PathBuf| Self { config: home.clone(), cache: home.join("cache"), data: home };
        if let Some(home) = std::env::var_os("TILEMOD_HOME").filter(|home| !home.is_empty()) {
            return all_in(home.into());
        }
        let app = AppStrategyArgs {
            top_level_domain: String::new(),
            author: String::new(),
            app_name: "tilemod".into(),
        };
        match app_strategy::choose_native_strategy(app) {
            Ok(platform) => {
                Self { config: platform.config_dir(), data: platform.data_dir(), cache: platform.cache_dir() }
            }
            // A user without a home folder can still play.
            Err(_) => all_in(".tilemod".into()),
        }
    }

    /// Where installed mods are.
    pub fn mods(&self) -> PathBuf {
        self.data.join("mods")
    }
}
