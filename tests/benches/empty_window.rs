//! The baseline for launch time and memory: Counterfoil's window with one word in it.

use std::error::Error;

use tauri::http::header::CONTENT_TYPE;
use tauri::http::{HeaderValue, Response};
use tauri::{WebviewUrl, WebviewWindowBuilder};

fn main() -> Result<(), Box<dyn Error>> {
    tauri::Builder::default()
        .register_uri_scheme_protocol("empty", |_, _| {
            let mut page = Response::new(b"<!doctype html>Empty".to_vec());
            // Without a type, nothing is drawn.
            page.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/html"));
            page
        })
        .on_page_load(|view, _| drop(view.window().show()))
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
