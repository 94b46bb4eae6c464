//! Transcripts, bundles, replay and reports, with no network.
