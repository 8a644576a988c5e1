//! A job folder that the first release left in the middle of a census.

use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use pegsol_analyzer::{Control, Event};

use crate::job_support::{analyze, answers, files, folder_of, job};

/// The fixture was stopped half way through the fold of this request. It must stay readable, so never regenerate it.
const REQUEST: &str = "5x4 start=b1 all";

/// Runs the request into `folder`, checks the answers, and counts the layers that the census reports.
fn layers_reported(folder: &Path) -> usize {
    let layers = Arc::new(Mutex::new(0));
    let counter = Arc::clone(&layers);
    let control = Control::default().with_progress(move |event| match event {
        Event::Step { .. } => *counter.lock().unwrap() += 1,
        Event::Notice(notice) => panic!("{notice}"),
        _ => {}
    });
    let outcome = job(REQUEST).out(folder).run(&control).unwrap();
    assert_eq!(answers(&outcome.analysis), answers(&analyze(REQUEST)));
    assert!(files(folder).keys().all(|path| !path.starts_with("job/scratch")));
    *layers.lock().unwrap()
}

#[test]
fn it_resumes_from_its_checkpoint_to_the_same_answers() {
    let mut stopped = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/job-v1-mid-census"));
    let resumed = layers_reported(folder_of(&stopped).path());
    stopped.retain(|path, _| !path.starts_with("job/scratch"));
    let afresh = layers_reported(folder_of(&stopped).path());
    // The checkpoint has finished two passes of 32 layers, and 15 layers of the fold.
    assert!(resumed <= 20 && afresh >= 3 * 32, "{resumed} layers with the checkpoint, {afresh} without");
}
