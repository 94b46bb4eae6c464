//! A window with an unsaved draft closes only when its page says so.

use std::time::{Duration, Instant};

use counterfoil_facts::{Code, Result};
use tauri::menu::MenuItem;
use tauri::{App, AppHandle, Manager};

use crate::shell::{Shell, Signal};

/// A page that is silent for longer has died, and must not hold the window open.
const FOR_THE_PAGE_TO_ANSWER: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Drafts {
    are_unsaved: bool,
    unanswered_since: Option<Instant>,
}

impl Drafts {
    fn hold_the_window(&mut self, now: Instant) -> bool {
        self.are_unsaved && now - *self.unanswered_since.get_or_insert(now) < FOR_THE_PAGE_TO_ANSWER
    }
}

pub fn note_unsaved(shell: &Shell, are_unsaved: bool) {
    shell.kept(|drafts| *drafts = Drafts { are_unsaved, unanswered_since: None });
}

/// True if the window has to stay, while the page saves its drafts or asks the person.
pub fn is_left_to_the_page(shell: &Shell) -> bool {
    let is_held = shell.kept(|drafts: &mut Drafts| drafts.hold_the_window(Instant::now()));
    if is_held {
        shell.signal(Signal::Closing);
    }
    is_held
}

pub fn close_anyway(shell: &Shell) -> Result<()> {
    note_unsaved(shell, false);
    close(&shell.app)
        .map_err(|fault| Code::Io.because(format!("The window could not be closed: {fault}.")))
}

fn close(app: &AppHandle) -> tauri::Result<()> {
    app.get_webview_window("main").map_or(Ok(()), |window| window.close())
}

/// Only macOS has a menu. Its own Quit, the last item, would end the program without asking.
pub fn quit_by_closing(app: &App) -> tauri::Result<()> {
    let menus = app.menu().map(|menu| menu.items()).transpose()?.unwrap_or_default();
    let Some(menu) = menus.first().and_then(|it| it.as_submenu()) else { return Ok(()) };
    menu.remove_at(menu.items()?.len().saturating_sub(1))?;
    menu.append(&MenuItem::with_id(app, "quit", "Quit Counterfoil", true, Some("Cmd+Q"))?)?;
    app.on_menu_event(|app, event| {
        if event.id() == "quit" {
            let _ = close(app);
        }
    });
    Ok(())
}

#[test]
fn only_a_living_page_with_unsaved_drafts_holds_the_window() {
    let now = Instant::now();
    assert!(!Drafts::default().hold_the_window(now));
    let mut drafts = Drafts { are_unsaved: true, unanswered_since: None };
    assert!(drafts.hold_the_window(now) && drafts.hold_the_window(now + Duration::from_secs(1)));
    assert!(!drafts.hold_the_window(now + FOR_THE_PAGE_TO_ANSWER));
}
