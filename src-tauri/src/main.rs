//! The window: commands in, signals out. Every rule lives in the crates behind it.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod background;
#[cfg(test)]
mod bindings;
mod channels;
mod closing;
mod commands;
mod desktop;
mod guide;
mod imports;
mod jobs;
mod labels;
mod notify;
mod opening;
mod remedies;
mod review;
mod runs;
mod shell;
mod status;
mod sweeps;
mod team_setup;
mod workspace_status;

use std::error::Error;
use std::path::{Path, PathBuf};

use counterfoil_app::Homes;
use review::Bundle;
use shell::Shell;
use tauri::webview::{PageLoadEvent, PageLoadPayload};
use tauri::{
    App, DragDropEvent, Manager, RunEvent, Url, Webview, WebviewWindowBuilder, WindowEvent,
};
use tauri_plugin_window_state::StateFlags;

const USAGE: &str = "Usage: counterfoil-desktop [--practice | BUNDLE]\n\n  \
    --practice  make the practice workspace if there is no workspace yet\n  \
    BUNDLE      open this export, read-only\n\n\
    COUNTERFOIL_HOME names the workspace folder.";

fn main() -> Result<(), Box<dyn Error>> {
    let (practice, bundle) = match std::env::args_os().nth(1) {
        None => (false, None),
        Some(flag) if flag == "--practice" => (true, None),
        Some(file) if !file.to_string_lossy().starts_with('-') => (false, Some(file.into())),
        Some(flag) => {
            eprintln!("{USAGE}");
            std::process::exit(if flag == "--help" { 0 } else { 2 });
        }
    };
    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, folder| {
            if let Some(file) = arguments.get(1).filter(|it| !it.starts_with('-')) {
                Bundle::give(app, Path::new(&folder).join(file));
            }
            if let Some(window) = app.get_webview_window("main") {
                let _ = window.unminimize().and_then(|()| window.set_focus());
            }
        }))
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(!StateFlags::VISIBLE)
                .build(),
        )
        .plugin(tauri_plugin_clipboard_manager::init())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .manage(Bundle::default())
        .invoke_handler(commands::handler())
        .on_page_load(reveal)
        .on_window_event(|window, event| match event {
            WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
                imports::offer_files(&window.state::<Shell>(), paths.clone());
            }
            WindowEvent::CloseRequested { api, .. }
                if closing::is_left_to_the_page(&window.state::<Shell>()) =>
            {
                api.prevent_close();
            }
            _ => {}
        })
        .setup(move |app| start(app, practice, bundle))
        .build(tauri::generate_context!())?
        .run(|app, event| {
            if let (RunEvent::Exit, Some(shell)) = (event, app.try_state::<Shell>()) {
                tauri::async_runtime::block_on(background::let_replies_leave(&shell));
            }
        });
    Ok(())
}

fn start(app: &App, practice: bool, bundle: Option<PathBuf>) -> Result<(), Box<dyn Error>> {
    if let Some(file) = bundle {
        Bundle::give(app.handle(), file);
    }
    let shell = Shell::new(app.handle().clone(), Homes::locate(None)?);
    app.manage(shell.clone());
    closing::quit_by_closing(app)?;
    for window in &app.config().app.windows {
        WebviewWindowBuilder::from_config(app, window)?.on_navigation(is_own_page).build()?;
    }
    // While the web view's own process starts. Its first command waits until this has returned.
    tauri::async_runtime::block_on(opening::start(&shell, practice));
    Ok(())
}

/// A window that is drawn before WebKit's own process is ready can hold it up for half a second.
fn reveal(view: &Webview, page: &PageLoadPayload) {
    if page.event() == PageLoadEvent::Started {
        let _ = view.window().show().and_then(|()| view.window().set_focus());
    }
}

fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || cfg!(windows) && url.host_str() == Some("tauri.localhost")
}
