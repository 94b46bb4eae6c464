//! The baseline for launch time and memory: Counterfoil's window with one word in it.

use std::error::Error;

use tauri::http::Response;
use tauri::{WebviewUrl, WebviewWindowBuilder};

fn main() -> Result<(), Box<dyn Error>> {
    tauri::Builder::default()
        .register_uri_scheme_protocol("empty", |_, _| Response::new(b"Empty".to_vec()))
        .setup(|app| {
            for mut window in app.config().app.windows.clone() {
                window.url = WebviewUrl::CustomProtocol("empty://localhost".parse()?);
                WebviewWindowBuilder::from_config(app, &window)?.build()?;
            }
            Ok(())
        })
        .run(tauri::generate_context!())?;
    Ok(())
}
